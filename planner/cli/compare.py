"""`planner compare`."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import finish
from planner.errors import PlannerError
from planner.results import compare as one_run
from planner.results.difference import compare_runs
from planner.results.layout import Format, lay_out, lay_out_difference
from planner.results.seeds import seed_folders
from planner.results.summary import summary
from planner.results.summary_figure import write_figure
from planner.results.summary_layout import lay_out_summary


def compare(
    run_dir: Annotated[Path, typer.Argument(metavar="RUN_DIR")],
    others: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[RUN_B]...", help="Show what changed in it. With --summary: more samples."
        ),
    ] = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TABLE,
    games_dir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Replay on these games any file that has no scorecard."),
    ] = None,
    summarise: Annotated[
        bool, typer.Option("--summary", help="A line for each game, over all plays and runs.")
    ] = False,
    figure: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw actions against baselines: .svg, .pdf or .png."),
    ] = None,
) -> None:
    """Show a run against the baselines, level by level, or against another run."""
    runs = [run_dir, *(others or ())]
    summarise |= any(map(seed_folders, runs))
    if runs[2:] and not summarise:
        raise PlannerError("more than two runs need --summary")
    if figure:
        write_figure(summary(runs, games_dir), figure)
    if summarise:
        found = summary(runs, games_dir)
        print(lay_out_summary(found, form))
        finish(found.problems)
    elif not others:
        comparison = one_run.compare(run_dir, games_dir)
        if comparison.games or form is Format.JSON:
            print(lay_out(comparison, form))
        finish(comparison.problems)
    else:
        difference = compare_runs(run_dir, others[0], games_dir)
        print(lay_out_difference(difference, form))
        finish(difference.problems)
