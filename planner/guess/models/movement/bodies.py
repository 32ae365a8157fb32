"""A frame as the movement model sees it: steered bodies, on a ground that holds all else."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from planner.actions import SIZE, Grid
from planner.vision.sprites import Cells, Offset, draw

HEADINGS = {1: (-1, 0), 2: (1, 0), 3: (0, -1), 4: (0, 1)}
"""The way of each key by convention. It is a first guess, which one press overrules."""
OPPOSITE = {1: 2, 2: 1, 3: 4, 4: 3}
STILL = (0, 0)


class Body:
    """A sprite, with its cells counted from the corner of its box, and how each key moves it."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.colour = int(np.bincount(cells[:, 2]).argmax())
        self.size: list[int] = (cells[:, :2].max(axis=0) + 1).tolist()
        self.strides = dict.fromkeys(HEADINGS, STILL)
        self.hidden_by: set[int] = set()
        """The colours that it passes under."""
        self._shifts: defaultdict[int, Counter[Offset]] = defaultdict(Counter)

    def has_moved_along(self, key: int) -> bool:
        return any(self._shifts[each].keys() - {STILL} for each in (key, OPPOSITE[key]))

    def has_met(self, key: int) -> bool:
        """Whether that key or its opposite has moved it, or left it still for no reason."""
        return bool(self._shifts[key] or self._shifts[OPPOSITE[key]])

    def saw(self, key: int, shift: Offset) -> None:
        """`key` moved it by `shift`, which is `STILL` if it stayed with nothing in its way."""
        self._shifts[key][shift] += 1
        self.strides = {each: self._stride(each) for each in HEADINGS}

    def forget(self) -> None:
        self._shifts.clear()

    def _stride(self, key: int) -> Offset:
        """The usual shift, or else the reverse of the opposite key's, or else the convention."""
        for each, sign in (key, 1), (OPPOSITE[key], -1):
            if seen := [(n, shift) for shift, n in self._shifts[each].items() if shift != STILL]:
                _, (dy, dx) = max(seen, key=lambda pair: (pair[0], -_length(pair[1])))
                return sign * dy, sign * dx
        if self._shifts[key] or self._shifts[OPPOSITE[key]]:
            return STILL
        length = max(_length(shift) for shifts in self._shifts.values() for shift in shifts)
        return HEADINGS[key][0] * length, HEADINGS[key][1] * length


class MovementState(NamedTuple):
    bodies: tuple[Body, ...]
    """None, where it is not known what the keys move."""
    places: tuple[Offset, ...]
    ground: bytes
    """The frame without the bodies."""

    def floor(self) -> Grid:
        """The ground as an array of the caller's own."""
        return np.ndarray((SIZE, SIZE), np.int8, bytearray(self.ground))

    def picture(self) -> Grid:
        grid = self.floor()
        for body, place in zip(self.bodies, self.places, strict=True):
            draw(grid, body.cells, *place)
            for colour in body.hidden_by:
                grid[np.frombuffer(self.ground, np.int8).reshape(SIZE, SIZE) == colour] = colour
        return grid


def shifted(place: Offset, shift: Offset, times: int = 1) -> Offset:
    return place[0] + times * shift[0], place[1] + times * shift[1]


def _length(shift: Offset) -> int:
    return max(abs(shift[0]), abs(shift[1]))
