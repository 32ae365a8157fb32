"""The planner's simulator, for a search of the user's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import xxhash

from planner.actions import CLICK, RESET, SIZE, Action, Observation, Route, Status
from planner.compiler.errors import Overrun, Refusal
from planner.errors import PlannerError
from planner.findings import Access, Settings
from planner.results.exports.footage import confirmed
from planner.results.solution import Level, Solution
from planner.runs.attempt import open_world
from planner.search.survey import survey
from planner.vision.clicks import ClickRanker
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Stage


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

    The game runs in the caller's process.
    """

    observation: Observation
    route: Route
    """The actions from the level's start to here."""

    def __init__(
        self,
        game: Game | str,
        routes: Sequence[Sequence[Action]] = (),
        *,
        games_dir: Path | str | None = None,
        game_seed: int = 0,
        access: Access | str = Access.FRAMES,
    ) -> None:
        if access not in Access:
            raise PlannerError(f"access must be one of {', '.join(Access)}")
        game = open_catalog(games_dir).find(game) if isinstance(game, str) else game
        levels = [Level(actions=tuple(route)) for route in routes]
        before = confirmed(game, Solution.blank(game, seed=game_seed, levels=levels))
        if len(levels) == before.level_count:
            raise PlannerError(f"these routes win {game.id}, so no level follows them")
        self._world = open_world(game, Settings(Access(access), game_seed=game_seed))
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
        return moves + [spot.action for spot in ClickRanker(self.mask).spots(self.observation.grid)]

    def step(self, action: Action) -> Observation:
        if self.over:
            raise PlannerError("the level is over: call restore or restart")
        if action == RESET or action.id not in self.observation.available:
            raise PlannerError(f"{action} is not among the actions on offer")
        if not (action.x in range(SIZE) and action.y in range(SIZE)):
            raise PlannerError(f"{action} is outside the frame")
        self.observation = self._exactly(lambda: self._stage.step(action))
        self.route += (action,)
        return self.observation

    def key(self) -> int:
        """Equal for states that look alike but for counters; with engine access, that are alike."""
        seen = self.observation
        hidden = 0 if self.over else self._exactly(self._hidden_state)
        digest = xxhash.xxh3_64(repr((seen.status, seen.levels, hidden)).encode())
        digest.update(seen.grid[~self.mask].tobytes())
        return digest.intdigest()

    def save(self) -> Saved:
        snapshot = None if self.over else self._exactly(lambda: self._stage.save())
        return Saved(self.route, self.observation, snapshot, self, self._stage)

    def restore(self, saved: Saved) -> None:
        """By snapshot, or by replay where the game or the access allows none."""
        if saved._owner is not self:
            raise PlannerError("this state was saved by another simulator")
        if saved._snapshot is None or saved._stage is not self._stage:
            self._exactly(lambda: self._replay(saved.route))
        else:
            self._stage.load(saved._snapshot)
        self.route, self.observation = saved.route, saved.observation

    def restart(self) -> None:
        self._stage.restart()
        self.route, self.observation = (), self._stage.start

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
