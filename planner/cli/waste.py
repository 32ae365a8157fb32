"""`planner waste`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GamesDir, finish, say
from planner.results import efficiency
from planner.results.layout import Format, join_tables
from planner.results.tables import Cell, Table, as_csv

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
    listed: Annotated[bool, typer.Option("--list", help="Show each wasted action.")] = False,
) -> None:
    """Count the actions that had no effect, went round a loop, or belonged to a failed attempt."""
    found = efficiency.waste(run_dir, games_dir, against or ())
    steps = [asdict(step) for step in found.steps]
    if form is Format.JSON:
        data = asdict(found)
        print(
            json.dumps(
                data if listed else {k: v for k, v in data.items() if k != "steps"}, indent=2
            )
        )
    elif listed and form is Format.CSV:
        print(as_csv(steps) or ",".join(field.name for field in fields(efficiency.WastedStep)))
    elif form is Format.CSV:
        print(as_csv([asdict(level) | {"cleared": int(level.cleared)} for level in found.levels]))
    elif found.levels:
        each = [Table("Each wasted action", steps)] if listed and steps else []
        print(join_tables([*each, _table(found.levels)], form))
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
