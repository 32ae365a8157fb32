"""What the arrow keys move and what stops it, learned well enough to predict a walk."""

from collections import Counter

import numpy as np

from planner.actions import SIZE, Action, Grid
from planner.live.bodies import Body, find_again, find_moved
from planner.live.scene import Scene

ARROWS = {1: (0, -1), 2: (0, 1), 3: (1, -1), 4: (1, 1)}
"""The axis and direction that each key has by convention. A body's gains may turn it round."""
MOST_BODIES = 3
OWN = 17
"""The colour given to the cells under a body, which it is free to cross."""
RARE = 100

type Offset = tuple[int, int]
type Pose = tuple[Offset, ...]
"""Where each body is, from where it stands now."""


class Steering:
    def __init__(self) -> None:
        self.bodies: list[Body] = []
        self._free = 1 << OWN
        """Colours that have been walked over, one bit each."""
        self._walls: set[int] = set()
        """Sets of colours, of which at least one stopped a body."""
        self._gains: dict[tuple[int, int], dict[int, int]] = {}
        self._unruly: Counter[int] = Counter()
        self.begin_level()

    def begin_level(self) -> None:
        self.bodies = []
        self._refused: set[tuple[object, ...]] = set()
        self._deadly: set[tuple[object, ...]] = set()
        self._gains.clear()
        self._unruly.clear()
        self.visited: set[tuple[int, float, float]] = set()

    def look(self, scene: Scene) -> None:
        """Take `scene` as the present."""
        self.scene = scene
        self.bodies = [body for body in self.bodies if body.shows_in(scene.grid)]
        self.floor: Grid = scene.grid.copy()
        for body in self.bodies:
            self.floor[body.ys, body.xs] = OWN
        self.middles = [body.middle for body in self.bodies]
        self._steps: dict[tuple[int, Offset, int], Offset] = {}
        self._stock = int(scene.counts[6:16][scene.counts[6:16] < RARE].sum()) // 4
        if self.bodies:
            self.visited.add((self.bodies[0].colour, *self.middles[0]))

    def scenery_changed(self) -> None:
        """A door may have opened, so only common colours are still believed to be walls."""
        common = sum(1 << c for c, cells in enumerate(self.scene.counts) if cells >= RARE) | 1 << 16
        self._walls = {wall for wall in self._walls if not wall & ~common & ~self._free}
        self._refused.clear()

    def predict(self, pose: Pose, key: int) -> Pose:
        if pose and (self._refused or self._deadly):
            spot = self._spot(pose, key)
            if self._line(pose, key) in self._refused or (*spot, self._stock) in self._deadly:
                return pose
        return tuple([self._step(i, at, key) for i, at in enumerate(pose)])

    def settings(self) -> dict[int, tuple[int, int]]:
        """For each key, what lies in its way and where it would be pressed."""
        if not self.bodies:
            return {}
        body, place = self.bodies[0], hash(self.middles[0])
        ahead = {key: self._ahead(body, (0, 0), key) for key in ARROWS}
        around = ahead[1] | ahead[2] | ahead[3] | ahead[4]
        return {key: (ahead.get(key, around), place) for key in (*ARROWS, 5)}

    def pressed(self, key: int, after: Scene) -> bool:
        """Learn from an arrow key. True if all went as predicted."""
        axis = ARROWS[key][0]
        here = ((0, 0),) * len(self.bodies)
        expected = self.predict(here, key)
        found = find_moved(self.scene, after, axis) if after.key != self.scene.key else []
        found = [(body, step) for body, step in found if self._unruly[body.colour] < 2]
        still, as_predicted = list(self.bodies), bool(self.bodies)
        moved: list[tuple[int, Body]] = []
        blamed = False
        for body, step in found[:MOST_BODIES]:
            old = self._earlier(body, axis, step, still)
            as_predicted &= old is not None and expected[self.bodies.index(old)][axis] == step
            if old is not None:
                still.remove(old)
            self._learn_step(body, old, len(moved), key, step)
            moved.append((self.bodies.index(old) if old else MOST_BODIES, body))
        for body in still:
            index = self.bodies.index(body)
            foreseen = expected[index] == (0, 0) and body.shows_in(after.grid)
            as_predicted &= foreseen
            stopped = not foreseen and self._blame(body, key)
            blamed |= stopped
            if foreseen or stopped or not found:
                moved.append((index, body))
        if not found and not as_predicted and self.bodies and not blamed:
            self._refused.add(self._line(here, key))
        self.bodies = [body for _, body in sorted(moved, key=lambda pair: pair[0])][:MOST_BODIES]
        if not found and not all(body.shows_in(after.grid) for body in self.bodies):
            self.bodies = find_again(self.bodies, after.grid)
        self.look(after)
        return as_predicted

    def died(self, action: Action) -> None:
        if self.bodies and action.id in ARROWS:
            self._deadly.add((*self._spot(((0, 0),) * len(self.bodies), action.id), self._stock))

    def _learn_step(self, body: Body, old: Body | None, rank: int, key: int, step: int) -> None:
        """Note its stride and what it crossed. One that changes direction is not being steered."""
        axis, sign = ARROWS[key]
        if old is None:
            body.gains = self._gains.setdefault((body.colour, rank), {})
        else:
            body.gains = old.gains
            self._unruly[body.colour] += old.gains.get(axis, step * sign) * step * sign < 0
        body.gains[axis] = step * sign
        back = (-step, 0) if axis == 0 else (0, -step)
        self._free |= body.swept(self.floor, back, axis, step)

    def _earlier(self, body: Body, axis: int, step: int, known: list[Body]) -> Body | None:
        """The known body that `body` was before its step."""
        middle = np.array(body.middle)
        middle[axis] -= step
        for old in known:
            reach = 2 + len(old.ys) ** 0.5
            if old.colour in body.colours and np.abs(middle - old.middle).sum() <= reach:
                return old
        return None

    def _blame(self, body: Body, key: int) -> bool:
        suspects = self._ahead(body, (0, 0), key) & ~self._free
        new = bool(suspects) and suspects not in self._walls
        self._walls.add(suspects)
        return new

    def _line(self, pose: Pose, key: int) -> tuple[object, ...]:
        """An unseen barrier is taken to run right across the screen."""
        axis = ARROWS[key][0]
        return key, self.middles[0][axis] + pose[0][axis]

    def _spot(self, pose: Pose, key: int) -> tuple[object, ...]:
        places = [(y + dy, x + dx) for (y, x), (dy, dx) in zip(self.middles, pose, strict=True)]
        return key, *places

    def _stride(self, body: Body, key: int) -> int:
        axis, sign = ARROWS[key]
        return sign * body.gains.get(axis, abs(body.gains.get(1 - axis, 1)))

    def _ahead(self, body: Body, at: Offset, key: int) -> int:
        return body.swept(self.floor, at, ARROWS[key][0], self._stride(body, key))

    def _step(self, index: int, at: Offset, key: int) -> Offset:
        if (known := self._steps.get((index, at, key))) is not None:
            return known
        body, (y, x) = self.bodies[index], self.middles[index]
        stride = self._stride(body, key)
        to = (at[0] + stride, at[1]) if ARROWS[key][0] == 0 else (at[0], at[1] + stride)
        unknown = self._ahead(body, at, key) & ~self._free
        walls = (wall & ~self._free for wall in self._walls)
        if not (0 <= y + to[0] < SIZE and 0 <= x + to[1] < SIZE) or (
            unknown and any(wall and wall & unknown == wall for wall in walls)
        ):
            to = at
        self._steps[index, at, key] = to
        return to
