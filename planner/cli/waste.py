"""`planner waste`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GamesDir, finish, say
from planner.results import efficiency
from planner.results.layout import Format
from planner.results.tables import Cell, Table, as_csv, as_markdown, as_text

TITLE = "Wasted actions, as the frames show them with counters left out"


def waste(
    run_dir: Annotated[
        Path, typer.Argument(metavar="RUN", help="Imported or first-contact plays.")
    ],
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="RUN", help="Look for shorter routes here too. May be repeated."),
    ] = None,
    games_dir: GamesDir = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TABLE,
) -> None:
    """Count the actions that had no effect, went round a loop, or belonged to a failed attempt."""
    found = efficiency.waste(run_dir, games_dir, against or ())
    if form is Format.JSON:
        print(json.dumps(asdict(found), indent=2))
    elif form is Format.CSV:
        print(as_csv([asdict(level) | {"cleared": int(level.cleared)} for level in found.levels]))
    elif found.levels:
        print((as_markdown if form is Format.MARKDOWN else as_text)(_table(found.levels)))
    elif not found.problems:
        say(f"No action was played in {run_dir}.")
    finish(found.problems)


def _table(levels: Sequence[efficiency.LevelWaste]) -> Table:
    rows: list[dict[str, Cell]] = [
        {
            "game": level.game_id,
            "play": level.play,
            "level": level.level,
            "cleared": "yes" if level.cleared else "no",
            "actions": level.actions,
            "no effect": level.no_effect,
            "loop": level.loop,
            "failed attempt": level.failed_attempt,
            "shortest known": level.shortest,
        }
        for level in levels
    ]
    wasted = sum(level.no_effect + level.loop + level.failed_attempt for level in levels)
    return Table(TITLE, rows, f"{wasted:,} of {sum(v.actions for v in levels):,} actions wasted")
