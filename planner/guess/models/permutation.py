"""Buttons that each move the same cells in the same way, whatever is on them."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.optimize import linear_sum_assignment

from planner.actions import CLICK, SIZE, Action, Grid, Route
from planner.guess.goals.goal import ANY, Goal
from planner.guess.models.model import Transition, ponder
from planner.guess.planning.best_first_width import best_first_width
from planner.guess.planning.bidirectional import bidirectional
from planner.guess.planning.breadth_first import breadth_first
from planner.guess.planning.task import Progress
from planner.vision.objects import Column, find_objects
from planner.vision.scene import census

MOST_EXAMPLES = 24
FEWEST_TOKENS = 5
"""Fewer things than this that trade places are taken for a walker and the ground under it."""
STRAY = 0.15
"""The share of changed cells that may come from nowhere, as those of a counter do."""
LARGEST_MATCH = 300
"""More cells with one history than this are paired in reading order."""
MOST_STATES = 40_000
MOST_BUTTONS = 64
"""More are clicks on open ground. Each is seen so seldom that any move fits it."""
SURE = 8
"""The presses after which a button has nothing more to teach."""
UNTRIED, SECOND_PRESS, EACH_PRESS = 1.5, 0.9, -0.01
"""In colours told apart: the lesson of an untried button, and what is added to a tried one's."""
SHORT_CUT = 3
"""An untried button is worth a press if the plan is longer by so many actions for each."""


class Button:
    """A cell's source is one that, in every example, had the colour that the cell then got."""

    def __init__(self) -> None:
        self.examples: dict[bytes, tuple[Grid, Grid]] = {}

    def learn(self, before: Grid, after: Grid) -> None:
        if len(self.examples) < MOST_EXAMPLES and before.tobytes() not in self.examples:
            self.examples[before.tobytes()] = before, after
            vars(self).pop("groups", None)
            vars(self).pop("sources", None)

    @functools.cached_property
    def groups(self) -> list[tuple[list[int], list[int]]]:
        """Changed cells, and the cells that they may come from. Empty if that fails."""
        old, new = (
            np.array(list(self.examples.values())).reshape(-1, 2, SIZE * SIZE).T.swapaxes(0, 1)
        )
        changed = np.flatnonzero((old != new).any(axis=1)).tolist()
        groups: dict[bytes, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for cell in changed:
            groups[new[cell].tobytes()][0].append(cell)
            groups[old[cell].tobytes()][1].append(cell)
        paired = sum(min(map(len, group)) for group in groups.values())
        return list(filter(all, groups.values())) if paired >= (1 - STRAY) * len(changed) else []

    @functools.cached_property
    def sources(self) -> Column:
        """Of the moves that fit, the shortest that keep each token in one piece."""
        things = find_objects(next(iter(self.examples.values()))[0])
        y, x = np.divmod(sources := np.arange(SIZE * SIZE), SIZE)
        labels = things.labels.ravel()
        places, within = x + 1j * y, sources - things.top[labels] * SIZE - things.left[labels]
        for ends, starts in self.groups:
            rows = columns = np.arange(min(len(ends), len(starts)))
            if 1 < len(starts) <= LARGEST_MATCH:
                torn = within[ends, None] != within[starts]
                rows, columns = linear_sum_assignment(
                    abs(places[ends, None] - places[starts]) + SIZE * torn
                )
            sources[np.take(ends, rows)] = np.take(starts, columns)
        return sources

    def lesson(self, grid: Grid) -> float:
        """How much a press would tell now: the colours that could come to a cell, on average."""
        colours = [len(set(grid.take(starts).tolist())) for _, starts in self.groups]
        sizes = [len(ends) for ends, _ in self.groups]
        return float(np.average(colours, weights=sizes)) if sizes else 0.0


class PermutationModel:
    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        self._things = find_objects(start)
        self._buttons: dict[Action, Button] = defaultdict(Button)
        self._presses = Counter[Action]()
        self._many_move = False
        self._last: Action | None = None

    def learn(self, transition: Transition) -> None:
        before, action, after = transition
        self._presses[action] += 1
        self._last = action
        if after is None or not (changed := before != after).any():
            return
        self._buttons[action].learn(before, after)
        if (
            not self._many_move
            and abs(census(before) - census(after)).sum() <= STRAY * changed.sum()
        ):
            self._many_move = len(np.unique(self._things.labels[changed])) >= FEWEST_TOKENS

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        button = self._buttons.get(action)
        if self._many_move and button and button.groups:
            return grid.take(button.sources).reshape(grid.shape)
        return None

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        if not (goal.movers and (buttons := self._fitting())):
            return
        tokens = Tokens(grid, goal, {action: each.sources for action, each in buttons.items()})
        untried = self._untried(list(buttons))
        route = yield from ponder(tokens.search(), MOST_STATES)
        if route and not 0 < SHORT_CUT * len(untried) < len(route):
            yield route
        lessons = {action: self._lesson(action, grid) for action in buttons}
        lessons |= dict.fromkeys(untried, np.inf if route else UNTRIED)
        if self._presses[best := max(lessons, key=lessons.__getitem__)] < SURE:
            yield (best,)

    def _fitting(self) -> dict[Action, Button]:
        """Nothing, unless three in four of the actions that have an effect are permutations."""
        fitting, failures = {}, 0
        may_fit = self._many_move and len(self._buttons) <= MOST_BUTTONS
        for action, button in self._buttons.items() if may_fit else ():
            if button.groups:
                fitting[action] = button
            elif (failures := failures + 1) * 4 > len(self._buttons):
                return {}
        return fitting

    def _lesson(self, action: Action, grid: Grid) -> float:
        """A second press straight after the first follows each token one step further."""
        presses = self._presses[action]
        return (
            self._buttons[action].lesson(grid)
            + SECOND_PRESS * (presses == 1 and action == self._last)
            + EACH_PRESS * presses
        )

    def _untried(self, buttons: list[Action]) -> list[Action]:
        """A click on each object that is as large as a button, and has had none."""
        things = self._things
        sizes = [things.area[things.labels[y, x]] for kind, x, y in buttons if kind == CLICK]
        alike = np.isin(things.area, sizes)
        alike[[things.labels[y, x] for kind, x, y in self._presses if kind == CLICK]] = False
        return [Action(CLICK, int(things.x[i]), int(things.y[i])) for i in np.flatnonzero(alike)]


class Tokens:
    """A `Task` whose states show where the goal's colours are, on the cells that can change."""

    def __init__(self, grid: Grid, goal: Goal, sources: dict[Action, Column]) -> None:
        moving = [each != np.arange(SIZE * SIZE) for each in sources.values()]
        cells = np.flatnonzero(np.any(moving, axis=0))
        self._cells = cells = np.union1d(cells, [each[cells] for each in sources.values()])
        self._moves: dict[Route, Column] = {
            (action,): np.searchsorted(cells, each[cells]) for action, each in sources.items()
        }
        self._goal, self._picture = goal, grid.copy()
        self.start = self._state(grid)

    def successors(self, state: bytes) -> Iterator[tuple[Route, bytes]]:
        return _moved(self._moves, state)

    def distance(self, state: bytes) -> float:
        self._picture.put(self._cells, np.frombuffer(state, np.int8))
        return self._goal.distance(self._picture)

    def facts(self, state: bytes) -> tuple[int, ...]:
        return ()

    def search(self) -> Progress[bytes]:
        """For the shortest way to a wanted picture, or else for any way nearer."""
        if self._goal.wanted is None:
            return best_first_width(self)
        if sorted(end := self._state(self._goal.wanted)) != sorted(self.start):
            return breadth_first(self)
        back = {move: np.argsort(sources) for move, sources in self._moves.items()}
        return bidirectional(self.start, end, self.successors, functools.partial(_moved, back))

    def _state(self, grid: Grid) -> bytes:
        colours = grid.take(self._cells)
        return np.where(np.isin(colours, self._goal.movers), colours, ANY).astype(np.int8).tobytes()


def _moved(moves: dict[Route, Column], state: bytes) -> Iterator[tuple[Route, bytes]]:
    tokens = np.frombuffer(state, np.int8)
    return ((move, tokens[sources].tobytes()) for move, sources in moves.items())
