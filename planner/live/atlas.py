"""The states met in one level, and the ways between them, walked or only presumed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from planner.actions import UNDO, Action
from planner.live.hunches import Options

OPPOSITES = {Action(a): Action(b) for a, b in ((1, 2), (2, 1), (3, 4), (4, 3))}


@dataclass(slots=True, eq=False)
class Place:
    number: int
    key: int
    options: Options
    exits: dict[Action, "Place"] = field(default_factory=dict)
    presumed: dict[Action, Action] = field(default_factory=dict)
    """The exits not yet taken, each with the action that it is thought to take back."""
    effort: float = 1.0
    """That of the best untried option, when last worked out."""

    def cross_off(self, action: Action) -> None:
        if action in self.options.actions:
            self.options.bias[self.options.actions.index(action)] = -np.inf


type Trail = dict[Place, tuple[Place, Action] | None]


class WaysBack:
    """Which action takes which back. Opposite keys and undo are believed until they fail."""

    def __init__(self) -> None:
        self._inverse = dict(OPPOSITES)
        self._record: Counter[tuple[Action | None, Action]] = Counter()

    def of(self, action: Action, available: tuple[int, ...]) -> Action | None:
        for back in (self._inverse.get(action), UNDO):
            if back and back.id in available and self._record[self._pair(action, back)] >= 0:
                return back
        return None

    def learn(self, action: Action, back: Action, held: bool) -> None:
        pair = self._pair(action, back)
        self._record[pair] = min(self._record[pair] + (1 if held else -2), 6)
        if held and back != UNDO and action not in OPPOSITES:
            self._inverse[action] = back
            self._inverse.setdefault(back, action)

    @staticmethod
    def _pair(action: Action, back: Action) -> tuple[Action | None, Action]:
        """Undo has one record whatever it takes back, and so have all the opposite keys."""
        if back == UNDO:
            return None, UNDO
        return (None, Action(1)) if back == OPPOSITES.get(action) else (action, back)


def spread(origin: Place, trail: Trail, limit: float) -> Iterator[tuple[int, list[Place]]]:
    """The places at each distance below `limit`. `trail` gets the last step to each."""
    trail[origin] = None
    distance, ring = 0, [origin]
    while ring and distance < limit:
        yield distance, ring
        further = []
        for place in ring:
            for action, following in place.exits.items():
                if following not in trail:
                    trail[following] = place, action
                    further.append(following)
        distance, ring = distance + 1, further


def way_to(place: Place, trail: Trail) -> list[tuple[Action, Place | None]]:
    """Each action on the way, with the place that it should lead to."""
    way: list[tuple[Action, Place | None]] = []
    while (step := trail[place]) is not None:
        way.append((step[1], place))
        place = step[0]
    return way[::-1]
