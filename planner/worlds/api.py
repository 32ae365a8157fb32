"""A game that is reached only by actions and RESET, local or remote.

The toolkit's RESET restarts the level, but restarts the whole game if no move came before it. So
such a RESET is never sent, and a level that has been left is reached by a new play and a replay.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, Protocol

from planner.actions import RESET, Action, Observation, Route, Status
from planner.compiler.errors import Refusal
from planner.worlds.native import pack_action, unpack_action


class Play(Protocol):
    """A game in progress. One that is compiled also has the `relay` of `CompiledSession`."""

    last: Observation

    def step(self, action: Action) -> Observation: ...


class ApiStage:
    """A `Stage` without snapshots. Those of one world share a session, and take turns with it."""

    insight = native = None

    def __init__(self, world: "ApiWorld", routes: Sequence[Route]) -> None:
        self._world, self.routes = world, tuple(routes)
        self.steps = 0
        self.trail: list[int] = []
        """The actions since the level's start, packed."""
        if not world.stands_on(routes) or world.has_moved:
            self._replay_earlier_levels()
        world.user, self.start = self, world.session.last

    def step(self, action: Action) -> Observation:
        self._note(pack_action(action))
        return self._world.send(action)

    def relay(self, code: int, draw: bool, outcome: Any) -> bool:
        """A step for native code, with no `Observation`. False unless the game is compiled."""
        if relay := self._world.relay:
            self._note(code)
            relay(code, draw, outcome)
        return relay is not None

    @property
    def can_rush(self) -> bool:
        return self._world.relay is not None

    def rush(self, codes: Any, count: int, outcome: Any) -> None:
        """The `rush` of game.h. It leaves `outcome` alone once the toolkit has taken over."""
        self.restart()
        if rush := getattr(self._world.session, "rush", None):
            self.trail = codes[: rush(codes, count, outcome)]
            self.steps += len(self.trail)

    def restart(self) -> None:
        world = self._world
        if world.stands_on(self.routes) and world.has_moved:
            if len(self.routes) in world.leaky_levels:
                self._replay_earlier_levels()
            else:
                self.steps += 1
                world.send(RESET)
        # A game that has just reset the level by itself takes that RESET for a second one.
        if not world.stands_on(self.routes):
            self._replay_earlier_levels()
        world.user, self.trail = self, []

    def save(self) -> None:
        return None

    def load(self, snapshot: object) -> None:
        raise NotImplementedError("api access has no snapshots")

    def _note(self, code: int) -> None:
        """Before each action. If another stage has had the session, this one comes back first."""
        if self._world.user is not self:
            trail = self.trail
            self.restart()
            for earlier in trail:
                self.step(unpack_action(earlier))
        self.steps += 1
        self.trail.append(code)

    def _replay_earlier_levels(self) -> None:
        self._world.new_play()
        for action in chain(*self.routes):
            self.steps += 1
            self._world.send(action)


class ApiWorld:
    """A `World` over one session at a time. `open_session` starts a fresh play."""

    prover = None

    def __init__(self, open_session: Callable[[], Play]) -> None:
        self._open = open_session
        self.notes: list[str] = []
        self.user: ApiStage | None = None
        """The stage that moved the session last."""
        self.leaky_levels: set[int] = set()
        """By index, those where RESET leaves something behind. A new play restarts them."""
        self._entered: set[tuple[Route, ...]] = set()
        self.new_play()

    @property
    def has_moved(self) -> bool:
        """Whether the game has heard a move since the level began or was reset."""
        user = self.user
        return bool(user and any(user.trail[-1:]) and len(user.routes) == self.session.last.levels)

    def enter(self, routes: Sequence[Route]) -> ApiStage:
        self._entered.add(tuple(routes))
        return ApiStage(self, routes)

    def fall_back(self, index: int, refusal: Refusal) -> None:
        raise refusal

    def confirm(self, routes: Sequence[Route]) -> bool:
        held = self._count_held(routes)
        # A route that was found after other routes than these may fail through no fault of RESET's.
        if held < len(routes) and tuple(routes[:held]) in self._entered:
            self.leaky_levels.add(held)
        return held == len(routes)

    def _count_held(self, routes: Sequence[Route]) -> int:
        """How many in a row clear their levels in a fresh play."""
        session = self._open()
        for index, route in enumerate(routes):
            for action in route:
                session.step(action)
            if session.last.levels <= index or session.last.status is Status.DEAD:
                return index
        return len(routes)

    def stands_on(self, routes: Sequence[Route]) -> bool:
        last = self.session.last
        is_over = self._is_broken or last.status in (Status.WON, Status.RAISED)
        return last.levels == len(routes) and not is_over

    def new_play(self) -> None:
        self.session, self.user, self._is_broken = self._open(), None, False
        self.relay: Callable[[int, bool, Any], None] | None = getattr(self.session, "relay", None)

    def send(self, action: Action) -> Observation:
        seen = self.session.step(action)
        self._is_broken |= seen.status is Status.RAISED  # It may be half way through an action.
        return seen
