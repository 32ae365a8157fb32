"""`planner check`."""

import json
import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

from planner.actions import CLICK, Route
from planner.cli.common import GamesDir, say
from planner.errors import PlannerError
from planner.results.tables import Cell, Table, as_text
from planner.runs import check as checking
from planner.runs.check import GameCheck, LevelCheck, Verdict

FAULTY, UNDECIDED = 3, 4


def check(
    game: Annotated[str, typer.Argument(help="A game id, with or without the version.")],
    games_dir: GamesDir = None,
    seconds: Annotated[float, typer.Option(help="Time for the whole game.")] = 60.0,
    game_seed: Annotated[int, typer.Option(help="The seed that the game is made with.")] = 0,
    strict: Annotated[bool, typer.Option("--strict", help="A shortcut is a fault too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Say for each level whether it can be won, and find shortcuts and crashes.

    Exits with 0 if every level can be won, 3 if one cannot or the game raises, 4 if undecided.
    """
    if not 0 < seconds < float("inf"):
        raise PlannerError(f"--seconds must be a number above 0, not {seconds:g}")
    with redirect_stdout(sys.stderr):  # The game may print.
        found = checking.check(game, games_dir, seconds, game_seed)
    if as_json:
        print(json.dumps(_as_data(found)))
    else:
        _print(found)
    raise typer.Exit(_exit_code(found.levels, strict))


def _exit_code(levels: list[LevelCheck], strict: bool) -> int:
    if any(x.verdict is Verdict.NO_WIN or x.crashes or (strict and x.shortcut) for x in levels):
        return FAULTY
    return 0 if all(level.path for level in levels) else UNDECIDED


def _print(found: GameCheck) -> None:
    title = f"{found.game.id}: access {found.access}, {found.seconds:g} s, game seed {found.seed}"
    print(as_text(Table(title, [_row(x, found.game.baseline_kind) for x in found.levels])))
    for level in found.levels:
        if level.path:
            say(f"level {level.level} path: {_spell(level.path)}")
        for crash in level.crashes:
            say(f"level {level.level} raises {crash.error} after: {_spell(crash.actions)}")
    for note in found.notes:
        say(f"note: {note}")


def _row(level: LevelCheck, baseline_kind: str) -> dict[str, Cell]:
    flags = ["possible shortcut"] * level.shortcut + ["raises"] * bool(level.crashes)
    return {
        "level": level.level,
        "verdict": level.verdict,
        "actions": len(level.path) if level.path else None,
        baseline_kind: level.baseline,
        "flags": ", ".join(flags) or None,
        "proved over": level.moves,
        "detail": level.detail,
    }


def _spell(route: Route) -> str:
    return " ".join(map(str, route))


def _as_data(found: GameCheck) -> dict[str, Any]:
    levels = [
        {
            **vars(level),
            "path": level.path and _actions(level.path),
            "crashes": [{"error": c.error, "actions": _actions(c.actions)} for c in level.crashes],
        }
        for level in found.levels
    ]
    return {
        "game_id": found.game.id,
        "access": found.access,
        "seconds": found.seconds,
        "seed": found.seed,
        "baseline_kind": found.game.baseline_kind,
        "levels": levels,
        "notes": found.notes,
    }


def _actions(route: Route) -> list[dict[str, int]]:
    return [action._asdict() if action.id == CLICK else {"id": action.id} for action in route]
