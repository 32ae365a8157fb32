"""Where actions paint fixed patches on a canvas, plans the copy of a picture in that model.

All that lies outside the canvas is taken as the setting of the tool, which decides the patch.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from planner.actions import Action, Grid, Route
from planner.goals.goal import Copy
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.strategies import RATING_WORK, Strategy
from planner.vision.counters import Mask

type Stroke = tuple[bytes, Action]
"""An action, and the setting in which it is taken."""
type Plan = tuple[int, Mask, list[Stroke]]
"""The cells painted wrong, the cells left bare, and the last strokes."""

MOST_SETTINGS = 200
ROUNDS = 3
BEAM, MOST_STROKES, TRIALS = 60, 7, 12
FLAW = 3
"""A cell painted wrong for good weighs as much as so many cells left to paint."""
UNPAINTED = -1


class Stamps:
    def __init__(self, explorer: Explorer, copy: Copy) -> None:
        self._explorer, self._copy = explorer, copy
        self._turns: dict[bytes, dict[Action, bytes]] = {}
        """Per setting, where each action that does not paint leads."""
        self._patches: dict[Stroke, Grid] = {}

    def paint(self) -> Strategy:
        """A patch shows only where it changes the canvas, so each round studies another one."""
        base = self._explorer.root
        for _ in range(ROUNDS):
            yield from self._study(base)
            if len(self._turns) > MOST_SETTINGS or not self._patches:
                return
            for strokes in self._plans()[:TRIALS]:
                way = self._explorer.walk(self._explorer.root, self._route(strokes))
                base = way[-1] if way else base
                yield None

    def _look(self, node: Node) -> tuple[bytes, Grid]:
        """The setting and the canvas."""
        self._explorer.meter.think(RATING_WORK)
        grid = self._explorer.states.grid(node)
        canvas = grid[self._copy.canvas].flatten()
        grid[self._copy.canvas] = 0
        return grid.tobytes(), canvas

    def _study(self, base: Node) -> Iterator[None]:
        """Try every action in every setting, on the canvas of `base`."""
        queue, seen = deque([base]), {self._look(base)[0]}
        while queue and len(self._turns) <= MOST_SETTINGS:
            self._explorer.children(node := queue.popleft())
            setting, canvas = self._look(node)
            turns = self._turns.setdefault(setting, {})
            for action, child in node.edges.items():
                following, painted = (setting, canvas) if child in ENDS else self._look(child)
                if (changed := painted != canvas).any():
                    blank = np.full_like(canvas, UNPAINTED)
                    self._patches.setdefault((setting, action), blank)[changed] = painted[changed]
                elif following != setting:
                    turns[action] = following
                    if following not in seen:
                        seen.add(following)
                        queue.append(child)
            yield None

    def _plans(self) -> list[list[Stroke]]:
        """Beam search from the last stroke back: that one must be right wherever it paints."""
        strokes, patches = list(self._patches), np.array(list(self._patches.values()))
        picture = self._copy.picture.ravel()
        covers, wrong = patches != UNPAINTED, patches != picture
        wanting = self._look(self._explorer.root)[1] != picture
        beam: list[Plan] = [(0, np.ones_like(wanting), [])]
        plans = []
        for _ in range(MOST_STROKES):
            options: dict[tuple[int, bytes], Plan] = {}
            for flaws, bare, later in beam:
                spoiled, rests = flaws + (covers & wrong & bare).sum(axis=1), bare & ~covers
                for stroke, count, rest in zip(strokes, spoiled.tolist(), rests, strict=True):
                    if (rest != bare).any():
                        options.setdefault((count, rest.tobytes()), (count, rest, [stroke, *later]))
            self._explorer.meter.think(len(beam) * len(strokes) * RATING_WORK / 4)
            beam = sorted(options.values(), key=lambda o: FLAW * o[0] + (o[1] & wanting).sum())[
                :BEAM
            ]
            plans += beam
        plans.sort(key=lambda plan: plan[0] + (plan[1] & wanting).sum())
        return [plan[2] for plan in plans]

    def _route(self, strokes: list[Stroke]) -> Route:
        route, at = list[Action](), self._look(self._explorer.root)[0]
        for setting, action in strokes:
            route += [*self._way(at, setting), action]
            at = setting
        return tuple(route)

    def _way(self, start: bytes, end: bytes) -> Route:
        ways, queue = {start: tuple[Action, ...]()}, deque([start])
        while queue and end not in ways:
            for action, following in self._turns.get(at := queue.popleft(), {}).items():
                if following not in ways:
                    ways[following] = (*ways[at], action)
                    queue.append(following)
        return ways.get(end, ())
