"""What a step would be worth as an experiment: count-based novelty, over colours and places."""

import math
from collections import Counter

import numpy as np

from planner.actions import Grid
from planner.guess.models.movement.bodies import Body, MovementState
from planner.guess.models.movement.contacts import members
from planner.guess.models.movement.rules import Step
from planner.vision.scene import census
from planner.vision.sprites import EDGE, Offset

LUCK = 3.0
"""How much more a colour promises once a body has won a level by touching it."""
BUMP = 0.4
"""The share of its promise that a touch keeps when it is expected to be stopped."""
AGAIN = 0.02
"""The share that it keeps when that place has been touched on the same ground."""
LAST_RESORT = 0.3
"""The appeal that a colour keeps, however dull, until most of its places have been touched."""
RARITY = 0.4
"""A colour's appeal falls with this power of the places that it covers."""
FAMILIAR = 0.25
"""The share that it keeps when an earlier level has shown the colour to have no effect."""


class Curiosity:
    def __init__(self) -> None:
        self._lucky: set[int] = set()
        self._inert: set[int] = set()
        self._last: list[int] = []
        self._touches: Counter[int] = Counter()
        self._effects: Counter[int] = Counter()
        """Per colour, the touches that changed the ground."""
        self._start: Grid | None = None

    def begin_level(self, start: Grid) -> None:
        if self._start is not None and not np.array_equal(start, self._start):
            self._lucky.update(self._last)
            self._inert |= self._touches.keys() - +self._effects - self._lucky
        self._start = start
        self.look(start)
        self._touches.clear()
        self._effects = Counter(dict.fromkeys(+self._effects, 1))
        self._visits: Counter[tuple[int, Offset]] = Counter()
        self._tried: set[tuple[bytes, int, Offset]] = set()

    def look(self, grid: Grid) -> None:
        """Colours are as rare as in this frame."""
        self._cells: list[int] = [*census(grid).tolist(), grid.size]
        self._odds: dict[tuple[int, int], float] = {}

    def note(self, state: MovementState, step: Step, after: MovementState | None) -> None:
        self._last = [self._rarest(colours) for _, colours in step.touches]
        for body, (target, _), colour in zip(state.bodies, step.touches, self._last, strict=False):
            self._touches[colour] += 1
            self._effects[colour] += after is not None and after.ground != state.ground
            self._visits[body.colour, target] += 1
            self._tried.add((state.ground, body.colour, target))
            if after is not None:
                self._tried.add((after.ground, body.colour, target))
        for body, place in zip(*state[:2], strict=True):
            self._visits[body.colour, place] = self._visits[body.colour, place] or 1

    @property
    def ceiling(self) -> float:
        """The most that a step is likely to promise."""
        return LUCK if self._lucky else 1.0

    def promise(self, state: MovementState, step: Step) -> float:
        """From 0 to about 1: the chance that the step shows something that matters."""
        best = 0.0
        for body, (target, colours) in zip(state.bodies, step.touches, strict=False):
            if (promise := self._odds.get((colours, len(body.cells)))) is None:
                promise = self._odds[colours, len(body.cells)] = self._appeal(colours, body)
            if step.after == state:
                promise *= BUMP * min(1.0, 2 * promise)
            promise /= 1 + self._visits.get((body.colour, target), 0)
            promise *= AGAIN if (state.ground, body.colour, target) in self._tried else 1
            best = max(best, promise)
        return best

    def _appeal(self, colours: int, body: Body) -> float:
        """It is high for a rare colour that is untouched, or has more effect than others."""
        colour = self._rarest(colours)
        touches, places = self._touches[colour], max(1.0, self._cells[colour] / len(body.cells))
        usual = self._effects.total() / (1 + self._touches.total())
        appeal: float = (1 + max(0.0, self._effects[colour] - usual * touches)) / (1 + touches)
        appeal = max(appeal, LAST_RESORT / math.sqrt(places) / (1 + touches / places))
        appeal /= math.pow(places, RARITY)
        return appeal * (
            LUCK if colour in self._lucky else FAMILIAR if colour in self._inert else 1
        )

    def _rarest(self, colours: int) -> int:
        return min(members(colours), key=self._cells.__getitem__, default=EDGE)
