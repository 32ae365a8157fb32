"""A queue that mostly yields what has the lowest value, but never only that."""

import bisect
import random
from collections import deque


def low_rank(chance: random.Random, count: int) -> int:
    """0 half of the time, 1 a sixth of the time, 2 a twelfth, ..."""
    return (int(1 / (1 - chance.random())) - 1) % count


class OpenList[T]:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._values: list[float] = []
        self._buckets: dict[float, deque[T]] = {}

    def __bool__(self) -> bool:
        return bool(self._values)

    def push(self, value: float, item: T, first: bool = False) -> None:
        if value not in self._buckets:
            bisect.insort(self._values, value)
            self._buckets[value] = deque()
        bucket = self._buckets[value]
        bucket.insert(0 if first else len(bucket), item)

    def pop(self) -> T:
        """Of equals it takes the oldest, or any, which gets further across a plateau."""
        rank = low_rank(self._chance, len(self._values))
        bucket = self._buckets[self._values[rank]]
        index = self._chance.randrange(len(bucket)) * self._chance.getrandbits(1)
        item = bucket[index]
        del bucket[index]
        if not bucket:
            del self._buckets[self._values.pop(rank)]
        return item
