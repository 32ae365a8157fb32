"""Reads a plain route into rows: one list of actions, or a list for each level."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from planner.actions import CLICK
from planner.errors import PlannerError
from planner.results.json_entries import Place
from planner.results.rows import NoRecording, Row, Sitting, naming
from planner.results.sent_action import SentAction

ROUTE_KEYS = ("actions", "route", "final_path", "path")


def read_route(path: Path, entries: list[tuple[Place, Any]]) -> Sitting:
    """The list may stand by itself, or in an object that may name its game."""
    game_id = None
    if len(entries) == 1 and isinstance(about := entries[0][1], dict) and not _is_action(about):
        if "planner_version" in about and "levels" in about:
            raise NoRecording(f"{path} is a solution, which `replay` and `merge` take as it is")
        game_id = about.get("game_id") or about.get("game")
        items = _list_in(about, (*ROUTE_KEYS, "levels"))
        entries = [(Place("item", number), item) for number, item in enumerate(items, 1)]
    if _is_by_level([item for _, item in entries]):
        rows = list(_rows_by_level(path, [item for _, item in entries]))
    elif any(_is_action(item) for _, item in entries):
        rows = [_row(path, place, item) for place, item in entries]
    else:
        raise NoRecording(
            f"{path} is no recording, whose entries have a data.action_input, "
            'and no route, such as [1, "ACTION4", [6, 12, 40]]'
        )
    return Sitting(game_id if isinstance(game_id, str) else None, rows)


def _is_by_level(items: Sequence[Any]) -> bool:
    """`[6, x, y]` is a click wherever it stands, and so is never a level's route."""
    routes = [*map(_route_of, items)]
    is_flat = all(map(_is_action, items)) or any(route[:1] == [CLICK] for route in routes)
    are_levels = all(isinstance(item, list | dict) for item in items)
    return are_levels and not is_flat and any(_is_action(r[0]) for r in routes if r)


def _rows_by_level(path: Path, levels: Sequence[Any]) -> Iterator[Row]:
    """Each route must clear its level with its last action. Levels with none may follow."""
    numbered = [(_number_of(level, place), level) for place, level in enumerate(levels, 1)]
    routes = sorted(((n, _route_of(level)) for n, level in numbered), key=lambda pair: pair[0])
    from_zero, count = routes[0][0] == 0, 0
    for done, (number, route) in enumerate(pair for pair in routes if pair[1]):
        if number + from_zero != done + 1:
            fault = "no route" if number + from_zero > done else "two routes"
            level = min(number + from_zero, done + 1)
            raise PlannerError(f"{path} has {fault} for level {level}, so it is not one play")
        for step, item in enumerate(route, 1):
            count += 1
            row = _row(path, Place("action", count), item)
            yield row._replace(levels=done + (step == len(route)))


def _number_of(level: Any, place: int) -> int:
    stated = str(level.get("level") if isinstance(level, dict) else "").strip()
    return int(stated) if stated.isdecimal() else place


def _route_of(level: Any) -> list[Any]:
    if isinstance(level, dict):
        return _list_in(level, ROUTE_KEYS)
    return level if isinstance(level, list) else []


def _list_in(about: dict[str, Any], keys: Sequence[str]) -> list[Any]:
    return next((about[key] for key in keys if isinstance(about.get(key), list)), [])


def _is_action(item: Any) -> bool:
    try:
        SentAction.model_validate(item)
    except ValidationError:
        return False
    return True


def _row(path: Path, place: Place, item: Any) -> Row:
    with naming(f"{path}, {place}"):
        sent = SentAction.model_validate(item)
        if sent.lacks_cell:
            raise ValueError("a click needs its x and y, as in [6, 12, 40]")
    return Row(place, sent.action, reasoning=sent.reasoning_text)
