"""Reads recordings: the toolkit's, the published human ones, and our own exports.

Each is JSON lines of `{"timestamp", "data"}`, where `data` is the game's reply to one action.
"""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from planner.actions import CLICK, SIZE, UNDO, Action, frame_hash
from planner.errors import PlannerError
from planner.files import trying_to
from planner.worlds.toolkit import GAME_ACTIONS

LINE_LIMIT_MB = 32
"""The engine's longest animation, 1,000 frames, takes half of this."""
ACTION_IDS = {action.name: number for number, action in GAME_ACTIONS.items()}


class Row(NamedTuple):
    """One action, and what the recording says that it led to."""

    line: int
    action: Action
    frame: str | None
    """The hash of the last frame, if frames were recorded."""
    levels: int | None
    full_reset: bool
    time: datetime | None


@dataclass
class Sitting:
    """All that was sent to one instance of a game. A restart begins another play in it."""

    game_id: str
    rows: list[Row] = field(default_factory=list)


@dataclass
class Recording:
    sittings: list[Sitting]
    cut_line: int | None = None
    """The number of the last line, if the file ends in the middle of it."""


def _action_id(value: Any) -> Any:
    return ACTION_IDS.get(value.strip().upper(), value) if isinstance(value, str) else value


class _Cell(BaseModel):
    x: int = Field(default=0, ge=0, lt=SIZE)
    y: int = Field(default=0, ge=0, lt=SIZE)


class _Input(BaseModel):
    id: Annotated[int, BeforeValidator(_action_id), Field(ge=0, le=UNDO.id)]
    data: dict[str, Any] | None = None


class _Reply(BaseModel):
    game_id: str
    action_input: _Input
    guid: str | None = None
    frame: list[Any] | None = None
    levels: int | None = Field(None, validation_alias=AliasChoices("levels_completed", "score"))
    full_reset: bool | None = None


class _Event(BaseModel):
    data: _Reply
    timestamp: datetime | None = None


def read_recording(path: Path) -> Recording:
    sittings: dict[tuple[str, str | None], Sitting] = {}
    cut_line = None
    for number, line in _lines(path):
        if cut_line:
            cause = "not valid JSON; a recording has one object on each line"
            raise PlannerError(f"{path}, line {cut_line}: {cause}")
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            cut_line = number
            continue
        if _is_reply(event):
            reply, row = _read_event(event, path, number)
            key = (reply.game_id, reply.guid)
            sittings.setdefault(key, Sitting(reply.game_id)).rows.append(row)
    if not sittings:
        raise PlannerError(f"{path} is no recording: no line has a data.action_input")
    return Recording(list(sittings.values()), cut_line)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    limit = LINE_LIMIT_MB * 2**20
    with trying_to(f"read {path}"), path.open("rb") as file:
        text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(limit), ""), 1):
            if len(line) == limit:
                raise PlannerError(f"{path}, line {number}: past the limit of {LINE_LIMIT_MB} MB")
            if line.strip():
                yield number, line


def _is_reply(event: Any) -> bool:
    """Other lines hold a summary, or an agent's own notes."""
    data = event.get("data") if isinstance(event, dict) else None
    return isinstance(data, dict) and data.get("action_input") is not None


def _read_event(data: Any, path: Path, line: int) -> tuple[_Reply, Row]:
    try:
        event = _Event.model_validate(data)
        reply, sent = event.data, event.data.action_input
        cell = _Cell.model_validate(sent.data or {}) if sent.id == CLICK else _Cell()
        frame = frame_hash(np.array(reply.frame[-1], np.int8)) if reply.frame else None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise PlannerError(f"{path}, line {line}: {where}: {first['msg']}") from error
    except (ValueError, TypeError, OverflowError) as error:
        raise PlannerError(f"{path}, line {line}: the frame is no grid of colours") from error
    action = Action(sent.id, cell.x, cell.y)
    return reply, Row(line, action, frame, reply.levels, bool(reply.full_reset), event.timestamp)
