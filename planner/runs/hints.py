"""What a user can tell the search: opening actions, a heuristic, and searches to run."""

import functools
import inspect
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cloudpickle

from planner.actions import CLICK, RESET, SIZE, UNDO, Action, Grid, Route
from planner.errors import PlannerError, one_line


def parse_prefix(text: str) -> Route:
    """Ids, each 6 followed by x and y: "1 6(12,40)", "ACTION1 ACTION6(12,40)", "[1, [6,12,40]]"."""
    words = re.findall(r"[^\s,;:()\[\]\"']+", text.upper().replace("ACTION", " "))
    for word in words:
        if not re.fullmatch(r"[0-9]{1,4}", word):
            raise PlannerError(f'--prefix takes actions as in "1 1 4 6(12,40)"; not {word!r:.40}')
    numbers = map(int, words)
    try:
        return tuple(
            [Action(n, next(numbers), next(numbers)) if n == CLICK else Action(n) for n in numbers]
        )
    except StopIteration:
        raise PlannerError("--prefix ends in a click that lacks its x or y") from None


def checked_prefix(actions: Iterable[Action]) -> Route:
    prefix = tuple(actions)
    for action in prefix:
        if not (isinstance(action, Action) and RESET.id < action.id <= UNDO.id):
            raise PlannerError(f"--prefix takes Actions with ids 1 to {UNDO.id}; not {action}")
        if not (action.x in range(SIZE) and action.y in range(SIZE)):
            raise PlannerError(f"--prefix takes clicks from 0 to {SIZE - 1}; not {action}")
    return prefix


class Portable:
    """A function that reaches a worker, though it be a lambda or defined in a notebook.

    It is unpacked at its first call, so that the supervisor runs none of the user's code.
    """

    def __init__(self, function: Callable[[Any], Any], title: str) -> None:
        try:
            self._packed: bytes = cloudpickle.dumps(function)
        except Exception as error:
            raise PlannerError(f"cannot send {title} to a worker: {one_line(error)}") from error

    @functools.cached_property
    def function(self) -> Any:
        return cloudpickle.loads(self._packed)


class Heuristic(Portable):
    def __init__(self, function: Callable[[Grid], float]) -> None:
        if not callable(function):
            raise PlannerError("the heuristic must be a function of a frame")
        super().__init__(function, "the heuristic")

    def __call__(self, grid: Grid) -> float:
        distance = float(self.function(grid.copy()))  # The search keeps this frame.
        if math.isnan(distance):
            raise ValueError("the heuristic returned NaN")
        return distance


class OwnSearch(Portable):
    def __init__(self, name: str, function: Callable[[Any], Iterator[object]]) -> None:
        if not (isinstance(name, str) and inspect.isgeneratorfunction(function)):
            raise PlannerError(f"the search {name!r} must be a function of a graph that yields")
        super().__init__(function, f"the search {name!r}")

    def __call__(self, graph: Any) -> Iterator[object]:
        yield from self.function(graph)
