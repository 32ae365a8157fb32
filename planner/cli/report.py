"""`planner report`."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GamesDir, finish, say
from planner.cli.counting import JobCount, counting
from planner.results.report import report as write_report


def report(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN...", help="Run folders or solution files, shown side by side."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")],
    games_dir: GamesDir = None,
    jobs: JobCount = None,
) -> None:
    """Write one HTML file with a run's figures and a player for each solution."""
    with counting() as progress:
        written = write_report(runs, out, games_dir, jobs=jobs, progress=progress)
    for file in written.files:
        say(f"Wrote {file} ({file.stat().st_size / 1e6:.2f} MB). Open it in a browser.")
    finish(written.problems)
