"""Reads a recording into rows.

A recording's entries are `{"timestamp", "data"}`, where `data` is the game's reply to one action.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import AliasChoices, BaseModel, Field, TypeAdapter

from planner.actions import RESET, SIZE, frame_hash
from planner.results.event_log import as_reply, thinking_in
from planner.results.json_entries import Entries, Place
from planner.results.routes_file import read_route
from planner.results.rows import Row, Sitting, naming
from planner.results.sent_action import SentAction
from planner.worlds.toolkit import STATUSES

TIME = TypeAdapter(datetime)
STATES = {state.name: status for state, status in STATUSES.items()}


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
    state: Any = None


def read_recording(path: Path) -> Recording:
    entries, others, guid = Entries(path), [], None
    by_guid: dict[str | None, list[tuple[str | None, Row]]] = defaultdict(list)
    turns: dict[str, int] = {}  # In an event log, the row of each turn's first action.
    for place, entry in entries:
        fields = entry if isinstance(entry, dict) else {}
        data, turn = (
            as_reply(fields, path) or fields.get("data", entry),
            str(fields.get("analysis_step")),
        )
        if _is_reply(data):
            with naming(f"{path}, {place}", ["data"] if "data" in fields else []):
                reply = _Reply.model_validate(data)
                sent, guid = reply.action_input or SentAction(id=RESET.id), reply.guid or guid
                row = _row(place, reply, sent, fields.get("timestamp"))
            turns.setdefault(turn, len(by_guid[guid]))
            by_guid[guid].append((reply.game_id or sent.game_id, row))
        elif (thinking := thinking_in(fields)) and guid is None and turn in turns:
            index = turns.pop(turn)
            game_id, row = by_guid[guid][index]
            by_guid[guid][index] = game_id, row._replace(reasoning=thinking)
        elif not by_guid:
            others.append((place, entry))
    sittings = [sitting for named in by_guid.values() for sitting in _by_game(named)]
    return Recording(sittings or [read_route(path, others)], entries.cut_line)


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
        STATES.get(str(reply.state).strip().upper().removeprefix("GAMESTATE.")),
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
