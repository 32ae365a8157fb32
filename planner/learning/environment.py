"""Any local game as a Gymnasium environment, alone or several at once."""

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
from planner.results.exports.palette import picture
from planner.runs.simulator import entered_at
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.native import unpack_offer
from planner.worlds.simulator.playthrough import PLAYING, Bookmark, Playthrough
from planner.worlds.simulator.world import SnapshotWorld

FIRST_CLICK = 8
ACTION_COUNT = FIRST_CLICK + SIZE * SIZE
CODES = [*range(FIRST_CLICK), *(CLICK | cell << 3 for cell in range(SIZE * SIZE))]
"""By number, each action as game.h packs it."""
RENDER_SCALE = 4

type Mask = NDArray[np.int8]
type Info = dict[str, Any]


def action_number(action: Action) -> int:
    """A key has its own id. A click at x, y is 8 + 64 y + x."""
    return FIRST_CLICK + action.y * SIZE + action.x if action.id == CLICK else action.id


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
        self._play = Playthrough(world, np.zeros((SIZE, SIZE), np.int8))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """The game has its own seed, so every episode begins alike."""
        super().reset(seed=seed)
        self._play.restart()
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        play, before = self._play, self._play.levels
        play.step(CODES[_checked(action).item()])
        frame, info = self._observe()
        return frame, float(play.levels - before), play.status != PLAYING, False, info

    def action_masks(self) -> Mask:
        """1 for each action that is on offer."""
        return _mask(self._play.offer).copy()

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
        self._play = Playthrough(SnapshotWorld(*self._source), np.zeros((SIZE, SIZE), np.int8))
        self._play.restore(state["_play"])

    def _observe(self) -> tuple[Any, Info]:
        info = {"levels": self._play.levels, "action_mask": self.action_masks()}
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
        if (numbers := _checked(actions)).shape != (self.num_envs,):
            raise PlannerError(f"step takes {self.num_envs} actions, one for each environment")
        rewards = []
        for play, number in zip(self._plays, numbers.tolist(), strict=True):
            if play.status == PLAYING:
                before = play.levels
                play.step(CODES[number])
            else:
                play.restart()
                before = play.levels
            rewards.append(play.levels - before)
        frames, info = self._observe()
        ended = np.array([play.status != PLAYING for play in self._plays])
        return frames, np.array(rewards, np.float64), ended, np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> Mask:
        return _masks(tuple([play.offer for play in self._plays])).copy()

    def save(self) -> list[Bookmark]:
        return [play.save() for play in self._plays]

    def restore(self, saved: list[Bookmark]) -> tuple[Any, Info]:
        for play, mark in zip(self._plays, saved, strict=True):
            play.restore(mark)
        return self._observe()

    def __getstate__(self) -> Info:
        return vars(self) | {"_plays": self.save()}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._open(SnapshotWorld(*self._source))
        self.restore(state["_plays"])

    def _open(self, world: SnapshotWorld) -> None:
        self._grids: Grid = np.zeros((self.num_envs, SIZE, SIZE), np.int8)
        self._plays = [Playthrough(world, grid) for grid in self._grids]
        self._all = np.ones(self.num_envs, np.bool_)

    def _observe(self) -> tuple[Any, Info]:
        levels = np.array([play.levels for play in self._plays])
        info = {"levels": levels, "action_mask": self.action_masks()}
        return self._grids.astype(np.uint8), info | {
            "_levels": self._all,
            "_action_mask": self._all,
        }


def _open_world(
    game: Game | str, games_dir: Path | str | None, seed: int, level: int
) -> SnapshotWorld:
    found = open_catalog(games_dir).find(game) if isinstance(game, str) else game
    return SnapshotWorld(entered_at(found, level), seed)


def _spaces() -> tuple[Any, Any]:
    return spaces.Box(0, 15, (SIZE, SIZE), np.uint8), spaces.Discrete(ACTION_COUNT)


def _checked(actions: Any) -> NDArray[np.int64]:
    numbers = np.asarray(action_number(actions) if isinstance(actions, Action) else actions)
    listed = numbers.ravel().tolist()
    if numbers.dtype.kind not in "iu" or not 0 <= min(listed) <= max(listed) < ACTION_COUNT:
        raise PlannerError(f"an action is a whole number from 0 to {ACTION_COUNT - 1}")
    return numbers


@functools.cache
def _mask(offer: int) -> Mask:
    mask, offered = np.zeros(ACTION_COUNT, np.int8), unpack_offer(offer)
    mask[[RESET.id, *offered]] = 1
    mask[CLICK], mask[FIRST_CLICK:] = 0, CLICK in offered
    return mask


@functools.lru_cache(maxsize=16)
def _masks(offers: tuple[int, ...]) -> Mask:
    return np.array([_mask(offer) for offer in offers])


gymnasium.register(
    "ArcGame-v0", f"{__name__}:GameEnv", vector_entry_point=f"{__name__}:GameVectorEnv"
)
