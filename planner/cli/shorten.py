"""`planner shorten`."""

import signal
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from planner.cli.common import GamesDir
from planner.cli.progress import ProgressRows
from planner.cli.solve import SECONDS, Jobs, OnlyLevel, Steps, announce_resume, conclude
from planner.findings import Access, Settings
from planner.runs import batch


def shorten(
    run_dir: Annotated[Path, typer.Argument(metavar="RUN", help="A run folder of any kind.")],
    out: Annotated[Path, Option(metavar="DIR", help="The run folder; a second run resumes.")],
    games_dir: GamesDir = None,
    access: Annotated[
        Access | None,
        Option(
            case_sensitive=False,
            help="What it may touch; never less than RUN did.",
            show_default="engine; a resumed folder keeps its own",
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        Option(metavar="N", help="Wall time per game.", show_default="60; none with --steps"),
    ] = None,
    steps: Steps = None,
    level: OnlyLevel = None,
    jobs: Jobs = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the search.")] = 0,
    memory: Annotated[int, Option(metavar="MB", help="The cap per worker.")] = Settings.memory_mb,
) -> None:
    """Look for shorter routes through the levels that a run has cleared."""
    if seconds is None and steps is None:
        seconds = SECONDS
    settings = Settings(access, seconds, steps, seed, memory_mb=memory, level=level)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    announce_resume(out, settings)
    display = ProgressRows()
    with display.bars:
        run = batch.shorten(
            run_dir, out=out, games_dir=games_dir, settings=settings, jobs=jobs, watcher=display
        )
    conclude(run, out, games_dir)
