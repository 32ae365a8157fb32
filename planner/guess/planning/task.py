"""What a search sees of a problem, and what it gives back."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from planner.actions import Route


class Task[S: Hashable](Protocol):
    """A problem posed in a model of the game, or in the graph of a play."""

    @property
    def start(self) -> S: ...

    def successors(self, state: S) -> Iterable[tuple[Route, S]]:
        """Each move, of one action or several, with the state that it leads to."""

    def distance(self, state: S) -> float:
        """An estimate of the way to the goal: 0 there, and more elsewhere."""

    def facts(self, state: S) -> Collection[int]:
        """The values of the state's variables, hashed. A rare one makes a state worth a look."""


@dataclass(slots=True, eq=False)
class Path[S]:
    """A state, and the way that a search came to it."""

    state: S
    distance: float
    before: "Path[S] | None" = None
    move: Route = ()
    length: int = 0

    def then(self, move: Route, state: S, distance: float) -> "Path[S]":
        return Path(state, distance, self, move, self.length + len(move))

    def plan(self) -> Route:
        moves, path = [], self
        while path.before is not None:
            moves.append(path.move)
            path = path.before
        return tuple(action for move in reversed(moves) for action in move)


type Progress[S] = Iterator[Path[S]]
"""A running search. It pauses at each path that it makes, and ends when it has nothing left."""


def root[S: Hashable](task: Task[S]) -> Path[S]:
    return Path(task.start, task.distance(task.start))


def expand[S: Hashable](task: Task[S], path: Path[S], seen: set[S]) -> Progress[S]:
    """The paths one move longer, to states that are not in `seen`, which they join."""
    for move, state in task.successors(path.state):
        if state not in seen:
            seen.add(state)
            yield path.then(move, state, task.distance(state))


def nearest[S](progress: Progress[S], limit: int) -> Path[S] | None:
    """The first path to the goal, or else the nearest of the first `limit`."""
    best = None
    for path in islice(progress, limit):
        if best is None or path.distance < best.distance:
            best = path
        if not path.distance:
            break
    return best
