"""One level of a local game, stepped without the toolkit and rewound in place."""

import functools
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum
from itertools import chain
from typing import Any

import numpy as np
from arcengine import ActionInput, ARCBaseGame, GameState, Level
from arcengine.base_game import MAX_FRAME_PER_ACTION

from planner.actions import CLICK, RESET, SIZE, UNDO, Action, Grid, Observation, Route, Status
from planner.errors import PlannerError, one_line
from planner.worlds.catalog.source import Game, instantiate
from planner.worlds.protocol import Hint
from planner.worlds.simulator.fast.engine import fast_names
from planner.worlds.simulator.recall import Method, Recall, Weights
from planner.worlds.simulator.snapshots import Heap, Snapshot
from planner.worlds.simulator.traits import (
    classes_of,
    drawing_has_effects,
    module_of,
    uses_global_random,
)
from planner.worlds.toolkit import GAME_ACTIONS, environment

GAME_OVER, WIN = GameState.GAME_OVER, GameState.WIN
UNDRAWN: Grid = np.empty((0, 0), np.int8)
"""Stands for a frame that nobody has asked for yet."""
TRIALS = 3

type Frame = np.ndarray
"""As the game gave it: of any type, and perhaps to be overwritten."""


class Tier(Enum):
    """How many shortcuts are taken, most first."""

    FAST = "the fast engine"
    EVERY_FRAME = "the fast engine with every frame drawn"
    PLAIN = "snapshots of the plain engine"
    REPLAY = "replay"


class SimulatorStage:
    """A `Stage`: the level that follows `routes`, on a game instance of its own.

    `names` is as for `instantiate`.
    """

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        routes: Sequence[Route] = (),
        tier: Tier = Tier.FAST,
        names: Mapping[str, Any] | None = None,
        memoise: bool = True,
    ) -> None:
        self.tier = tier
        self.steps = 0
        self._fast = tier in (Tier.FAST, Tier.EVERY_FRAME)
        self._shares_random = uses_global_random(game)
        names = {**(fast_names() if self._fast else {}), **(names or {})}
        self._build = functools.partial(instantiate, game, seed, names=names)
        self._source, self._routes = game, tuple(routes)
        self._picture: Method = _picture
        self._pending: Snapshot | None = None
        self._enter()
        results: list[object] = []
        self._heap = None if tier is Tier.REPLAY else self._track(results)
        self._first = self._heap.start if self._heap else None
        self._at = self._first  # Where the game is known to stand.
        if self._heap and tier is Tier.FAST and memoise:
            self._memoise(Recall(self.game, self._heap, results))

    @property
    def game(self) -> ARCBaseGame:
        self.settle()
        return self._game

    def step(self, action: Action, draw: bool = True) -> Observation:
        """Without `draw`, the grid may be `UNDRAWN`. Pass the result to `drawn` to see it."""
        self.steps += 1
        game = self.game
        self._at = None
        try:
            frame, frames = self._perform(action, stop_at_clear=True)
            grid = UNDRAWN if frame is None and not draw else self._grid(frame)
        except (Exception, SystemExit):
            return self._raised()
        available = tuple(game._available_actions)
        if game._state is GAME_OVER:  # Even together with a clear: nothing but RESET follows.
            return Observation(grid, Status.DEAD, self.start.levels, available, frames)
        status = Status.WON if game._state is WIN else Status.PLAYING
        return Observation(grid, status, game._score, available, frames)

    def drawn(self, seen: Observation) -> Observation:
        """`seen` with its grid. The game must stand where the step that gave `seen` left it."""
        if seen.grid is not UNDRAWN:
            return seen
        self.settle()
        self._at = None
        try:
            return Observation(self._grid(None), *seen[1:])
        except (Exception, SystemExit):
            return self._raised()

    def touch(self) -> None:
        """Say that game code has run outside a step, and may have changed the game."""
        self._at = None

    def restart(self) -> None:
        if self._heap is None:
            self._enter()
        else:
            self.load(self._first)

    def save(self) -> Snapshot | None:
        if self._pending is not None:
            return self._pending
        if self._at is None and self._heap is not None:
            self._at = self._heap.save()
        return self._at

    def load(self, snapshot: object) -> None:
        assert self._heap is not None and isinstance(snapshot, Snapshot)
        if self._at is not snapshot or self._shares_random:  # Others draw from it between steps.
            self._heap.load(snapshot)
        self._at, self._pending = snapshot, None

    def load_later(self, snapshot: Snapshot | None) -> None:
        """Load when the game is next needed, which it is not if another load comes first."""
        self._at, self._pending = None, snapshot

    def settle(self) -> None:
        """Carry out `load_later`, for those who hold the game's objects and mean to read them."""
        if self._pending is not None:
            self.load(self._pending)

    def hint(self) -> Hint | None:
        return None

    def _enter(self) -> None:
        """Build the game and play the routes."""
        game = self._game = self._build()
        self._every_frame = self.tier is Tier.EVERY_FRAME or drawing_has_effects(game)
        try:
            for action in chain([RESET], *self._routes):
                frame, frames = self._perform(action, stop_at_clear=False)
            grid = self._grid(frame)
        except (Exception, SystemExit) as error:
            where = f"level {len(self._routes) + 1}"
            raise PlannerError(
                f"{self._source.source} does not start {where}: {one_line(error)}"
            ) from error
        self.steps += sum(map(len, self._routes))
        status = {GAME_OVER: Status.DEAD, WIN: Status.WON}.get(game._state, Status.PLAYING)
        self.start = Observation(grid, status, game._score, tuple(game._available_actions), frames)

    def _perform(self, action: Action, stop_at_clear: bool) -> tuple[Frame | None, int]:
        """The engine's `perform_action`: the last frame if it had to be drawn, and the count."""
        game = self._game
        if not action.id:
            with environment("ONLY_RESET_LEVELS", "false"):
                return self._delegate(action)
        if game._state is GAME_OVER or game._state is WIN:
            raise ValueError("a finished game hears only RESET")
        if not self._fast:
            return self._delegate(action)
        frame = None
        game._full_reset = False
        game._set_action(_action_input(action))
        for frames in range(1, MAX_FRAME_PER_ACTION + 2):
            if game._next_level:
                game._really_set_next_level()
            else:
                game.step()
            if self._every_frame:
                frame = _render(game)
            if stop_at_clear if game._next_level else game._action_complete:
                return frame, frames
        raise ValueError("Action took too many frames")

    def _delegate(self, action: Action) -> tuple[Frame, int]:
        frames = self.game.perform_action(_action_input(action), raw=True).frame
        return np.asarray(frames[-1]), len(frames)

    def _raised(self) -> Observation:
        return self.start._replace(status=Status.RAISED, frames=0)

    def _grid(self, frame: Frame | None) -> Grid:
        if frame is None and self._picture is not _picture:
            frame = np.frombuffer(self._picture(self._game), np.int8).reshape(self.start.grid.shape)
        return np.array(_render(self._game) if frame is None else frame, dtype=np.int8, order="C")

    def _memoise(self, recall: Recall) -> None:
        """Try a few actions, to learn which of the game's methods are worth it."""
        weights, steps = Weights(), self.steps
        for number in [n for n in self.start.available if n not in (RESET.id, UNDO.id)][-TRIALS:]:
            with weights.watching(), suppress(Exception):
                if self.step(Action(number, SIZE // 2, SIZE // 2), draw=False).grid is UNDRAWN:
                    _picture(self.game)
            self.restart()
        for cls in classes_of(self.game):
            for name, method in list(vars(cls).items()):
                if name != "step" and name[:2] != "__" and weights.is_worth_memoising(method):
                    setattr(cls, name, recall.memoised(method))
        if weights.is_worth_memoising(_picture):
            self._picture = recall.memoised(_picture)
        self.touch()
        self.steps, self._first = steps, self.save()

    def _track(self, results: list[object]) -> Heap:
        game = self.game
        module = module_of(game)
        roots: list[object] = [game, module, results]
        if self._shares_random:
            roots += [random.random, np.random.get_bit_generator()]
        skipped: list[object] = [module["__builtins__"]]
        if self.tier is not Tier.PLAIN:
            listed = [item for item in module.values() if isinstance(item, list)]
            levels = chain(game._levels, game._clean_levels, module.values(), *listed)
            skipped += [x for x in levels if isinstance(x, Level) and x is not game.current_level]
        return Heap(roots, module["__name__"], skipped)


def _render(game: ARCBaseGame) -> Frame:
    return game._camera.render(game._levels[game._current_level_index].get_sprites())


def _picture(game: ARCBaseGame) -> bytes:
    """The frame, in a form that no snapshot need keep."""
    return np.asarray(_render(game), np.int8).tobytes()


@functools.cache
def _action_input(action: Action) -> ActionInput:
    data = {"x": int(action.x), "y": int(action.y)} if action.id == CLICK else {}
    return ActionInput(id=GAME_ACTIONS[action.id], data=data)
