"""Breadth-first search from both ends, for tasks whose last state is known."""

from collections.abc import Callable, Hashable, Iterable

from planner.actions import Route
from planner.guess.planning.breadth_first import reachable
from planner.guess.planning.task import Path, Progress

type Moves[S] = Callable[[S], Iterable[tuple[Route, S]]]


def bidirectional[S: Hashable](start: S, end: S, forward: Moves[S], back: Moves[S]) -> Progress[S]:
    """`back` gives the states from which each action leads here. The last path is the shortest."""
    out: dict[S, Path[S]] = {}
    home: dict[S, Path[S]] = {}
    best = None
    for ahead, behind in zip(reachable(start, forward), reachable(end, back), strict=False):
        out[ahead.state], home[behind.state] = ahead, behind
        for state in ahead.state, behind.state:
            if state in out and state in home:
                whole = out[state].then(home[state].plan()[::-1], end, 0.0)
                best = whole if best is None or whole.length < best.length else best
        if best and best.length < ahead.length + behind.length:
            break
        yield Path(ahead.state, 1.0)
    if best:
        yield best
