"""The planner's simulator, for a search of the user's own."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path

import numpy as np
import xxhash

from planner.actions import CLICK, RESET, Action, Observation, Route, Status
from planner.compiler.errors import Overrun, Refusal
from planner.errors import PlannerError
from planner.explore.clicks import ClickRanker
from planner.explore.survey import survey
from planner.findings import Access, Settings
from planner.results.exports.footage import confirmed
from planner.results.sent_action import SentAction
from planner.results.solution import Level, Solution
from planner.results.verify import entered_directly
from planner.runs.attempt import open_world
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Stage

type ActionLike = Action | int | str | Sequence[int]


@dataclass(frozen=True, eq=False)
class Saved:
    """A state of one `Simulator`."""

    route: Route
    observation: Observation = field(repr=False)
    _snapshot: object | None = field(repr=False)
    _owner: "Simulator" = field(repr=False)
    _stage: Stage | None = field(default=None, repr=False)


class Simulator:
    """One level of a local game: the one that follows `routes`, which clear those before it.

    With `level`, play begins there, entered directly. The game runs in the caller's process.
    """

    observation: Observation
    route: Route
    """The actions from the level's start to here."""

    def __init__(
        self,
        game: Game | str,
        routes: Sequence[Sequence[ActionLike]] = (),
        *,
        games_dir: Path | str | None = None,
        game_seed: int = 0,
        access: Access | str = Access.FRAMES,
        level: int = 1,
    ) -> None:
        if access not in Access:
            raise PlannerError(f"access must be one of {', '.join(Access)}")
        game = open_catalog(games_dir).find(game) if isinstance(game, str) else game
        if level > 1 and access == Access.API:
            raise PlannerError("api access cannot enter a level directly")
        game, levels = entered_at(game, level), _levels(routes)
        before = confirmed(game, Solution.blank(game, seed=game_seed, levels=levels))
        if game.start_level + len(levels) == before.level_count:
            raise PlannerError(f"these routes win {game.id}, so no level follows them")
        self._world = open_world(
            game, Settings(Access(access), game_seed=game_seed, without=frozenset({"proofs"}))
        )
        self._before, self.route = before.routes, ()
        self._stage = self._world.enter(self._before)
        self.mask = self._exactly(lambda: survey(self._stage).mask)
        """The cells taken for step counters, which `key` leaves out."""
        self.restart()

    @property
    def cleared(self) -> bool:
        return self.observation.levels > self._stage.start.levels

    @property
    def over(self) -> bool:
        """Whether the level is cleared or lost. Only `restore` and `restart` go on from there."""
        return self.cleared or self.observation.status is not Status.PLAYING

    def actions(self) -> list[Action]:
        """The moves on offer, and then clicks worth trying, best first. None once it is over."""
        if self.over:
            return []
        offered = self.observation.available
        moves = [Action(kind) for kind in offered if kind not in (RESET.id, CLICK)]
        if CLICK not in offered:
            return moves
        return moves + [spot.action for spot in ClickRanker(self.mask).spots(self._seen.grid)]

    def step(self, action: ActionLike) -> Observation:
        """Takes an `Action`, a key's id, or a click as (6, x, y)."""
        action = as_action(action)
        if self.over:
            raise PlannerError("the level is over: call restore or restart")
        if action == RESET or action.id not in self.observation.available:
            raise PlannerError(f"{action} is not among the actions on offer")
        self._show(self._exactly(lambda: self._stage.step(action)), (*self.route, action))
        return self.observation

    def key(self) -> int:
        """Equal for states that look alike but for counters; with engine access, that are alike."""
        seen = self._seen
        hidden = 0 if self.over else self._exactly(self._hidden_state)
        digest = xxhash.xxh3_64(repr((seen.status, seen.levels, hidden)).encode())
        digest.update(seen.grid[~self.mask].tobytes())
        return digest.intdigest()

    def save(self) -> Saved:
        snapshot = None if self.over else self._exactly(lambda: self._stage.save())
        return Saved(self.route, _copied(self._seen), snapshot, self, self._stage)

    def restore(self, saved: Saved) -> None:
        """By snapshot, or by replay where the game or the access allows none."""
        if saved._owner is not self:
            raise PlannerError("this state was saved by another simulator")
        if saved._snapshot is None or saved._stage is not self._stage:
            self._exactly(lambda: self._replay(saved.route))
        else:
            self._stage.load(saved._snapshot)
        self._show(_copied(saved.observation), saved.route)

    def restart(self) -> None:
        self._stage.restart()
        self._show(self._stage.start, ())

    def _show(self, seen: Observation, route: Route) -> None:
        """The caller gets frames of its own, and may write to them."""
        self._seen, self.observation, self.route = seen, _copied(seen), route

    def _hidden_state(self) -> int:
        insight = self._stage.insight
        return insight.identify() if insight and insight.identify else 0

    def _replay(self, route: Route) -> None:
        self._stage.restart()
        for action in route:
            self._stage.step(action)

    def _exactly[T](self, act: Callable[[], T]) -> T:
        """Where compiled code gives up, the interpreter takes over from the same state."""
        try:
            return act()
        except Overrun as overrun:
            self._replay(self.route)
            raise PlannerError(f"the game was stopped in {overrun}") from overrun
        except Refusal as refusal:
            self._world.fall_back(len(self._before), refusal)
            self._stage = self._world.enter(self._before)
            self._replay(self.route)
            return act()


def entered_at(game: Game, level: int) -> Game:
    if not isinstance(level, Integral) or level < 1:
        raise PlannerError(f"levels are counted from 1, so there is no level {level!r}")
    return entered_directly(game, level) if level > 1 else game


def as_action(given: ActionLike) -> Action:
    parts = given.tolist() if isinstance(given, np.ndarray | np.generic) else given
    parts = getattr(parts, "value", parts)  # The engine's own `GameAction`.
    try:
        sent = SentAction.model_validate(list(parts) if isinstance(parts, tuple) else parts)
    except ValueError:
        sent = None
    if sent is None or sent.lacks_cell:
        is_click = isinstance(parts, tuple | list) and len(parts) == 3 and parts[0] == CLICK
        cause = "is outside the frame" if is_click else "is no action: give an id, or (6, x, y)"
        raise PlannerError(f"{given!s:.60} {cause}")
    return sent.action


def _levels(routes: Sequence[Sequence[ActionLike]]) -> list[Level]:
    levels = []
    for number, route in enumerate(routes, 1):
        if isinstance(route, Action | str) or not isinstance(route, Sized) or not len(route):
            raise PlannerError(f"route {number} should be a list of the actions that clear a level")
        levels.append(Level(actions=tuple(map(as_action, route))))
    return levels


def _copied(seen: Observation) -> Observation:
    previous = None if seen.previous is None else seen.previous.copy()
    return seen._replace(grid=seen.grid.copy(), previous=previous)
