"""Walks the steered bodies to the likeliest goal by the shortest predicted way."""

from collections import defaultdict, deque

import numpy as np

from planner.actions import Action
from planner.live.bodies import Body, find_again
from planner.live.scene import Scene
from planner.live.sights import FIT, Name, Sight, find_sights
from planner.live.steering import ARROWS, OWN, Pose, Steering

MOST_POSES = 1500
LEAST_MERIT = 0.12
FORGIVE_EVERY = 400
"""Actions after which the failed walks to each sight count half."""


class Walker:
    def __init__(self, random: np.random.Generator) -> None:
        self.steering = Steering()
        self._random = random
        self._lucky: set[int] = set()
        self._done: set[Name] = set()
        """Sights reached since the scenery last changed."""
        self._probed: list[int] = []
        self._idle = False
        self.pokes = 0
        """How many actions other than arrows are worth trying before the next walk."""

    def begin_level(self, scene: Scene) -> None:
        self.steering.begin_level()
        self._tries: defaultdict[Name, float] = defaultdict(float)
        self._plans, self._steps = 0.0, 0
        self._first_bodies: list[Body] = []
        self.jumped(scene)

    def jumped(self, scene: Scene) -> None:
        self.steering.bodies = find_again(self._first_bodies, scene.grid)
        self.steering.look(scene)
        self._route: deque[int] = deque()
        self._goal: Sight | None = None
        self._arrives = False
        self._news()

    def moved(self, action: Action, scene: Scene) -> None:
        steering = self.steering
        changed = steering.scene.grid != scene.grid
        self._steps += 1
        if self._steps % FORGIVE_EVERY == 0:
            self._tries.update({name: n // 2 for name, n in self._tries.items()})
        if action.id in ARROWS:
            self._pressed(action.id, scene, changed)
            return
        if any(_near(changed, body.ys, body.xs) for body in steering.bodies):
            steering.bodies = []  # The keys may now move something else.
        steering.look(scene)
        if changed.any():
            self._news()

    def won(self, action: Action) -> None:
        if self._goal and len(self._route) <= 2 and action.id in ARROWS:
            self._lucky.add(self._goal.colour)

    def died(self, action: Action, out_of_steps: bool) -> None:
        if not out_of_steps:
            self.steering.died(action)
        if self._goal and self._route:
            self._tries[self._goal.name] += 0.2

    def choose(self) -> Action | None:
        keys = [key for key in self.steering.scene.available if key in ARROWS]
        if self._idle or self.pokes or not keys:
            return None
        if not self._route:
            if self._plans > 16 + self._steps / 40:
                return None
            if not self.steering.bodies:
                return self._probe(keys)
            if len(self.steering.bodies) > 1:  # They may answer the other axis each its own way.
                known = self.steering.bodies[1].gains
                fresh = [k for k in keys if ARROWS[k][0] not in known and k not in self._probed]
                if fresh:
                    return self._probe(fresh)
            self._plans += 1
            self._plan(keys)
        if not self._route:
            self._idle, self.pokes = True, 8
        return Action(self._route[0]) if self._route else None

    def _pressed(self, key: int, scene: Scene, changed: np.ndarray) -> None:
        steering = self.steering
        floor, had_bodies = steering.floor, bool(steering.bodies)
        as_predicted = steering.pressed(key, scene)
        self._first_bodies = self._first_bodies or steering.bodies
        if had_bodies and not steering.bodies:
            self._probed = []
        # A model that predicts well earns more plans, early in a level.
        self._plans -= 0.2 * as_predicted * bool(self._route) * (self._steps < 300)
        if self._route and self._goal:
            self._advance(self._goal, as_predicted)
        elif steering.bodies and not had_bodies:
            self._idle = False
        if had_bodies and np.count_nonzero(changed & (floor != OWN) & (steering.floor != OWN)) > 2:
            steering.scenery_changed()
            self._done = {self._goal.name} if self._goal and not self._route else set()

    def _advance(self, goal: Sight, as_predicted: bool) -> None:
        self._route.popleft()
        if not as_predicted:
            self._tries[goal.name] += 0.05 if self._route else 0.3
            self._route.clear()
        elif not self._route:
            self._done.add(goal.name)
            self._tries[goal.name] += 1
            self.pokes = 8 if self._arrives and goal.appeal >= FIT else 1

    def _news(self) -> None:
        """Something other than a walk has changed the scene."""
        self.steering.scenery_changed()
        self._route.clear()
        self._done = set()
        self._idle, self.pokes = False, 0
        self._probed = []

    def _probe(self, keys: list[int]) -> Action | None:
        """Press each key once at most, to see what moves."""
        left = [key for key in keys if key not in self._probed]
        if not left:
            self._idle = True
            return None
        self._plans += 0.5
        self._goal = None
        self._probed.append(left[self._random.integers(len(left))])
        return Action(self._probed[-1])

    def _plan(self, keys: list[int]) -> None:
        steering = self.steering
        trail = self._reachable(keys)
        poses = list(trail)
        offsets = np.array(poses)
        lengths = np.array([trail[pose][0] for pose in poses])
        best, self._goal = 0.0, None
        for sight, gaps in self._gaps(offsets):
            nearest = int(np.maximum(gaps, sight.reach).argmin())
            arrives = gaps[nearest] <= sight.reach
            if sight.name in self._done or not nearest:
                continue
            merit = sight.appeal / (1 + self._tries[sight.name]) ** 2
            if not arrives:
                (y, x), (dy, dx) = steering.middles[0], poses[nearest][0]
                been = (steering.bodies[0].colour, y + dy, x + dx) in steering.visited
                merit = 0 if been else 0.25 * sight.appeal / (1 + self._tries[sight.name])
            if merit >= LEAST_MERIT and merit / (lengths[nearest] + 15) > best:
                best = merit / (lengths[nearest] + 15)
                self._goal, self._arrives, end = sight, bool(arrives), poses[nearest]
        while self._goal and trail[end][0]:
            _, end, key = trail[end]
            self._route.appendleft(key)

    def _gaps(self, offsets: np.ndarray) -> list[tuple[Sight, np.ndarray]]:
        """Each sight with its distance from every pose."""
        steering = self.steering
        gaps = []
        for sight in find_sights(steering, self._lucky):
            away = np.abs(offsets[:, sight.body] - sight.offset)
            aside = np.maximum(away.min(axis=1) - sight.reach, 0)
            gaps.append((sight, away.max(axis=1) + aside / 2))
        bodies = steering.bodies
        if len(bodies) > 1 and bodies[0].colour == bodies[1].colour:
            places = offsets[:, :2] + steering.middles[:2]
            between = np.abs(places[:, 0] - places[:, 1]).sum(axis=1)
            gaps.append((Sight(("meet",), 0, (0, 0), 0, FIT), between))
        return gaps

    def _reachable(self, keys: list[int]) -> dict[Pose, tuple[int, Pose, int]]:
        """Breadth first: for each pose, its distance, the pose before and the key between."""
        start = ((0, 0),) * len(self.steering.bodies)
        trail = {start: (0, start, 0)}
        queue = deque([start])
        while queue and len(trail) < MOST_POSES:
            pose = queue.popleft()
            for key in keys:
                if (following := self.steering.predict(pose, key)) not in trail:
                    trail[following] = trail[pose][0] + 1, pose, key
                    queue.append(following)
        return trail


def _near(changed: np.ndarray, ys: np.ndarray, xs: np.ndarray) -> bool:
    return bool(changed[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1].any())
