"""`planner compare`."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import finish
from planner.results import compare as one_run
from planner.results.difference import compare_runs
from planner.results.layout import Format, lay_out, lay_out_difference


def compare(
    run_dir: Annotated[Path, typer.Argument(metavar="RUN_DIR")],
    other: Annotated[
        Path | None, typer.Argument(metavar="[RUN_B]", help="Show what changed in this run.")
    ] = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TABLE,
    games_dir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Replay on these games any file that has no scorecard."),
    ] = None,
) -> None:
    """Show a run against the baselines, level by level, or against another run."""
    if other is None:
        comparison = one_run.compare(run_dir, games_dir)
        if comparison.games or form is Format.JSON:
            print(lay_out(comparison, form))
        finish(comparison.problems)
    else:
        difference = compare_runs(run_dir, other, games_dir)
        print(lay_out_difference(difference, form))
        finish(difference.problems)
