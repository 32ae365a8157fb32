"""A local game that is rewound by snapshots, with as many shortcuts as prove exact for it."""

import random
from collections.abc import Sequence

from planner.actions import Route, Status
from planner.errors import PlannerError
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.fast.engine import KNOWN_VERSIONS, compile_kernels, engine_version
from planner.worlds.simulator.selfcheck import Walk, first_difference, take_walk
from planner.worlds.simulator.snapshots import Heap
from planner.worlds.simulator.stage import SimulatorStage, Tier
from planner.worlds.simulator.traits import uses_global_random
from planner.worlds.toolkit import LocalSession

CHECK_FRAMES = 160
"""The length of the self-check: frames and actions of the unmodified game."""

TIERS = list(Tier)


def warm_up() -> None:
    """Compile the kernels, or load them from Numba's cache."""
    compile_kernels()
    Heap([[]], __name__, ()).save()


class SnapshotWorld:
    """A `World`."""

    def __init__(self, game: Game, seed: int = 0) -> None:
        self.game, self.seed = game, seed
        self.notes: list[str] = []
        self.tier = Tier.FAST
        self._entered: set[tuple[Route, ...]] = set()
        if engine_version() not in KNOWN_VERSIONS:
            self.tier = Tier.PLAIN
            self._note(f"the fast engine does not know arcengine {engine_version()}")

    def enter(self, routes: Sequence[Route]) -> SimulatorStage:
        if not self._entered:
            self._check(routes)
        self._entered.add(tuple(routes))
        return SimulatorStage(self.game, self.seed, routes, self.tier)

    def confirm(self, routes: Sequence[Route]) -> bool:
        held = _count_held(LocalSession(self.game, self.seed), routes)
        if held == len(routes):
            return True
        if uses_global_random(self.game):
            self._note("the game draws from a global random generator, so paths may not replay")
        # A route found after other routes than these may fail through no fault of ours.
        if tuple(routes[:held]) in self._entered and self.tier is not Tier.REPLAY:
            self.tier = TIERS[TIERS.index(self.tier) + 1]
            self._note(f"a path through level {held + 1} did not replay; using {self.tier.value}")
        return False

    def _check(self, routes: Sequence[Route]) -> None:
        """Settle on the first tier that matches the unmodified game."""
        walk = take_walk(self.game, self.seed, routes, random.Random(0), CHECK_FRAMES)
        tiers = TIERS[TIERS.index(self.tier) :]
        tier = next((tier for tier in tiers if self._matches(tier, routes, walk)), None)
        if tier is None:  # Not even a replay matches, so no tier is better than another.
            cause = " (it draws from an unseeded generator)" * uses_global_random(self.game)
            self._note(f"the same actions give different frames in each play{cause}")
            return
        if tier is not self.tier and tier in (Tier.PLAIN, Tier.REPLAY):
            what = "snapshots are" if tier is Tier.REPLAY else "the fast engine is"
            self._note(f"{what} not faithful to this game; using {tier.value}")
        self.tier = tier

    def _matches(self, tier: Tier, routes: Sequence[Route], walk: Walk) -> bool:
        try:
            stage = SimulatorStage(self.game, self.seed, routes, tier)
        except PlannerError:  # The unmodified game did start, so the tier is at fault.
            return False
        return first_difference(stage, walk, random.Random(0)) is None

    def _note(self, line: str) -> None:
        if line not in self.notes:
            self.notes.append(line)


def _count_held(session: LocalSession, routes: Sequence[Route]) -> int:
    """How many routes in a row clear their level with their last action, and not before."""
    for held, route in enumerate(routes):
        before = session.last.levels
        for action in route:
            if session.last.levels != before or session.last.status is not Status.PLAYING:
                return held
            session.step(action)
        if session.last.levels <= before or session.last.status in (Status.DEAD, Status.RAISED):
            return held
    return len(routes)
