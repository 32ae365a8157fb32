"""A tool that paints a fixed patch on a canvas, in each of its settings.

All that lies outside the canvas is taken as the setting of the tool, which decides the patch.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator

import numpy as np

from planner.actions import CLICK, SIZE, UNDO, Action, Grid, Route
from planner.guess.goals.goal import ANY, Goal
from planner.guess.models.model import Transition
from planner.guess.planning.breadth_first import reachable
from planner.vision.counters import Mask
from planner.vision.objects import find_objects

type Stroke = tuple[bytes, Action]
"""An action, and the setting in which it is taken."""
type Painting = tuple[int, Mask, list[Stroke]]
"""The cells painted wrong, the cells left bare, and the last strokes."""

MOST_SETTINGS = 200
MOST_TRANSITIONS = 3000
ROUNDS = 3
BEAM, MOST_STROKES, TRIALS = 60, 7, 12
FLAW = 3
"""A cell painted wrong for good weighs as much as so many cells left to paint."""


class Easel:
    """What is known of the tool, given where the canvas is."""

    def __init__(self, canvas: Mask) -> None:
        self.canvas = canvas
        self.turns: dict[bytes, dict[Action, bytes]] = defaultdict(dict)
        """Per setting, where each action that does not paint leads."""
        self.patches: dict[Stroke, Grid] = {}
        self.tried: set[Stroke] = set()
        self.holds = True
        """False once a stroke has given one cell two colours, as a toggle does."""
        self.heard = 0
        """How many transitions it has learned from."""

    def setting(self, grid: Grid) -> bytes:
        return np.where(self.canvas, np.int8(0), grid).tobytes()

    def learn(self, transition: Transition) -> None:
        before, action, after = transition
        self.heard += 1
        self.tried.add(stroke := (self.setting(before), action))
        if after is None or action == UNDO:
            return
        if (following := self.setting(after)) != stroke[0]:
            self.turns[stroke[0]][action] = following
        elif (changed := (before != after)[self.canvas]).any():
            patch = self.patches.setdefault(stroke, np.full(len(changed), ANY, np.int8))
            paint, earlier = after[self.canvas][changed], patch[changed]
            self.holds &= bool(((earlier == ANY) | (earlier == paint)).all())
            patch[changed] = paint

    def ways(self, start: bytes) -> Iterator[tuple[bytes, Route]]:
        """To each setting. Turns that are learned on the way count."""
        paths = reachable(start, lambda at: [((a,), to) for a, to in self.turns[at].items()])
        return ((path.state, path.plan()) for path in paths)

    def route(self, at: bytes, strokes: list[Stroke]) -> Route:
        route: Route = ()
        for setting, action in strokes:
            route += (*next((way for to, way in self.ways(at) if to == setting), ()), action)
            at = setting
        return route

    def paintings(self, grid: Grid, wanted: Grid) -> Generator[None, None, list[list[Stroke]]]:
        """Beam search from the last stroke back: that one must be right wherever it paints."""
        strokes, patches = list(self.patches), np.array(list(self.patches.values()))
        covers, wrong = patches != ANY, patches != wanted[self.canvas]
        wanting = (grid != wanted)[self.canvas]
        beam: list[Painting] = [(0, np.ones_like(wanting), [])]
        plans = []
        for _ in range(MOST_STROKES):
            options: dict[tuple[int, bytes], Painting] = {}
            for flaws, bare, later in beam:
                spoiled, rests = flaws + (covers & wrong & bare).sum(axis=1), bare & ~covers
                for stroke, count, rest in zip(strokes, spoiled.tolist(), rests, strict=True):
                    if (rest != bare).any():
                        options.setdefault((count, rest.tobytes()), (count, rest, [stroke, *later]))
                yield None
            beam = sorted(options.values(), key=lambda o: FLAW * o[0] + (o[1] & wanting).sum())
            del beam[BEAM:]
            plans += beam
        plans.sort(key=lambda plan: plan[0] + (plan[1] & wanting).sum())
        return [plan[2] for plan in plans[:TRIALS]]


class StampModel:
    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        self._transitions: list[Transition] = []
        self._keys = [Action(kind) for kind in available if kind not in (0, CLICK, UNDO.id)]
        self._useful: dict[Action, None] = {}
        """The actions that have had an effect in some setting."""
        self._easel: Easel | None = None
        self._easels: dict[bytes, Easel] = {}
        """By canvas, since goals that take turns would each set theirs up anew."""

    def learn(self, transition: Transition) -> None:
        if len(self._transitions) < MOST_TRANSITIONS:
            self._transitions.append(transition)
        if transition.after is not None and (transition.before != transition.after).any():
            self._useful[transition.action] = None
        if self._easel:
            self._easel.learn(transition)

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        if (easel := self._easel) is None or not easel.holds:
            return None
        setting, canvas = easel.setting(grid), grid[easel.canvas]
        if (patch := easel.patches.get((setting, action))) is not None:
            canvas = np.where(patch == ANY, canvas, patch)
        elif not (setting := easel.turns[setting].get(action, b"")):
            return None
        after = _picture(setting).copy()
        after[easel.canvas] = canvas
        return after

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        """A patch shows only where it changes the canvas, so each round studies another one."""
        if goal.wanted is None or goal.movers:
            return
        easel = self._set_up(goal.wanted != ANY)
        if not (easel.holds and easel.patches and any(easel.turns.values())):
            return
        start = easel.setting(grid)
        yield from self._study(easel, start)
        for _ in range(ROUNDS if len(easel.turns) <= MOST_SETTINGS else 0):
            paintings = yield from easel.paintings(grid, goal.wanted)
            for strokes in paintings:
                yield (base := easel.route(start, strokes))
            for setting, way in easel.ways(paintings[-1][-1][0]):
                for action in self._actions(setting):
                    if action not in easel.turns[setting]:
                        yield (*base, *way, action)

    def _set_up(self, canvas: Mask) -> Easel:
        easel = self._easel = self._easels.setdefault(canvas.tobytes(), Easel(canvas))
        for transition in self._transitions[easel.heard :]:
            easel.learn(transition)
        return easel

    def _study(self, easel: Easel, start: bytes) -> Iterator[Route]:
        """Try every action in every setting."""
        for setting, way in easel.ways(start):
            if len(easel.turns) > MOST_SETTINGS or not easel.holds:
                return
            for action in self._actions(setting):
                if (setting, action) not in easel.tried:
                    yield (*way, action)

    def _actions(self, setting: bytes) -> list[Action]:
        """The keys, and one click on each thing on which a click has had an effect."""
        things = find_objects(_picture(setting))
        clicks = {things.labels[a.y, a.x]: a for a in reversed(self._useful) if a.id == CLICK}
        return [*self._keys, *clicks.values()]


def _picture(setting: bytes) -> Grid:
    return np.frombuffer(setting, np.int8).reshape(SIZE, SIZE)
