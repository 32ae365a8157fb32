"""`planner analyse`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from typer import Option

from planner.cli.common import GamesDir, complain, finish
from planner.errors import PlannerError
from planner.results import analysis
from planner.results.analysis import LevelAnalysis, Position
from planner.results.layout import Format, join_tables
from planner.results.solution import play_name
from planner.results.tables import Cell, Table, as_csv, counted

MOST_BEST = 4


def analyse(
    run_dir: Annotated[Path, typer.Argument(metavar="RUN", help="A run, or one solution file.")],
    games_dir: GamesDir = None,
    game: Annotated[str | None, Option("--game", metavar="ID", help="Only this game.")] = None,
    play: Annotated[int | None, Option(metavar="N", min=1, help="Only this play.")] = None,
    level: Annotated[int | None, Option(metavar="N", min=1, help="Only this level.")] = None,
    step: Annotated[
        int | None, Option(metavar="N", min=0, help="Only the position after N actions of --level.")
    ] = None,
    against: Annotated[
        list[Path] | None, Option(metavar="RUN", help="Use this run's routes too. May be repeated.")
    ] = None,
    steps: Annotated[int, Option(metavar="N", help="The budget for each level.")] = analysis.STEPS,
    form: Annotated[Format, Option("--format", case_sensitive=False)] = Format.TABLE,
) -> None:
    """Show for each action of a play the distance to the goal, the best move, and what was lost."""
    if step is not None and not level:
        raise PlannerError("--step counts the actions of one level: give --level too")
    with Console(stderr=True).status("Analysing"):
        found = analysis.analyse(
            run_dir,
            games_dir,
            game=game,
            play=play,
            level=level,
            against=against or (),
            steps=steps,
        )
    levels = found.levels if step is None else _only(found.levels, step)
    if form is Format.JSON:
        data = {"levels": [each.model_dump(mode="json") for each in levels]}
        print(json.dumps(data | {"notes": found.notes, "problems": found.problems}, indent=2))
    elif form is Format.CSV:
        print(as_csv([_about(v) | _row(each, None) for v in levels for each in v.positions]))
    else:
        print(join_tables([_table(each) for each in levels], form))
    for note in found.notes:
        complain(note)
    finish(found.problems)


def _only(levels: list[LevelAnalysis], step: int) -> list[LevelAnalysis]:
    kept = [v.but(positions=[v.positions[step]]) for v in levels if step < len(v.positions)]
    if levels and not kept:
        last = max(len(each.positions) for each in levels) - 1
        raise PlannerError(f"there is no position after {step} actions: the last is after {last}")
    return kept


def _about(level: LevelAnalysis) -> dict[str, Cell]:
    return {name: getattr(level, name) for name in ("game_id", "play", "level", "fatal_action")}


def _row(position: Position, most: int | None) -> dict[str, Cell]:
    return {
        "step": position.step,
        "distance": position.distance,
        "certainty": position.certainty,
        "best": " ".join(map(str, position.best[:most])) or None,
        "played": position.played and str(position.played),
        "lost": position.lost,
    }


def _table(level: LevelAnalysis) -> Table:
    title = f"{play_name(level.game_id, level.play)}, level {level.level}"
    lost = sum(position.lost or 0 for position in level.positions)
    rows = [_row(position, MOST_BEST) for position in level.positions]
    return Table(title, rows, f"{counted(lost, 'action')} lost. {analysis.describe_fatal(level)}")
