"""`planner analyse`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from planner.cli.common import GamesDir, complain, finish
from planner.cli.counting import JobCount, counting
from planner.errors import PlannerError
from planner.results import analysis
from planner.results.account_words import describe_fatal, describe_lost
from planner.results.analysis import LevelAnalysis, Position
from planner.results.layout import Format, join_tables
from planner.results.solution import play_name
from planner.results.tables import Cell, Table, as_csv

MOST_BEST, MOST_MISTAKES = 4, 10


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
    jobs: JobCount = None,
) -> None:
    """Name a play's costliest mistakes, and for each action the distance and the best move."""
    if step is not None and not level:
        raise PlannerError("--step counts the actions of one level: give --level too")
    with counting() as progress:
        found = analysis.analyse(
            run_dir,
            games_dir,
            game=game,
            play=play,
            level=level,
            against=against or (),
            steps=steps,
            jobs=jobs,
            progress=progress,
        )
    levels = found.levels if step is None else _only(found.levels, step)
    if form is Format.JSON:
        data = {"levels": [each.model_dump(mode="json") for each in levels]}
        print(json.dumps(data | {"notes": found.notes, "problems": found.problems}, indent=2))
    elif form is Format.CSV:
        print(as_csv([_about(v) | _row(each, None) for v in levels for each in v.positions]))
    elif levels:
        opening = [_mistakes(levels)] if step is None and any(v.lost for v in levels) else []
        print(join_tables([*opening, *map(_table, levels)], form))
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


def _mistakes(levels: list[LevelAnalysis]) -> Table:
    losses = [(level, loss) for level in levels for loss in level.losses]
    rows: list[dict[str, Cell]] = [
        {
            "lost": loss.lost,
            "game": play_name(level.game_id, level.play),
            "level": level.level,
            "actions": f"{loss.first}" + f" to {loss.last}" * (loss.last > loss.first),
            "cause": loss.cause,
            "played": str(level.positions[loss.first - 1].played),
            "better": _better(level.positions[loss.first - 1]),
        }
        for level, loss in sorted(losses, key=lambda pair: -pair[1].lost)[:MOST_MISTAKES]
    ]
    lost, actions = sum(v.lost for v in levels), sum(v.actions for v in levels)
    total = describe_lost(lost, actions, any(level.is_floor for level in levels))
    return Table("The costliest mistakes", rows, f"{total} in all.")


def _better(position: Position) -> Cell:
    return None if position.played in position.best else _row(position, MOST_BEST)["best"]


def _table(level: LevelAnalysis) -> Table:
    title = f"{play_name(level.game_id, level.play)}, level {level.level}"
    rows = [_row(position, MOST_BEST) for position in level.positions]
    fatal = describe_fatal(level.fatal_action, level.is_fatal_proved)
    return Table(title, rows, f"{level.summary} {fatal}", level.mistakes)
