"""Breadth-first search: complete, and its plans have the fewest moves."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable

from planner.actions import Route
from planner.guess.planning.task import Path, Progress, Task


def breadth_first[S: Hashable](task: Task[S]) -> Progress[S]:
    for path in reachable(task.start, task.successors):
        path.distance = task.distance(path.state)
        yield path


def reachable[S: Hashable](
    start: S, successors: Callable[[S], Iterable[tuple[Route, S]]]
) -> Progress[S]:
    """A shortest path to each state, `start` first, for those who need no distances."""
    queue, seen = deque([Path(start, 0.0)]), {start}
    yield queue[0]
    while queue:
        path = queue.popleft()
        for move, state in successors(path.state):
            if state not in seen:
                seen.add(state)
                queue.append(path.then(move, state, 0.0))
                yield queue[-1]
