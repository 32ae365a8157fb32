"""What `import` reads from any file: each action, and what it is said to have led to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import ValidationError

from planner.actions import Action, Status
from planner.errors import PlannerError
from planner.results.json_entries import Place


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
    status: Status | None = None


@dataclass
class Sitting:
    """All that was sent to one instance of a game. A restart begins another play in it."""

    game_id: str | None
    rows: list[Row] = field(default_factory=list)


@contextmanager
def naming(where: str, within: Sequence[str] = ()) -> Iterator[None]:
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
