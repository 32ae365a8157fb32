"""`planner merge`."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GamesDir, finish
from planner.results.compare import summarise
from planner.results.layout import lay_out
from planner.runs import merging


def merge(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run folders.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run folder to write.")],
    games_dir: GamesDir = None,
) -> None:
    """Keep the best route for each level of several runs, verified as one play."""
    run = merging.merge(runs, out=out, games_dir=games_dir)
    if run.solutions:
        print(lay_out(summarise(run.solutions), levels=False))
    finish(run.problems)
