"""`planner waste`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GamesDir, finish, say
from planner.cli.counting import JobCount, counting
from planner.results import efficiency
from planner.results.account_words import describe_lost
from planner.results.layout import Format, join_tables
from planner.results.tables import Cell, Table, as_csv

TITLE = "Actions lost, against the shortest route known"
HINT = "`planner analyse` searches for shorter routes, and names the actions of a detour."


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
    jobs: JobCount = None,
) -> None:
    """Count the actions that each level lost: to no effect, loops, failed attempts and detours."""
    with counting() as progress:
        found = efficiency.waste(run_dir, games_dir, against or (), jobs=jobs, progress=progress)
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
        print(as_csv(list(map(_flat, found.levels))))
    elif found.levels:
        each = [Table("Each wasted action", steps)] if listed and steps else []
        print(join_tables([*each, _table(found.levels)], form))
    elif not found.problems:
        say(f"No action was played in {run_dir}.")
    finish(found.problems)


def _flat(level: efficiency.LevelWaste) -> dict[str, Cell]:
    cells = {name: cell for name, cell in vars(level).items() if name != "losses"}
    return {name: int(cell) if isinstance(cell, bool) else cell for name, cell in cells.items()}


def _table(levels: Sequence[efficiency.LevelWaste]) -> Table:
    rows: list[dict[str, Cell]] = [
        {
            "game": level.game_id,
            "play": level.play,
            "level": level.level,
            "cleared": "yes" if level.cleared else "not counted" if level.to_go == 0 else "no",
            "actions": level.actions,
            "to go": _at_least(level.to_go, level),
            "shortest known": level.shortest,
            "lost": _at_least(level.lost, level),
            "no effect": level.no_effect,
            "loop": level.loop,
            "failed attempt": level.failed_attempt,
            "detour": level.detour,
        }
        for level in levels
    ]
    is_floor = any(level.is_floor for level in levels)
    total = describe_lost(sum(v.lost for v in levels), sum(v.actions for v in levels), is_floor)
    remarks = {
        "+ means at least: the play ends where no way on is known.": is_floor,
        HINT: not all(level.is_analysed for level in levels),
    }
    return Table(TITLE, rows, total, [line for line, holds in remarks.items() if holds])


def _at_least(figure: int | None, level: efficiency.LevelWaste) -> Cell:
    return f"{figure:,}+" if level.is_floor and figure is not None else figure
