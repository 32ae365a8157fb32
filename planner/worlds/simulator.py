"""One level of a local game, stepped without the toolkit and rewound in place."""

import functools
import random
import re
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import chain
from types import CodeType
from typing import Any

import numpy as np
from arcengine import ActionInput, ARCBaseGame, GameState, Level
from arcengine.base_game import MAX_FRAME_PER_ACTION

from planner.actions import CLICK, RESET, Action, Observation, Route, Status
from planner.errors import PlannerError, one_line
from planner.worlds.fast.engine import fast_names
from planner.worlds.protocol import Hint
from planner.worlds.snapshots import Heap, Snapshot
from planner.worlds.source import Game, instantiate
from planner.worlds.toolkit import GAME_ACTIONS, environment

GAME_OVER, WIN = GameState.GAME_OVER, GameState.WIN
GLOBAL_RANDOM = re.compile(
    rb"\brandom\.(?!default_rng)[a-z]\w*\(|\bfrom (numpy\.)?random import|\bimport random as"
)


class Tier(Enum):
    """How many shortcuts are taken, most first."""

    FAST = "the fast engine"
    EVERY_FRAME = "the fast engine with every frame drawn"
    PLAIN = "snapshots of the plain engine"
    REPLAY = "replay"


class Simulator:
    """A `Stage`: the level that follows `routes`, on a game instance of its own.

    `code` and `names` are as for `instantiate`.
    """

    game: ARCBaseGame

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        routes: Sequence[Route] = (),
        tier: Tier = Tier.FAST,
        code: CodeType | None = None,
        names: Mapping[str, Any] | None = None,
    ) -> None:
        self.tier = tier
        self.steps = 0
        fast = tier in (Tier.FAST, Tier.EVERY_FRAME)
        names = {**(fast_names() if fast else {}), **(names or {})}
        self._build = functools.partial(instantiate, game, seed, code, names)
        self._source, self._routes = game, tuple(routes)
        self._every_frame = tier is not Tier.FAST
        self._enter()
        self._heap = None if tier is Tier.REPLAY else self._track()
        self._at = self._heap.start if self._heap else None  # Where the game is known to stand.

    def step(self, action: Action) -> Observation:
        self.steps += 1
        self._at = None
        game = self.game
        try:
            frame, frames = self._perform(action, stop_at_clear=True)
            grid = np.array(frame, dtype=np.int8, order="C")
        except (Exception, SystemExit):
            return self.start._replace(status=Status.RAISED, frames=0)
        available = tuple(game._available_actions)
        if game._state is GAME_OVER:  # Even together with a clear: nothing but RESET follows.
            return Observation(grid, Status.DEAD, self.start.levels, available, frames)
        status = Status.WON if game._state is WIN else Status.PLAYING
        return Observation(grid, status, game._score, available, frames)

    def restart(self) -> None:
        if self._heap is None:
            self._enter()
        else:
            self.load(self._heap.start)

    def save(self) -> object | None:
        if self._at is None and self._heap is not None:
            self._at = self._heap.save()
        return self._at

    def load(self, snapshot: object) -> None:
        assert self._heap is not None and isinstance(snapshot, Snapshot)
        if self._at is None:
            self._heap.load(snapshot)
        elif self._at is not snapshot:
            self._heap.switch(snapshot)
        self._at = snapshot

    def hint(self) -> Hint | None:
        return None

    def _enter(self) -> None:
        """Build the game and play the routes."""
        game = self.game = self._build()
        try:
            for action in chain([RESET], *self._routes):
                frame, frames = self._perform(action, stop_at_clear=False)
            grid = np.array(frame, dtype=np.int8, order="C")
        except (Exception, SystemExit) as error:
            where = f"level {len(self._routes) + 1}"
            raise PlannerError(
                f"{self._source.source} does not start {where}: {one_line(error)}"
            ) from error
        self.steps += sum(map(len, self._routes))
        status = {GAME_OVER: Status.DEAD, WIN: Status.WON}.get(game._state, Status.PLAYING)
        self.start = Observation(grid, status, game._score, tuple(game._available_actions), frames)

    def _perform(self, action: Action, stop_at_clear: bool) -> tuple[np.ndarray, int]:
        """The engine's `perform_action`, giving the last frame and the number of frames."""
        game = self.game
        game._full_reset = False
        if not action.id:
            with environment("ONLY_RESET_LEVELS", "false"):
                game.handle_reset()
        elif game._state is GAME_OVER or game._state is WIN:
            return self._render(), 0
        game._set_action(_action_input(action))
        for frames in range(1, MAX_FRAME_PER_ACTION + 2):
            if game._next_level:
                game._really_set_next_level()
            else:
                game.step()
            if self._every_frame:
                frame = self._render()
            if stop_at_clear if game._next_level else game._action_complete:
                return frame if self._every_frame else self._render(), frames
        raise ValueError("Action took too many frames")

    def _render(self) -> np.ndarray:
        game = self.game
        return game._camera.render(game._levels[game._current_level_index].get_sprites())

    def _track(self) -> Heap:
        game = self.game
        module = _module_of(game)
        roots: list[object] = [game, module]
        if uses_global_random(self._source):
            roots += [random.random, np.random.get_bit_generator()]
        skipped: list[object] = [module["__builtins__"]]
        if self.tier is not Tier.PLAIN:
            listed = [item for item in module.values() if isinstance(item, list)]
            levels = chain(game._levels, game._clean_levels, module.values(), *listed)
            skipped += [x for x in levels if isinstance(x, Level) and x is not game.current_level]
        return Heap(roots, module["__name__"], skipped)


def uses_global_random(game: Game) -> bool:
    return GLOBAL_RANDOM.search(game.read()) is not None


def _module_of(game: ARCBaseGame) -> dict[str, Any]:
    """The globals of the game's source, which is in no `sys.modules`."""
    methods = (item for cls in type(game).__mro__ for item in vars(cls).values())
    found: dict[str, Any] = next(
        method.__globals__
        for method in methods
        if getattr(method, "__globals__", {}).get("__name__") == type(game).__module__
    )
    return found


@functools.cache
def _action_input(action: Action) -> ActionInput:
    data = {"x": int(action.x), "y": int(action.y)} if action.id == CLICK else {}
    return ActionInput(id=GAME_ACTIONS[action.id], data=data)
