"""A game that is reached only through the toolkit's public calls, local or remote."""

from collections.abc import Callable, Sequence
from itertools import chain

from planner.actions import RESET, Action, Observation, Route, Status
from planner.compiler.errors import Refusal
from planner.worlds.toolkit import Session


class ApiStage:
    """A `Stage` without snapshots. Those of one world share a session, and take turns with it."""

    insight = native = None

    def __init__(self, world: "ApiWorld", routes: Sequence[Route]) -> None:
        self._world, self._routes = world, tuple(routes)
        self.steps = 0
        self._trail: list[Action] = []
        """The actions since the level's start."""
        self.start = self._arrive()

    def step(self, action: Action) -> Observation:
        if self._world.user is not self:
            trail = self._trail
            self.restart()
            for earlier in trail:
                self.step(earlier)
        self._trail.append(action)
        return self._send(action)

    def restart(self) -> None:
        world = self._world
        world.user, self._trail = self, []
        if not world.stands_on(self._routes):
            self._arrive()
        elif world.moved:  # Without a move since the last one, a reset restarts the whole game.
            self._send(RESET)

    def save(self) -> None:
        return None

    def load(self, snapshot: object) -> None:
        raise NotImplementedError("api access has no snapshots")

    def _send(self, action: Action) -> Observation:
        self.steps += 1
        return self._world.send(action)

    def _arrive(self) -> Observation:
        world = self._world
        world.user = self
        if not world.stands_on(self._routes) or world.moved:
            world.new_play()
            for action in chain(*self._routes):
                self._send(action)
        return world.session.last


class ApiWorld:
    """A `World` over one session at a time. `open_session` starts a fresh play.

    `open_check` starts the plays that confirm routes, where those should be kept apart.
    """

    prover = None

    def __init__(
        self, open_session: Callable[[], Session], open_check: Callable[[], Session] | None = None
    ) -> None:
        self._open, self._open_check = open_session, open_check or open_session
        self.notes: list[str] = []
        self.session = open_session()
        self.user: ApiStage | None = None
        """The stage that moved the session last."""
        self.moved = False
        """Whether the game has heard a move since the level began or was reset."""
        self._broken = False

    def enter(self, routes: Sequence[Route]) -> ApiStage:
        return ApiStage(self, routes)

    def fall_back(self, index: int, refusal: Refusal) -> None:
        raise refusal

    def confirm(self, routes: Sequence[Route]) -> bool:
        session = self._open_check()
        for number, route in enumerate(routes, 1):
            for action in route:
                session.step(action)
            if session.last.levels < number or session.last.status is Status.DEAD:
                return False
        return True

    def stands_on(self, routes: Sequence[Route]) -> bool:
        last = self.session.last
        return last.levels == len(routes) and last.status is not Status.WON and not self._broken

    def new_play(self) -> None:
        self.session, self.moved, self._broken = self._open(), False, False

    def send(self, action: Action) -> Observation:
        before = self.session.last.levels
        seen = self.session.step(action)
        self.moved = action != RESET and seen.levels == before
        self._broken |= seen.status is Status.RAISED  # It may be left half way through an action.
        return seen
