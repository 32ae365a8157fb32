"""Lets a model of clicks play a game without any: a key that is pressed at a cursor is a click."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from planner.actions import ARROW_IDS, CLICK, SIZE, Action, Grid, Route
from planner.guess.goals.goal import Goal
from planner.guess.models.model import Model, Transition
from planner.vision.counters import Mask

PRESS = Action(5)
SAMPLE, MOST_PRESSES = 24, 300
"""The moves that a cursor is looked for in, and the presses that are kept until then."""
AGREED = 0.9


class Cursor(NamedTuple):
    colour: int
    free: Mask
    """The cells that do not always have that colour."""
    strides: dict[Action, tuple[int, int]]
    """By arrow key: (down, right)."""

    def click(self, grid: Grid) -> Action | None:
        """On its middle, if it shows."""
        ys, xs = np.nonzero((grid == self.colour) & self.free)
        return Action(CLICK, int(xs.mean()), int(ys.mean())) if len(ys) else None

    def route(self, here: Action, clicks: Route) -> Route:
        actions: list[Action] = []
        for click in clicks:
            for arrow, (down, right) in self.strides.items():
                way = (click.y - here.y) * down + (click.x - here.x) * right
                actions += [arrow] * round(way / (down**2 + right**2))
            actions.append(PRESS)
            here = click
        return tuple(actions)


def find_cursor(moves: Sequence[tuple[Grid, Action, Grid]]) -> Cursor | None:
    """A colour that each of the four arrow keys carries as a whole, by a stride of its own."""
    befores, afters = (np.array([move[side] for move in moves]) for side in (0, 2))
    for colour in np.unique(befores[0][befores[0] != afters[0]]).tolist():
        free = ~((befores == colour) & (afters == colour)).all(axis=0)
        shifts = Counter(
            (arrow, _shift((before == colour) & free, (after == colour) & free))
            for before, arrow, after in moves
        )
        strides = {arrow: shift for (arrow, shift), _ in shifts.most_common()[::-1] if shift}
        agreeing = sum(shifts[pair] for pair in strides.items())
        if len(strides) == len(ARROW_IDS) and agreeing >= AGREED * len(moves):
            return Cursor(colour, free, strides)
    return None


def _shift(old: Mask, new: Mask) -> tuple[int, int] | None:
    one, other = np.flatnonzero(old), np.flatnonzero(new)
    if not 0 < len(one) == len(other) or np.ptp(other - one) or one[0] == other[0]:
        return None
    return int(other[0] // SIZE - one[0] // SIZE), int(other[0] % SIZE - one[0] % SIZE)


class AtCursor:
    """A `Model`. Where the game has clicks, it is the same as the one that it wraps."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        self._model.begin_level(start, available)
        self._has_keys_alone = CLICK not in available and PRESS.id in available
        self._moves: list[tuple[Grid, Action, Grid]] = []
        self._presses: list[Transition] = []
        self._cursor: Cursor | None = None

    def learn(self, transition: Transition) -> None:
        before, action, after = transition
        if not self._has_keys_alone:
            return self._model.learn(transition)
        if action == PRESS and len(self._presses) < MOST_PRESSES:
            self._presses.append(transition)
        elif action.id in ARROW_IDS and after is not None and len(self._moves) < SAMPLE:
            self._moves += [(before, action, after)] * (not np.array_equal(before, after))
            self._cursor = find_cursor(self._moves) if len(self._moves) == SAMPLE else None
        while self._cursor and self._presses:
            press = self._presses.pop()
            if click := self._cursor.click(press.before):
                self._model.learn(press._replace(action=click))

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        return None if self._has_keys_alone else self._model.predict(grid, action)

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        if not self._has_keys_alone:
            yield from self._model.plans(grid, goal)
        elif (cursor := self._cursor) and (here := cursor.click(grid)):
            for clicks in self._model.plans(grid, goal):
                yield clicks and cursor.route(here, clicks)
