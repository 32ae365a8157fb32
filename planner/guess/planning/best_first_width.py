"""Best-first width search (Lipovetzky and Geffner, 2017)."""

import heapq
from collections import defaultdict
from collections.abc import Hashable
from itertools import count

from planner.guess.planning.task import Progress, Task, expand, root


def best_first_width[S: Hashable](task: Task[S]) -> Progress[S]:
    """Nearest first, among the states that bring a fact that is new at their distance."""
    start = root(task)
    queue, seen, order = [(False, start.distance, 0, 0, start)], {start.state}, count(1)
    known: dict[float, set[int]] = defaultdict(set)
    yield start
    while queue:
        for path in expand(task, heapq.heappop(queue)[-1], seen):
            facts, peers = task.facts(path.state), known[path.distance]
            stale = peers.issuperset(facts)
            peers.update(facts)
            heapq.heappush(queue, (stale, path.distance, path.length, next(order), path))
            yield path
