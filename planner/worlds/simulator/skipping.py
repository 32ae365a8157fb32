"""Finds the costly functions that a step can do without, by leaving each out and comparing.

Some games copy their whole scene for undo in each step, or paint every frame of an animation
themselves. A search needs neither. This is a guess from a sample of play, so only a search may ask
for it, and its routes are replayed on the unmodified game like any others.
"""

import ctypes
import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from planner.actions import UNDO, Route
from planner.worlds.protocol import goes_on

if TYPE_CHECKING:
    from planner.worlds.simulator.compiled import CompiledStage

LEAST_EFFORT = 3500
"""Of the mean step. Quicker ones are not worth the risk."""
LEAST_SHARE, LEAST_GAIN = 0.12, 0.03
MOST_TRIALS, MOST_ROUTES, LONGEST_ROUTE = 12, 16, 40
FEW_ROUTES = 4
"""Functions are chosen by so many. The others mostly need only confirm the choice."""
VARIES = 1
UNDRAWN_STEPS, ALL_STEPS = 1, 2


class Profile(ctypes.Structure):
    _fields_ = (
        ("body", ctypes.c_void_p),
        ("effort", ctypes.c_int64),
        ("result", ctypes.c_int64),
        ("skipped_in", ctypes.c_int32),
    )


def measure(stage: "CompiledStage", routes: Sequence[Route]) -> list[Profile]:
    """What each of the game's functions takes along some routes. Nothing is skipped after it."""
    codes, count = stage.machine.codes_of(stage.source)
    address = stage.machine.native.skipping_measure(codes, count)
    deque(_play(stage, _usable(routes)[:FEW_ROUTES]), 0)
    stage.machine.native.skipping_apply()
    return list((Profile * count).from_address(address)) if address else []


def skip_needless_work(
    stage: "CompiledStage", routes: Sequence[Route], profiles: list[Profile] | None = None
) -> bool:
    """Whether anything is skipped from now on. Without routes nothing is. It moves the stage."""
    routes = _usable(routes)
    routes = routes if _is_slow(stage, routes[:3]) else []
    profiles = measure(stage, routes) if profiles is None else profiles
    trials = [_Trial(stage, part) for part in (routes[:FEW_ROUTES], routes[FEW_ROUTES:])]
    if routes:
        _choose(stage, profiles, trials[:1])
        if apply_skipping(stage, profiles) and trials[1].effort() == math.inf:
            _choose(stage, profiles, trials)
    return apply_skipping(stage, profiles)


class _Trial:
    """Some routes, and what they showed while nothing was skipped."""

    def __init__(self, stage: "CompiledStage", routes: Sequence[Route]) -> None:
        self._stage, self._routes, began = stage, routes, stage.effort
        self._expected = list(_play(stage, routes))
        self.usual_effort = stage.effort - began

    def effort(self) -> float:
        """Of playing them again, or infinite if they show anything else."""
        began = self._stage.effort
        pairs = zip(_play(self._stage, self._routes), self._expected, strict=False)
        return self._stage.effort - began if all(a == b for a, b in pairs) else math.inf


def _choose(stage: "CompiledStage", profiles: list[Profile], trials: Sequence[_Trial]) -> None:
    costly, least = _costly(profiles), float(sum(trial.usual_effort for trial in trials))
    for profile in costly:
        profile.skipped_in = 0
    for profile in costly:
        profile.skipped_in = ALL_STEPS
        apply_skipping(stage, profiles)
        if (effort := sum(trial.effort() for trial in trials)) < least * (1 - LEAST_GAIN):
            least = effort
        else:
            profile.skipped_in = 0


def apply_skipping(stage: "CompiledStage", profiles: Sequence[Profile]) -> bool:
    """Whether anything is skipped from now on."""
    stage.machine.native.skipping_apply()
    stage.is_skipping = any(profile.skipped_in for profile in profiles)
    return stage.is_skipping


def _usable(routes: Sequence[Route]) -> list[Route]:
    usable = [route[:LONGEST_ROUTE] for route in routes if UNDO not in route]
    return sorted(usable, key=len, reverse=True)[:MOST_ROUTES]


def _is_slow(stage: "CompiledStage", routes: Sequence[Route]) -> bool:
    began, steps = stage.effort, len(list(_play(stage, routes)))
    return stage.effort - began > LEAST_EFFORT * steps


def _costly(profiles: list[Profile]) -> list[Profile]:
    """Callers come after the functions that they call, since the least skipping is the safest."""
    effort = max([profile.effort for profile in profiles], default=0)
    chosen = [p for p in profiles if p.result != VARIES and p.effort > LEAST_SHARE * effort]
    return sorted(chosen, key=lambda profile: profile.effort)[:MOST_TRIALS]


def _play(stage: "CompiledStage", routes: Sequence[Route]) -> Iterator[tuple[object, ...]]:
    for route in routes:
        stage.restart()
        for seen in map(stage.step, route):
            yield seen.grid.tobytes(), seen.status, seen.levels, seen.available, seen.frames
            if not goes_on(stage, seen):
                break
