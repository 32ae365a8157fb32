"""What goes into a game and what comes out, as plain values."""

from enum import Enum
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

SIZE = 64
CLICK = 6

type Grid = NDArray[np.int8]
"""Colours 0-15, shape (64, 64), indexed [y, x]."""


class Action(NamedTuple):
    """One of the toolkit's actions. Only a click (id 6) uses `x` and `y`."""

    id: int
    x: int = 0
    y: int = 0

    def __str__(self) -> str:
        if self.id == CLICK:
            return f"ACTION6({self.x},{self.y})"
        return f"ACTION{self.id}" if self.id else "RESET"


RESET = Action(0)
UNDO = Action(7)
ARROW_IDS = 1, 2, 3, 4
"""By convention: up, down, left and right."""
ARROWS = tuple(map(Action, ARROW_IDS))

type Route = tuple[Action, ...]
"""The actions that clear one level."""


class Status(Enum):
    PLAYING = "playing"
    DEAD = "dead"
    WON = "won"
    RAISED = "raised"  # The game threw, and may be left half way through the action.


class Observation(NamedTuple):
    """What one action showed. The grid is ours: the game cannot overwrite it."""

    grid: Grid
    status: Status
    levels: int
    """Levels cleared so far."""
    available: tuple[int, ...]
    frames: int = 1
    """Length of the animation that ended in `grid`."""
    previous: Grid | None = None
    """The frame before `grid` in the animation. After a clear, it shows how the level ended."""


def frame_hash(grid: Grid) -> str:
    """The hash of a whole frame, as solution files store it."""
    return xxhash.xxh3_64_hexdigest(grid.tobytes())
