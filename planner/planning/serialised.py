"""Settles a task one part at a time, so that independent parts cost their sum, not their product.

A sweep visits the states that differ from a base in one part, and the best of them becomes the
next base. Unlike single moves, a sweep sees past the dips in a goal's distance.
"""

import random
from collections.abc import Callable, Hashable, Iterator

from planner.planning.open_list import OpenList
from planner.planning.task import Path, Progress, Task, root

type Sweep[S] = Callable[[Path[S]], Iterator[Progress[S]]]
"""The paths that go on from a base, part by part."""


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
