"""Any local game as a Gymnasium environment, alone or several at once."""

import ctypes
import functools
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from planner.actions import CLICK, RESET, SIZE, Action, Grid
from planner.errors import PlannerError
from planner.learning.playthrough import (
    ACTION_COUNT,
    FIRST_CLICK,
    NOT_STEPPED,
    PLAYING,
    Bookmark,
    Lane,
    Playthrough,
    lane_stepper,
    numbered_action,
    open_plays,
)
from planner.learning.playthrough import action_number as action_number
from planner.results.exports.palette import picture
from planner.runs.simulator import entered_at
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.native import unpack_offer
from planner.worlds.simulator.world import SnapshotWorld

BAD_ACTION = f"an action is a whole number from 0 to {ACTION_COUNT - 1}"
RENDER_SCALE = 4

type Mask = NDArray[np.int8]
type Info = dict[str, Any]


class GameEnv(gymnasium.Env[NDArray[np.uint8], np.int64]):
    """An episode begins at `level`, and ends with a win or a loss. A cleared level is worth 1."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": 10}  # type: ignore[misc]

    def __init__(
        self,
        game: Game | str,
        *,
        games_dir: Path | str | None = None,
        game_seed: int = 0,
        level: int = 1,
        render_mode: str | None = None,
    ) -> None:
        world = _open_world(game, games_dir, game_seed, level)
        self.observation_space, self.action_space = _spaces()
        self.render_mode, self._source = render_mode, (world.game, game_seed)
        self._play = _alone(world)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """The game has its own seed, so every episode begins alike."""
        super().reset(seed=seed)
        self._play.restart()
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        number = action_number(action) if isinstance(action, Action) else action
        if np.asarray(number).dtype.kind not in "iu" or not 0 <= number < ACTION_COUNT:
            raise PlannerError(BAD_ACTION)
        lane, before = self._play.lane, self._play.lane.levels
        self._play.step(numbered_action(int(number)))
        frame, info = self._observe()
        return frame, float(lane.levels - before), lane.status != PLAYING, False, info

    def action_masks(self) -> Mask:
        """1 for each action that is on offer."""
        return _mask(self._play.lane.offer).copy()

    def save(self) -> Bookmark:
        """It can be pickled, and restored in any environment of the same game."""
        return self._play.save()

    def restore(self, saved: Bookmark) -> tuple[Any, Info]:
        self._play.restore(saved)
        return self._observe()

    def render(self) -> Any:
        shown = picture(self._play.grid, RENDER_SCALE).convert("RGB") if self.render_mode else None
        return shown and np.array(shown)

    def __getstate__(self) -> Info:
        return vars(self) | {"_play": self._play.save()}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._play = _alone(SnapshotWorld(*self._source))
        self._play.restore(state["_play"])

    def _observe(self) -> tuple[Any, Info]:
        info = {"levels": self._play.lane.levels, "action_mask": self.action_masks()}
        return self._play.grid.astype(np.uint8), info


class GameVectorEnv(VectorEnv[Any, Any, Any]):
    """Several `GameEnv` in one process. One that has ended is reset by its next step."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(
        self,
        game: Game | str,
        num_envs: int = 8,
        *,
        games_dir: Path | str | None = None,
        game_seed: int = 0,
        level: int = 1,
    ) -> None:
        if num_envs < 1:
            raise PlannerError(f"num_envs must be a number above 0, not {num_envs}")
        world = _open_world(game, games_dir, game_seed, level)
        self.num_envs, self._source = num_envs, (world.game, game_seed)
        self.single_observation_space, self.single_action_space = _spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._open(world)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        chosen = (options or {}).get("reset_mask", [True] * self.num_envs)
        for play, is_chosen in zip(self._plays, chosen, strict=True):
            if is_chosen:
                play.restart()
        return self._observe()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if (given := np.asarray(actions)).shape != self._numbers.shape:
            raise PlannerError(f"step takes {self.num_envs} actions, one for each environment")
        if given.dtype.kind not in "iu":
            raise PlannerError(BAD_ACTION)
        self._numbers[:], before = given, self._levels
        if (with_news := self._step_lanes()) < 0:
            raise PlannerError(BAD_ACTION)
        rewards = self._take_news(before) if with_news else np.zeros(self.num_envs)
        frames, info = self._copies()
        return frames, rewards, self._ended.copy(), np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> Mask:
        return self._masks.copy()

    def save(self) -> list[Bookmark]:
        return [play.save() for play in self._plays]

    def restore(self, saved: list[Bookmark]) -> tuple[Any, Info]:
        for play, mark in zip(self._plays, saved, strict=True):
            play.restore(mark)
        return self._observe()

    def __getstate__(self) -> Info:
        return vars(self) | {"_plays": self.save(), "_step_lanes": None}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._open(SnapshotWorld(*self._source))
        self.restore(state["_plays"])

    def _open(self, world: SnapshotWorld) -> None:
        count, lanes = self.num_envs, (Lane * self.num_envs)()
        self._grids: Grid = np.zeros((count, SIZE, SIZE), np.int8)
        self._plays = open_plays(world, list(lanes), self._grids)
        self._numbers, self._all = np.zeros(count, np.int64), np.ones(count, np.bool_)
        addresses = ctypes.addressof(lanes), self._numbers.ctypes.data
        self._step_lanes = functools.partial(lane_stepper(), *addresses, count)
        self._observe()

    def _take_news(self, before: NDArray[np.int64]) -> NDArray[np.float64]:
        """Does what the native step has left, and gives the rewards."""
        for play, number in zip(self._plays, self._numbers.tolist(), strict=True):
            if (news := play.lane.news) and news != NOT_STEPPED:
                play.finish_step()
            elif news and play.lane.status == PLAYING:
                play.step(numbered_action(number))
            elif news:
                play.restart()
        restarted = self._ended
        self._read_lanes()
        return np.where(restarted, 0.0, self._levels - before)

    def _read_lanes(self) -> None:
        lanes = [play.lane for play in self._plays]
        self._levels = np.array([lane.levels for lane in lanes])
        self._ended = np.array([lane.status != PLAYING for lane in lanes])
        self._masks = _masks(tuple([lane.offer for lane in lanes]))

    def _observe(self) -> tuple[Any, Info]:
        self._read_lanes()
        return self._copies()

    def _copies(self) -> tuple[Any, Info]:
        """The masks are large, so they are shared, and cannot be written to."""
        info = {"levels": self._levels.copy(), "action_mask": self._masks}
        info["_levels"] = info["_action_mask"] = self._all
        return self._grids.view(np.uint8).copy(), info


def _alone(world: SnapshotWorld) -> Playthrough:
    return open_plays(world, [Lane()], np.zeros((1, SIZE, SIZE), np.int8))[0]


def _open_world(
    game: Game | str, games_dir: Path | str | None, seed: int, level: int
) -> SnapshotWorld:
    found = open_catalog(games_dir).find(game) if isinstance(game, str) else game
    return SnapshotWorld(entered_at(found, level), seed)


def _spaces() -> tuple[Any, Any]:
    return spaces.Box(0, 15, (SIZE, SIZE), np.uint8), spaces.Discrete(ACTION_COUNT)


@functools.cache
def _mask(offer: int) -> Mask:
    mask, offered = np.zeros(ACTION_COUNT, np.int8), unpack_offer(offer)
    mask[[RESET.id, *offered]] = 1
    mask[CLICK], mask[FIRST_CLICK:] = 0, CLICK in offered
    return mask


@functools.lru_cache(maxsize=16)
def _masks(offers: tuple[int, ...]) -> Mask:
    masks = np.array([_mask(offer) for offer in offers])
    masks.flags.writeable = False
    return masks


gymnasium.register(
    "ArcGame-v0", f"{__name__}:GameEnv", vector_entry_point=f"{__name__}:GameVectorEnv"
)
