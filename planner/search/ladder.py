"""A queue that mostly yields what has the lowest value, but never only that."""

import bisect
import random
from collections import deque


class Ladder[T]:
    """Half the turns go to the lowest value, a sixth to the next, a twelfth to the third, ..."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._values: list[float] = []
        self._rungs: dict[float, deque[T]] = {}

    def __bool__(self) -> bool:
        return bool(self._values)

    def push(self, value: float, item: T, first: bool = False) -> None:
        if value not in self._rungs:
            bisect.insort(self._values, value)
            self._rungs[value] = deque()
        rung = self._rungs[value]
        rung.insert(0 if first else len(rung), item)

    def pop(self) -> tuple[float, T]:
        """Of equals it takes the oldest, or any, which gets further across a plateau."""
        rank = (int(1 / (1 - self._chance.random())) - 1) % len(self._values)
        value = self._values[rank]
        rung = self._rungs[value]
        index = self._chance.randrange(len(rung)) * self._chance.getrandbits(1)
        item = rung[index]
        del rung[index]
        if not rung:
            del self._values[rank], self._rungs[value]
        return value, item
