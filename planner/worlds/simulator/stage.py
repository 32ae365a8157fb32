"""One level of a local game, run by CPython without the toolkit and rewound in place."""

import functools
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from enum import Enum
from itertools import chain
from typing import Any

import numpy as np
from arcengine import ARCBaseGame, Level

from planner.actions import RESET, Action, Grid, Observation, Route, Status
from planner.compiler import stepping
from planner.errors import PlannerError, one_line
from planner.worlds.catalog.source import Game, instantiate
from planner.worlds.generators import OwnGenerators
from planner.worlds.native import STATUSES
from planner.worlds.protocol import Insight
from planner.worlds.simulator.snapshots import Heap, Snapshot
from planner.worlds.simulator.traits import drawing_has_effects, module_of, uses_global_random
from planner.worlds.toolkit import environment

UNDRAWN: Grid = np.empty((0, 0), np.int8)
"""Stands for a frame that nobody has asked for yet."""


class Tier(Enum):
    """How many shortcuts are taken, most first."""

    FAST = "only the last frame of each action"
    EVERY_FRAME = "every frame"
    PLAIN = "snapshots of the whole game, and the engine's own loop"
    REPLAY = "replay"


class SimulatorStage:
    """A `Stage`: the level that follows `routes`, on a game instance of its own.

    `names` is as for `instantiate`.
    """

    native = None

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        routes: Sequence[Route] = (),
        tier: Tier = Tier.FAST,
        names: Mapping[str, Any] | None = None,
    ) -> None:
        self.tier, self.steps = tier, 0
        self.insight: Insight | None = None
        self._generators = OwnGenerators() if uses_global_random(game) else None
        self._playing = self._generators or nullcontext()
        self._build = functools.partial(instantiate, game, seed, names=names)
        self._source, self._routes = game, tuple(routes)
        self._enter()
        self._heap = None if tier is Tier.REPLAY else self._track()
        self._at = self._heap.start if self._heap else None  # Where the game is known to stand.

    def step(self, action: Action, draw: bool = True) -> Observation:
        """Without `draw`, the grid may be `UNDRAWN`. Pass the result to `drawn` to see it."""
        self.steps += 1
        self._at = None
        try:
            with self._playing:
                frame, frames = self._perform(action)
                grid = UNDRAWN if frame is None and not draw else self._grid(frame)
        except (Exception, SystemExit):
            return self._raised()
        seen = self._observe(grid, frames)
        # Even together with a clear, nothing but RESET follows a loss.
        return seen._replace(levels=self.start.levels) if seen.status is Status.DEAD else seen

    def drawn(self, seen: Observation) -> Observation:
        """`seen` with its grid. The game must stand where the step that gave `seen` left it."""
        if seen.grid is not UNDRAWN:
            return seen
        self._at = None
        try:
            with self._playing:
                return seen._replace(grid=self._grid(None))
        except (Exception, SystemExit):
            return self._raised()

    def finish(self) -> bool:
        """Plays the rest of an action that has stopped at a clear. False if the game raises."""
        self._at = None
        try:
            with self._playing:
                stepping.finish(self.game)
        except (Exception, SystemExit):
            return False
        return True

    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls a function that looks into the game, and takes back whatever it changed."""
        here, self._at = self.save(), None
        try:
            with self._playing:
                return function(*arguments)
        finally:
            self.load(here)

    def rehearse(self, game: ARCBaseGame, action: Action) -> tuple[int, bool]:
        """Plays an action but for its last frame. Gives the count of frames, and if it clears."""
        here, seen = self.save(), self.step(action, draw=False)
        self.steps -= 1
        self.load(here)
        self._at = None
        with self._playing:
            stepping.begin(game, *action)
            for _ in range(seen.frames - 1):
                stepping.advance(game, self._every_frame)
        return seen.frames, seen.levels > self.start.levels

    def restart(self) -> None:
        if self._heap is None:
            self._enter()
            self.steps += sum(map(len, self._routes))
        else:
            self.load(self._heap.start)

    def save(self) -> Snapshot | None:
        if self._at is None and self._heap is not None:
            return self._heap.save()
        return self._at

    def load(self, snapshot: object) -> None:
        assert self._heap is not None and isinstance(snapshot, Snapshot)
        if self._at is not snapshot:
            self._heap.load(snapshot)
        self._at = snapshot

    def _enter(self) -> None:
        """Build the game and play the routes."""
        if self._generators:
            self._generators.reseed()
        with self._playing:
            self.game = self._build()
            self._play_routes()

    def _play_routes(self) -> None:
        self._every_frame = self.tier is not Tier.FAST or drawing_has_effects(self.game)
        try:
            for action in chain([RESET], *self._routes):
                frame, frames = self._perform_in_full(action)
            self.start = self._observe(self._grid(frame), frames)
        except (Exception, SystemExit) as error:
            where = f"level {len(self._routes) + 1}"
            raise PlannerError(
                f"{self._source.source} does not start {where}: {one_line(error)}"
            ) from error

    def _perform(self, action: Action) -> tuple[Any, int]:
        if action.id and self.tier in (Tier.FAST, Tier.EVERY_FRAME):
            return stepping.perform(self.game, *action, self._every_frame)
        return self._perform_in_full(action)

    def _perform_in_full(self, action: Action) -> tuple[Any, int]:
        with environment("ONLY_RESET_LEVELS", "false"):
            return stepping.perform_in_full(self.game, *action)

    def _observe(self, grid: Grid, frames: int) -> Observation:
        status, levels, available = stepping.report(self.game)
        return Observation(grid, STATUSES[status], levels, tuple(available), frames)

    def _raised(self) -> Observation:
        return self.start._replace(status=Status.RAISED, frames=0)

    def _grid(self, frame: Any) -> Grid:
        """The game's own array may be of any type, and may be overwritten later."""
        return np.array(stepping.draw(self.game) if frame is None else frame, np.int8, order="C")

    def _track(self) -> Heap:
        game = self.game
        module = module_of(game)
        roots: list[object] = [game, module, self._generators and self._generators.state]
        skipped: list[object] = [module["__builtins__"]]
        if self.tier is not Tier.PLAIN:
            listed = [item for item in module.values() if isinstance(item, list)]
            levels = chain(game._levels, game._clean_levels, module.values(), *listed)
            skipped += [x for x in levels if isinstance(x, Level) and x is not game.current_level]
        return Heap(roots, module["__name__"], skipped)
