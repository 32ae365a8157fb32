"""Any local game as a Gymnasium environment, alone or several at once."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from planner.actions import RESET, SIZE, Action, Grid
from planner.errors import PlannerError
from planner.learning.episodes import BAD_ACTION, Episodes, Games, find_games
from planner.learning.lanes import DEAD, WON
from planner.learning.numbers import ACTION_COUNT, Mask, action_mask
from planner.learning.numbers import action_number as action_number
from planner.learning.playthrough import Bookmark
from planner.results.exports.palette import picture
from planner.worlds.native import unpack_offer

RENDER_SCALE = 4
RENDERING: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}
INFO = "levels", "action_mask", "won", "lost", "game"

type Info = dict[str, Any]


class GameEnv(gymnasium.Env[NDArray[np.uint8], np.int64]):
    """An episode begins at `level`, and ends with a win or a loss. A cleared level is worth 1.

    Of a list of games, each episode gets one at random. With `retry`, a loss ends no episode.
    """

    metadata: ClassVar[dict[str, Any]] = {**RENDERING}  # type: ignore[misc]

    def __init__(
        self,
        game: Games,
        *,
        games_dir: Path | str | None = None,
        game_seed: int = 0,
        level: int = 1,
        retry: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self.observation_space, self.action_space = _spaces()
        self.render_mode = _checked_mode(render_mode)
        self._episodes = Episodes(find_games(game, games_dir), game_seed, level, retry, 1)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """`options` may hold a `level` and a `game`. `seed` seeds only the choice of games."""
        super().reset(seed=seed)
        options = _checked_options(options, "game", "level")
        self._episodes.choose_start(0, options.get("game"), options.get("level"))
        self._episodes.begin(0, self.np_random)
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        number = action_number(action) if isinstance(action, Action) else action
        if np.asarray(number).dtype.kind not in "iu" or not 0 <= number < ACTION_COUNT:
            raise PlannerError(BAD_ACTION)
        episodes, play = self._episodes, self._episodes.plays[0]
        lane, before, episodes.numbers[0] = play.lane, play.lane.levels, number
        if episodes.step() and number == RESET.id:  # It is over, and hears nothing else.
            if lane.status == DEAD:
                play.step(RESET)
            else:
                play.begin(play.course)
            before = lane.levels
        frame, info = self._observe()
        return frame, float(lane.levels - before), episodes.is_over(lane), False, info

    def action_masks(self) -> Mask:
        """1 for each action that is on offer."""
        lane = self._episodes.plays[0].lane
        return _mask(0 if lane.status == DEAD and self._episodes.retry else lane.offer).copy()

    def save(self) -> Bookmark:
        """It can be pickled, and restored in any environment of the same game."""
        return self._episodes.plays[0].save()

    def restore(self, saved: Bookmark) -> tuple[Any, Info]:
        self._episodes.restore(0, saved)
        return self._observe()

    def render(self) -> Any:
        return _picture(self._episodes.grids[0]) if self.render_mode else None

    def _observe(self) -> tuple[Any, Info]:
        lane = (play := self._episodes.plays[0]).lane
        ending = lane.status == WON, lane.status == DEAD
        facts = lane.levels, self.action_masks(), *ending, play.course.origin[0]
        return play.grid.astype(np.uint8), dict(zip(INFO, facts, strict=True))


class GameVectorEnv(VectorEnv[Any, Any, Any]):
    """Several `GameEnv` in one process. One that has ended is reset by its next step."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP, **RENDERING}  # type: ignore[misc]

    def __init__(
        self,
        game: Games,
        num_envs: int = 8,
        *,
        games_dir: Path | str | None = None,
        game_seed: int = 0,
        level: int = 1,
        retry: bool = False,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        limit = None if max_episode_steps == -1 else max_episode_steps  # As in `gymnasium.make`.
        for name, amount in ("num_envs", num_envs), ("max_episode_steps", limit):
            if amount is not None and amount < 1:
                raise PlannerError(f"{name} must be a number above 0, not {amount}")
        self.num_envs, self.max_episode_steps = num_envs, limit
        self.render_mode = _checked_mode(render_mode)
        self.single_observation_space, self.single_action_space = _spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._episodes = Episodes(find_games(game, games_dir), game_seed, level, retry, num_envs)
        self._elapsed, everywhere = np.zeros(num_envs, np.int64), np.ones(num_envs, np.bool_)
        self._info: Info = {f"_{name}": everywhere for name in INFO}
        self._read_lanes()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """A `level` or a `game` in `options`, for all or for each, holds until the next call."""
        super().reset(seed=seed)
        options = {"reset_mask": True} | _checked_options(options, "game", "level", "reset_mask")
        wanted = (self._for_each(options, name) for name in ("reset_mask", "game", "level"))
        for index, (is_chosen, game, level) in enumerate(zip(*wanted, strict=True)):
            if is_chosen:
                self._episodes.choose_start(index, game, level)
                self._begin(index)
        self._read_lanes()
        return self._copies()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        episodes, rewards = self._episodes, np.zeros(self.num_envs)
        if (given := np.asarray(actions)).shape != rewards.shape:
            raise PlannerError(f"step takes {self.num_envs} actions, one for each environment")
        if given.dtype.kind not in "iu":
            raise PlannerError(BAD_ACTION)
        episodes.numbers[:] = given
        over = episodes.step()
        if self.max_episode_steps:
            self._elapsed += 1
        if over is not None:
            rewards += episodes.lanes["levels"] - self._info["levels"]
            for index in over:
                self._begin(index)
                rewards[index] = 0
            self._read_lanes()
        frames, info = self._copies()
        return frames, rewards, self._ended.copy(), self._truncate(), info

    def action_masks(self) -> Mask:
        return np.array(self._info["action_mask"])

    def save(self) -> list[Bookmark]:
        pairs = zip(self._episodes.plays, self._elapsed.tolist(), strict=True)
        return [play.save()._replace(elapsed=elapsed) for play, elapsed in pairs]

    def restore(self, saved: list[Bookmark]) -> tuple[Any, Info]:
        if len(saved) != self.num_envs:
            raise PlannerError(f"restore takes {self.num_envs} states, one for each environment")
        for index, mark in enumerate(saved):
            self._episodes.restore(index, mark)
            self._elapsed[index] = mark.elapsed
        self._truncate()
        self._read_lanes()
        return self._copies()

    def render(self) -> Any:
        return tuple(map(_picture, self._episodes.grids)) if self.render_mode else None

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._truncate()

    def _begin(self, index: int) -> None:
        self._episodes.begin(index, self.np_random)
        self._elapsed[index] = 0

    def _truncate(self) -> NDArray[np.bool_]:
        if not self.max_episode_steps:
            return np.zeros(self.num_envs, np.bool_)
        self._episodes.lanes["is_cut"] = is_cut = self._elapsed >= self.max_episode_steps
        return is_cut

    def _for_each(self, options: Info, name: str) -> Sequence[Any]:
        if not isinstance(given := options.get(name), list | tuple | np.ndarray):
            return [given] * self.num_envs
        if len(given) != self.num_envs:
            raise PlannerError(f"{name} takes one value, or one for each of {self.num_envs}")
        return list(given)

    def _read_lanes(self) -> None:
        episodes, lanes = self._episodes, self._episodes.lanes
        won, lost = lanes["status"] == WON, lanes["status"] == DEAD
        offers = lanes["offer"] * ~lost if episodes.retry else lanes["offer"]
        games = np.array([play.course.origin[0] for play in episodes.plays], object)
        facts = lanes["levels"].astype(np.int64), _masks(tuple(offers.tolist())), won, lost, games
        for array in facts:
            array.setflags(write=False)
        self._info.update(zip(INFO, facts, strict=True))
        self._ended = won if episodes.retry else won | lost

    def _copies(self) -> tuple[Any, Info]:
        """Steps share the other arrays of `info`, which cannot be written to."""
        info = self._info.copy()
        info["levels"] = info["levels"].copy()
        return self._episodes.grids.view(np.uint8).copy(), info


def _spaces() -> tuple[Any, Any]:
    return spaces.Box(0, 15, (SIZE, SIZE), np.uint8), spaces.Discrete(ACTION_COUNT)


def _checked_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDERING["render_modes"]):
        raise PlannerError(f"render_mode must be 'rgb_array' or None, not {mode!r}")
    return mode


def _checked_options(options: Info | None, *known: str) -> Info:
    if unknown := [name for name in options or () if name not in known]:
        raise PlannerError(f"reset takes the options {', '.join(known)}; not {unknown[0]!r}")
    return options or {}


def _picture(grid: Grid) -> NDArray[np.uint8]:
    return np.array(picture(grid, RENDER_SCALE).convert("RGB"))


def _mask(offer: int) -> Mask:
    return action_mask(unpack_offer(offer))


@functools.lru_cache(maxsize=16)
def _masks(offers: tuple[int, ...]) -> Mask:
    return np.array([_mask(offer) for offer in offers])


gymnasium.register(
    "ArcGame-v0", f"{__name__}:GameEnv", vector_entry_point=f"{__name__}:GameVectorEnv"
)
