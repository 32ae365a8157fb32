"""Reads recordings and plain routes into rows: each an action, and what it is said to have led to.

A recording's entries are `{"timestamp", "data"}`, where `data` is the game's reply to one action.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from planner.actions import RESET, SIZE, Action, frame_hash
from planner.errors import PlannerError
from planner.results.json_entries import Entries, Place
from planner.results.sent_action import SentAction

ROUTE_KEYS = ("actions", "route", "final_path")
TIME = TypeAdapter(datetime)


class NoRecording(PlannerError):
    """The file is sound, but it is no play of a known game."""


class Row(NamedTuple):
    """One action, and what the recording says that it led to."""

    place: Place
    action: Action
    frame: str | None = None
    """The hash of the last frame, if frames were recorded."""
    levels: int | None = None
    full_reset: bool = False
    time: float | str | None = None
    """In seconds, or as it was written if that is neither ISO 8601 nor a number."""
    bare: bool = False
    """The toolkit recorded it with no data: a click with no cell, or the RESET of `make()`."""
    reasoning: str = ""


@dataclass
class Sitting:
    """All that was sent to one instance of a game. A restart begins another play in it."""

    game_id: str | None
    rows: list[Row] = field(default_factory=list)


@dataclass
class Recording:
    sittings: list[Sitting]
    cut_line: int | None = None
    """The number of the last line, if the file ends in the middle of it."""


class _Reply(BaseModel):
    game_id: str | None = None
    action_input: SentAction | None = None
    guid: str | None = None
    frame: list[Any] | None = None
    levels: int | None = Field(None, validation_alias=AliasChoices("levels_completed", "score"))
    full_reset: bool | None = None


def read_recording(path: Path) -> Recording:
    entries, others, guid = Entries(path), [], None
    by_guid: dict[str | None, list[tuple[str | None, Row]]] = defaultdict(list)
    for place, entry in entries:
        data = entry.get("data", entry) if isinstance(entry, dict) else None
        if not _is_reply(data):
            others.append((place, entry))
            continue
        with _naming(f"{path}, {place}", ["data"] if "data" in entry else []):
            reply = _Reply.model_validate(data)
            sent, guid = reply.action_input or SentAction(id=RESET.id), reply.guid or guid
            row = _row(place, reply, sent, entry.get("timestamp"))
        by_guid[guid].append((reply.game_id or sent.game_id, row))
    sittings = [sitting for named in by_guid.values() for sitting in _by_game(named)]
    return Recording(sittings or [_read_route(path, others)], entries.cut_line)


def _is_reply(data: Any) -> bool:
    """Other entries hold a summary, or an agent's notes. A playback's opening has no action."""
    if not isinstance(data, dict):
        return False
    return data.get("action_input") is not None or data.get("full_reset") is True


def _row(place: Place, reply: _Reply, sent: SentAction, timestamp: Any) -> Row:
    frame = _last_frame(reply.frame) if reply.frame else None
    bare = sent.data == {} and sent.x is None and sent.y is None
    if sent.lacks_cell and not (bare and frame):  # Many games take a bare click for (0, 0).
        raise ValueError("action_input.data lacks the x and y of this click")
    restarted = bool(reply.full_reset)
    return Row(
        place,
        sent.action,
        frame,
        reply.levels,
        restarted,
        _time(timestamp),
        bare,
        sent.reasoning_text,
    )


def _last_frame(frame: list[Any]) -> str:
    """`frame` is an animation, or one grid by itself."""
    with suppress(ValueError, TypeError, OverflowError):
        for grid in (np.array(each, np.int8) for each in (frame[-1], frame)):
            if grid.size == SIZE * SIZE:
                return frame_hash(grid)
    raise ValueError(f"the frame is no grid of {SIZE} by {SIZE} colours")


def _time(timestamp: Any) -> float | str | None:
    try:
        return TIME.validate_python(timestamp).timestamp()
    except ValueError:  # No score depends on it, and 01/02/2026 would be a guess.
        return str(timestamp) if timestamp else None


def _by_game(named: Sequence[tuple[str | None, Row]]) -> list[Sitting]:
    """A row that names no game belongs to that of the row before it, or to the first named."""
    current = next((game_id for game_id, _ in named if game_id), None)
    sittings: dict[str | None, Sitting] = {}
    for game_id, row in named:
        current = game_id or current
        sittings.setdefault(current, Sitting(current)).rows.append(row)
    return list(sittings.values())


def _read_route(path: Path, entries: list[tuple[Place, Any]]) -> Sitting:
    """A list of actions, by itself or in an object that may name its game."""
    game_id = None
    if len(entries) == 1 and isinstance(about := entries[0][1], dict) and "id" not in about:
        if "game_id" in about and isinstance(about.get("levels"), list):
            raise NoRecording(f"{path} is a solution, which `replay` and `merge` take as it is")
        game_id = about.get("game_id") or about.get("game")
        route: list[Any] = next(
            (about[key] for key in ROUTE_KEYS if isinstance(about.get(key), list)), []
        )
        entries = [(Place("item", number), item) for number, item in enumerate(route, 1)]
    if not any(_is_action(item) for _, item in entries):
        raise NoRecording(
            f"{path} is no recording, whose entries have a data.action_input, "
            'and no route, such as [1, "ACTION4", [6, 12, 40]]'
        )
    rows = [_route_row(path, place, item) for place, item in entries]
    return Sitting(game_id if isinstance(game_id, str) else None, rows)


def _is_action(item: Any) -> bool:
    with suppress(ValidationError):
        SentAction.model_validate(item)
        return True
    return False


def _route_row(path: Path, place: Place, item: Any) -> Row:
    with _naming(f"{path}, {place}"):
        sent = SentAction.model_validate(item)
        if sent.lacks_cell:
            raise ValueError("a click needs its x and y, as in [6, 12, 40]")
    return Row(place, sent.action, reasoning=sent.reasoning_text)


@contextmanager
def _naming(where: str, within: Sequence[str] = ()) -> Iterator[None]:
    """Turn a bad value into one line with its place and its field."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, [*within, *first["loc"]]))
        cause = first["msg"].removeprefix("Value error, ")
        raise PlannerError(": ".join(filter(None, [where, name, cause]))) from error
    except ValueError as error:
        raise PlannerError(f"{where}: {error}") from error
