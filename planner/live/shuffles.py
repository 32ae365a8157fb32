"""Buttons that shuffle tokens among fixed slots: learn each permutation, then plan with them."""

from collections import Counter, deque

import numpy as np
from numpy.typing import NDArray

from planner.actions import CLICK, Action
from planner.live.scene import Scene
from planner.vision.objects import Column

FEWEST_TOKENS = 5
MOST_STATES = 20_000
MOST_PLANS = 60


class Shuffler:
    """One level's slots, found when an action first changes only the colours of like objects."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._slots: Column | None = None
        """Shape (slots, 2): y and x."""
        self._sources: dict[Action, NDArray[np.bool_]] = {}
        """Per button, [to, from]: whether a token may move that way, for all that was seen."""
        self._presses: Counter[Action] = Counter()
        self._buttons: dict[Action, None] = {}
        self._route: deque[tuple[Action, Column]] = deque()
        self._plans = 0
        self._last: Action | None = None
        self._wanted: list[int] = []
        """The colours of the marked slots."""

    def jumped(self, scene: Scene) -> None:
        self._scene = scene
        self._route.clear()

    def moved(self, action: Action, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        if self._slots is None and self._plans < MOST_PLANS and before.key != scene.key:
            self._slots = _find_slots(before, scene)
            self._plans += self._slots is None
        if self._slots is None:
            return
        self._presses[action] += 1
        self._last = action
        old, new = self._tokens(before), self._tokens(scene)
        if before.key != scene.key and np.array_equal(np.sort(old), np.sort(new)):
            possible = new[:, None] == old[None, :]
            self._sources[action] = self._sources.get(action, possible) & possible
            self._buttons |= dict.fromkeys(_like(before, action))
        if self._route:
            planned, expected = self._route.popleft()
            if planned != action or (expected != new)[np.isin(new, self._wanted)].any():
                self._route.clear()

    def choose(self) -> Action | None:
        if not self._route and self._sources and self._plans < MOST_PLANS:
            self._plans += 1
            self._plan()
            untried = [button for button in self._buttons if not self._presses[button]]
            if untried and len(self._route) > 3 * len(untried):  # One may be a short cut.
                self._route.clear()
                return untried[0]
            if not self._route:
                return max(self._buttons, key=self._lesson)
        return self._route[0][0] if self._route else None

    def _lesson(self, button: Action) -> float:
        """How much a press would tell now: the colours that could come to each slot."""
        if button not in self._sources:
            return -1 if self._presses[button] else 1.5
        colours = self._sources[button] @ (self._tokens(self._scene)[:, None] == np.arange(16))
        return (
            float(colours.sum(axis=1).mean())
            + 0.9 * (self._presses[button] == 1) * (button == self._last)
            - 0.01 * self._presses[button]
        )

    def _tokens(self, scene: Scene) -> Column:
        assert self._slots is not None
        return scene.grid[self._slots[:, 0], self._slots[:, 1]].astype(np.int64)

    def _plan(self) -> None:
        """Breadth first over the places of the tokens that have a slot marked in their colour."""
        assert self._slots is not None
        tokens = self._tokens(self._scene)
        goals = _marked_slots(self._scene, self._slots)
        self._wanted = list(set(goals.values()))
        if not goals:
            self._plans = MOST_PLANS
            return
        moves = {b: _likeliest(sources, self._slots) for b, sources in self._sources.items()}
        onward = {button: np.argsort(source).tolist() for button, source in moves.items()}
        start = frozenset((i, c) for i, c in enumerate(tokens.tolist()) if c in self._wanted)
        goal = frozenset(goals.items())
        ways: dict[frozenset[tuple[int, int]], tuple[Action, ...]] = {start: ()}
        queue = deque([start])
        while queue and len(ways) < MOST_STATES and not goal <= queue[0]:
            state = queue.popleft()
            for button, to in onward.items():
                if (following := frozenset([(to[i], c) for i, c in state])) not in ways:
                    ways[following] = (*ways[state], button)
                    queue.append(following)
        if queue and goal <= queue[0]:
            for button in ways[queue[0]]:
                tokens = tokens[moves[button]]
                self._route.append((button, tokens))


def _find_slots(before: Scene, after: Scene) -> Column | None:
    if not np.array_equal(before.counts, after.counts):
        return None
    things = before.things
    changed = np.unique(things.labels[before.grid != after.grid])
    sizes = np.stack((things.area, things.right - things.left, things.bottom - things.top), axis=1)
    if len(changed) < FEWEST_TOKENS or (sizes[changed] != sizes[changed[0]]).any():
        return None
    alike = (sizes == sizes[changed[0]]).all(axis=1)
    return np.stack((things.y[alike], things.x[alike]), axis=1)


def _like(scene: Scene, button: Action) -> list[Action]:
    """`button`, and a click on every other object of the size of the one that it clicks."""
    things = scene.things
    alike = things.area == things.area[things.labels[button.y, button.x]]
    others = zip(things.x[alike].tolist(), things.y[alike].tolist(), strict=True)
    return [button, *(Action(button.id, x, y) for x, y in others if button.id == CLICK)]


def _marked_slots(scene: Scene, slots: Column) -> dict[int, int]:
    """The slots that small marks surround, each with their colour."""
    things = scene.things
    tokens = things.labels[slots[:, 0], slots[:, 1]]
    size = int(things.right[tokens[0]] - things.left[tokens[0]]) + 1
    marks = np.isin(things.colour, things.colour[tokens]) & (things.area < things.area[tokens[0]])
    ys, xs = things.top + things.bottom, things.left + things.right
    marked = {}
    for slot, token in enumerate(tokens.tolist()):
        dy, dx = ys - ys[token], xs - xs[token]
        near = marks & (np.maximum(np.abs(dy), np.abs(dx)) <= 2 * size)
        for colour in set(things.colour[near].tolist()):
            own = near & (things.colour == colour)
            if own.sum() > 1 and not dy[own].sum() and not dx[own].sum():
                marked[slot] = colour
    return marked


def _likeliest(sources: NDArray[np.bool_], slots: Column) -> Column:
    """For each slot, where its token comes from: of the possible moves, the shortest."""
    lengths = np.hypot(*(slots[:, None] - slots[None, :]).T) + 1000 * ~sources
    source = np.full(len(slots), -1)
    taken = set()
    for pair in np.argsort(lengths, axis=None, kind="stable").tolist():
        to, origin = divmod(pair, len(slots))
        if source[to] < 0 and origin not in taken:
            source[to] = origin
            taken.add(origin)
    return source
