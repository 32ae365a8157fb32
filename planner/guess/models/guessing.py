"""What the models share that try whole solutions, where no frame tells how near a win is."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice

import numpy as np

from planner.actions import ARROWS, CLICK, UNDO, Action, Grid, Route
from planner.guess.goals.goal import Goal
from planner.guess.models.model import Transition
from planner.vision.board import Board

PRESSES = 8
"""Of the key that hands a solution in. It may have to be held, or be what lets time pass."""
MOST_OFFERS, FEW_OFFERS = 500, 60
"""A level gets few once more than those have been in vain, until a guess wins again."""
FLAT = 0.93
"""The share of a board's pixels that must have the colour of their cell."""


class GuessingModel(ABC):
    """It needs no goal, and predicts only what it has seen."""

    def __init__(self) -> None:
        self._chance = random.Random(0)
        self._board: Board | None = None
        """The last that fitted, for a level that does not show its own."""
        self._patience = MOST_OFFERS
        self._offers_made = 0
        self._last: Route = ()

    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        if self._last and self._after(self._last) is None:  # No frame comes of a clear.
            self._patience = MOST_OFFERS
        elif self._offers_made > FEW_OFFERS:
            self._patience = FEW_OFFERS
        self._offers_made, self._last = 0, ()
        self._start, self._available = start, available
        self._keys = [Action(kind) for kind in available if kind not in (0, CLICK, UNDO.id)]
        self._act_keys = [key for key in self._keys if key not in ARROWS]
        self._outcomes: dict[tuple[int, Action], Grid | None] = {}
        self._offers = map(self._note, islice(self._guesses(), self._patience))

    def learn(self, transition: Transition) -> None:
        self._outcomes[hash(transition.before.tobytes()), transition.action] = transition.after

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        return self._outcomes.get((hash(grid.tobytes()), action))

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        """Guesses begin at the level's start. A second call goes on where the first left off."""
        return self._offers if np.array_equal(grid, self._start) else iter(())

    @abstractmethod
    def _guesses(self) -> Iterator[Route | None]: ...

    def _note(self, route: Route | None) -> Route | None:
        self._offers_made, self._last = self._offers_made + 1, route or ()
        return route

    def _is_flat(self, board: Board) -> bool:
        """Whether the level's picture is made of the board's plain cells."""
        return bool((board.colours(self._start) == self._start.take(board.pixels).T).mean() >= FLAT)

    def _after(self, route: Route) -> Grid | None:
        """The frame that a route has shown, or None if the attempt was lost."""
        grid: Grid | None = self._start
        for action in route:
            grid = grid if grid is None else self.predict(grid, action)
        return grid

    def _hand_in(self, route: Route) -> Iterator[Route]:
        return (route + (key,) * PRESSES for key in self._act_keys)
