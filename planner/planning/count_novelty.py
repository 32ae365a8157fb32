"""Count-based novelty (after Rosa and Lipovetzky, 2024): rare values of quiet variables first.

A new place of the avatar is one of hundreds, and an open door is one of two. So a fact's count is
multiplied by the number of values that its variable has shown, which puts events before walking.
"""

import bisect
import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from itertools import count

from planner.planning.open_list import low_rank
from planner.planning.task import Path, Progress, Task, expand, root
from planner.variables import VALUE_BITS

ELSEWHERE = 0.1
"""What a fact's use at another distance counts for."""
STALE = 0.7
"""A queued state is put back if its surprise has fallen below this share."""
MOST_PUT_BACK = 6

type Queued[S] = tuple[float, int, int, Collection[int], Path[S]]


class Values:
    """How many values each variable has shown."""

    def __init__(self) -> None:
        self._known: set[int] = set()
        self.of = Counter[int]()
        """By the variable's part of a fact, `fact >> VALUE_BITS`."""

    def add(self, facts: Collection[int]) -> None:
        if not self._known.issuperset(facts):
            self.of.update([fact >> VALUE_BITS for fact in facts if fact not in self._known])
            self._known.update(facts)

    def commonness(self, facts: Collection[int], counts: Counter[int]) -> int:
        """The least of the facts' counts, each times the values of its variable."""
        return min([counts[fact] * self.of[fact >> VALUE_BITS] for fact in facts], default=0)


def count_based_novelty[S: Hashable](task: Task[S], chance: random.Random) -> Progress[S]:
    """It picks a distance, mostly a low one, and expands the most surprising state there."""
    frontier, seen = NoveltyQueue(task), {task.start}
    frontier.push(start := root(task))
    yield start
    while frontier.distances:
        distance = frontier.distances[low_rank(chance, len(frontier.distances))]
        for path in expand(task, frontier.pop(distance), seen):
            frontier.push(path)
            yield path


class NoveltyQueue[S: Hashable]:
    def __init__(self, task: Task[S]) -> None:
        self._task, self._values, self._order = task, Values(), count()
        self.distances: list[float] = []
        """Those at which a state waits, in order."""
        self._queues: dict[float, list[Queued[S]]] = defaultdict(list)
        self._used: dict[float, Counter[int]] = defaultdict(Counter)
        self._used_anywhere = Counter[int]()

    def push(self, path: Path[S]) -> None:
        facts, queue = self._task.facts(path.state), self._queues[path.distance]
        self._values.add(facts)
        if not queue:
            bisect.insort(self.distances, path.distance)
        surprise = self._surprise(facts, path.distance)
        heapq.heappush(queue, (-surprise, path.length, next(self._order), facts, path))

    def pop(self, distance: float) -> Path[S]:
        queue = self._queues[distance]
        for _ in range(MOST_PUT_BACK):
            if (surprise := self._surprise(queue[0][3], distance)) >= -queue[0][0] * STALE:
                break
            heapq.heapreplace(queue, (-surprise, *queue[0][1:]))
        *_, facts, path = heapq.heappop(queue)
        if not queue:
            self.distances.remove(distance)
        self._used[distance].update(facts)
        self._used_anywhere.update(facts)
        return path

    def _surprise(self, facts: Collection[int], distance: float) -> float:
        here, anywhere, values = self._used[distance].get, self._used_anywhere.get, self._values.of
        expected = [
            (1 + here(fact, 0) + ELSEWHERE * anywhere(fact, 0)) * values[fact >> VALUE_BITS]
            for fact in facts
        ]
        return float(sum([each**-2 for each in expected]) ** 0.5)
