"""The planner's simulator, for a search of the user's own."""

import functools
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from arcengine import GameAction

from planner.actions import CLICK, RESET, SIZE, UNDO, Action, Grid, Observation, Route, Status
from planner.compiler.coverage import Coverage
from planner.compiler.errors import Overrun, Refusal
from planner.errors import PlannerError
from planner.explore.looks import look_of
from planner.explore.survey import survey
from planner.findings import Access, Settings
from planner.results.exports.footage import confirmed
from planner.results.sent_action import SentAction
from planner.results.solution import Level, Solution
from planner.results.verify import entered_directly
from planner.runs.attempt import open_world
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.generators import OwnGenerators
from planner.worlds.protocol import Stage
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.validation import Validator

type ActionLike = Action | int | str | Sequence[int]

_KEYS = {kind: Action(kind) for kind in range(UNDO.id + 1) if kind != CLICK}
_CLICKS = [Action(CLICK, x, y) for y in range(SIZE) for x in range(SIZE)]
_EVERY_ACTION = dict[object, Action](
    [*_KEYS.items(), *((a, a) for a in (*_KEYS.values(), *_CLICKS))]
)
"""By the usual spellings, which are too frequent to be parsed each time."""


_NEVER_DUE = Coverage()


@dataclass(eq=False, slots=True, repr=False)
class Saved:
    """A state of one `Simulator`."""

    route: Route
    seen: Observation
    cells: bytes
    """Those of the grid, as they were before the caller could write to it."""
    snapshot: object | None
    stage: Stage
    owner: "Simulator"

    @property
    def observation(self) -> Observation:
        return _with_cells(self.seen, self.cells)

    def __repr__(self) -> str:
        return f"Saved(route={self.route})"


class Simulator:
    """One level of a local game: the one that follows `routes`, which clear those before it.

    With `level`, play begins there, entered directly. The game runs in the caller's process.
    """

    route: Route
    """The actions from the level's start to here."""
    _seen: Observation
    _cells: bytes
    """The true grid. The caller may have written to that of `_seen`."""
    _shown: Observation | None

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
        self._game, self._seed, levels = entered_at(game, level), game_seed, _levels(routes)
        with OwnGenerators():
            before = confirmed(
                self._game, Solution.blank(self._game, seed=game_seed, levels=levels)
            )
        if self._game.start_level + len(levels) == before.level_count:
            raise PlannerError(f"these routes win {game.id}, so no level follows them")
        # Nothing validates the compiled game of api access, since a search replays its routes.
        without = frozenset({"proofs", "compiler"} if access == Access.API else {"proofs"})
        settings = Settings(Access(access), game_seed=game_seed, without=without)
        self._world, self._before, self.route = open_world(self._game, settings), before.routes, ()
        self._enter()
        self._survey = self._exactly(lambda: survey(self._stage))
        self.mask = self._survey.mask
        """The cells taken for step counters, which `key` leaves out."""
        self._watch()
        self.restart()

    @property
    def observation(self) -> Observation:
        """Its grid is the caller's to write to."""
        if self._shown is None:
            self._shown = _with_cells(self._seen, self._cells)
        return self._shown

    @property
    def cleared(self) -> bool:
        return self._seen.levels > self._level

    @property
    def over(self) -> bool:
        """Whether the level is cleared or lost. Only `restore` and `restart` go on from there."""
        return self._seen.levels > self._level or self._seen.status is not Status.PLAYING

    def actions(self) -> list[Action]:
        """The moves on offer, and then clicks worth trying, best first. None once it is over."""
        if self.over:
            return []
        offered = self._seen.available
        moves = [Action(kind) for kind in offered if kind not in (RESET.id, CLICK)]
        if CLICK not in offered:
            return moves
        grid = _with_cells(self._seen, self._cells).grid
        return [*moves, *self._survey.ranker.rank(grid, self.mask, pruned=False)]

    def step(self, action: ActionLike) -> Observation:
        """Takes an `Action`, a key's id, or a click as (6, x, y)."""
        action = as_action(action)
        if self.over:
            raise PlannerError("the level is over: call restore or restart")
        if not action.id or action.id not in self._seen.available:
            raise PlannerError(f"{action} is not among the actions on offer")
        route = (*self.route, action)
        try:
            seen = self._stage.step(action)
            if self._coverage.is_due:
                self._validate(route, seen)
        except Refusal as refusal:
            self._fall_back(refusal)
            return self.step(action)
        self._seen, self._cells, self.route = seen, seen.grid.tobytes(), route
        # A step that raises shows the stage's own first frame, which is not the caller's.
        self._shown = seen if seen.frames else None
        return self._shown or self.observation

    def key(self) -> int:
        """Equal for states that look alike but for counters; with engine access, that are alike."""
        seen, cells = self._seen, np.ndarray((SIZE, SIZE), np.int8, self._cells)
        hidden = 0 if self.over else self._exactly(self._hidden_state)
        known = seen.status, seen.levels, hidden, look_of(cells, self.mask)
        return xxhash.xxh3_64_intdigest(repr(known).encode())

    def save(self) -> Saved:
        snapshot = None if self.over else self._exactly(lambda: self._stage.save())
        seen = self._seen._replace(grid=self._stage.start.grid)  # So that it keeps one frame alive.
        return Saved(self.route, seen, self._cells, snapshot, self._stage, self)

    def restore(self, saved: Saved) -> None:
        """By snapshot, or by replay where the game or the access allows none."""
        if saved.owner is not self:
            raise PlannerError("this state was saved by another simulator")
        if saved.snapshot is not None and saved.stage is self._stage:
            self._stage.load(saved.snapshot)
        else:
            self._exactly(functools.partial(self._replay, saved.route))
        self.route, self._seen, self._cells = saved.route, saved.seen, saved.cells
        self._shown = None

    def restart(self) -> None:
        self._stage.restart()
        self.route, self._seen, self._shown = (), self._stage.start, None
        self._cells = self._seen.grid.tobytes()

    def _enter(self) -> None:
        self._stage = self._world.enter(self._before)
        self._level, self._coverage = self._stage.start.levels, _NEVER_DUE

    def _watch(self) -> None:
        """From now on, compiled code is held against CPython wherever it runs something new."""
        if isinstance(stage := self._stage, CompiledStage):
            machine, about = stage.machine, (self._game, self._seed, self._before)
            self._validator = Validator(machine, machine.put(stage.game), *about)
            self._coverage = machine.coverage

    def _validate(self, route: Route, seen: Observation) -> None:
        assert isinstance(self._stage, CompiledStage)
        if seen.status is not Status.RAISED:
            self._validator.check(route, grid=seen.grid)
        elif not isinstance(self._stage.machine.failure(), Overrun):  # CPython might never return.
            self._validator.check(route, raised=True)

    def _hidden_state(self) -> int:
        insight = self._stage.insight
        return insight.identify() if insight and insight.identify else 0

    def _replay(self, route: Route) -> None:
        self._stage.restart()
        for action in route:
            self._stage.step(action)

    def _exactly[T](self, act: Callable[[], T]) -> T:
        try:
            return act()
        except Refusal as refusal:
            self._fall_back(refusal)
            return self._exactly(act)

    def _fall_back(self, refusal: Refusal) -> None:
        """Where compiled code gives up or differs, the interpreter takes over at the same state."""
        if isinstance(refusal, Overrun):
            self._replay(self.route)
            raise PlannerError(f"the game was stopped in {refusal}") from refusal
        self._world.fall_back(len(self._before), refusal)
        self._enter()
        self._watch()
        self._exactly(lambda: self._replay(self.route))


def entered_at(game: Game, level: int) -> Game:
    if not isinstance(level, Integral) or level < 1:
        raise PlannerError(f"levels are counted from 1, so there is no level {level!r}")
    return entered_directly(game, level) if level > 1 else game


def as_action(given: Any) -> Action:
    try:
        return _EVERY_ACTION[given] if type(given) is not bool else _read_action(given)
    except (KeyError, TypeError):
        return _read_action(given)


def _read_action(given: Any) -> Action:
    if given is GameAction.ACTION6:  # It carries its cell.
        given = {"id": CLICK, "data": given.action_data.model_dump()}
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


def _with_cells(seen: Observation, cells: bytes) -> Observation:
    grid: Grid = np.ndarray((SIZE, SIZE), np.int8, bytearray(cells))
    previous = None if seen.previous is None else seen.previous.copy()
    return seen._replace(grid=grid, previous=previous)
