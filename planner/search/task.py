"""The real game as a `Task`, so that any search in `planning` can grow the graph."""

from collections.abc import Callable, Iterator, Sequence

from planner.actions import Route
from planner.planning.task import Progress
from planner.search.explorer import Explorer
from planner.search.graph import Node

type Measure = Callable[[Node], float]
type Strategy = Iterator[Node | None]
"""Grows the graph, with a pause after each state. It yields those that are its records."""

RATING_WORK = 0.08
"""What it costs to rate a state, in steps."""


class GameTask:
    """No search sees its goal state, since the explorer raises `Cleared` on the way there."""

    def __init__(self, explorer: Explorer, measure: Measure, shares: bool = False) -> None:
        """A task that `shares` offers the records of other strategies as moves from any state."""
        self.explorer, self.start, self.facts = explorer, explorer.origin, explorer.states.facts
        self._measure, self._news = measure, explorer.records if shares else []
        self._heard = 0

    def successors(self, state: Node) -> list[tuple[Route, Node]]:
        return self.news() + [((move,), child) for move, child in self.explorer.moves(state)]

    def news(self) -> list[tuple[Route, Node]]:
        news, self._heard = self._news[self._heard :], len(self._news)
        return [(node.path(), node) for node in news]

    def distance(self, state: Node) -> float:
        self.explorer.meter.think(RATING_WORK)
        return self._measure(state)


def records_of(search: Progress[Node], known: Sequence[Node] = ()) -> Strategy:
    """The states that are nearer than any before, unless they are `known` as records already."""
    best = next(search).distance
    for path in search:
        nearer, best = path.distance < best, min(best, path.distance)
        yield path.state if nearer and path.state not in known else None
