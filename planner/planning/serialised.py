"""Settles a task one part at a time, so that independent parts cost their sum, not their product.

A sweep visits the states that differ from a base in one part, and the best of them becomes the
next base. Unlike single moves, a sweep sees past the dips in a goal's distance. With sweeps of
width 1 this is serialised iterated width (Lipovetzky and Geffner, 2012), with backing up.
"""

import functools
import random
from collections import deque
from collections.abc import Callable, Hashable, Iterator

from planner.planning.open_list import OpenList
from planner.planning.task import Path, Progress, Task, expand, root

type Sweep[S] = Callable[[Path[S]], Iterator[Progress[S]]]
"""The paths that go on from a base, part by part."""

LARGEST_SWEEP = 4000


def serialised_width[S: Hashable](task: Task[S], chance: random.Random) -> Progress[S]:
    return serialised(task, chance, functools.partial(_width_one, task))


def serialised[S: Hashable](task: Task[S], chance: random.Random, sweep: Sweep[S]) -> Progress[S]:
    """Sweep one more part from the best base there is, most of the time."""
    bases, seen = OpenList[Path[S]](chance), {task.start}
    begun: dict[Path[S], Iterator[Progress[S]]] = {}
    start = root(task)
    bases.push(start.distance, start)
    yield start
    while bases:
        base = bases.pop()
        parts = begun.pop(base, None) or sweep(base)
        if (part := next(parts, None)) is not None:
            begun[base] = parts
            bases.push(base.distance, base, first=True)
        for path in part or [base]:
            if path.state not in seen:
                seen.add(path.state)
                bases.push(path.distance, path)
            yield path


def _width_one[S: Hashable](task: Task[S], base: Path[S]) -> Iterator[Progress[S]]:
    yield _with_new_facts(task, base)


def _with_new_facts[S: Hashable](task: Task[S], base: Path[S]) -> Progress[S]:
    """Breadth first, but on only from the states that bring a new fact."""
    queue, seen, known = deque([base]), {base.state}, set(task.facts(base.state))
    while queue and len(seen) < LARGEST_SWEEP:
        for path in expand(task, queue.popleft(), seen):
            if not known.issuperset(facts := task.facts(path.state)):
                known.update(facts)
                queue.append(path)
            yield path
