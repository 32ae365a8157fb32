"""Finds the costly functions that a step can do without, by leaving each out and comparing.

Some games copy their whole scene for undo in each step, or paint every frame of an animation
themselves. A search needs neither. This is a guess from a sample of play, so only a search may ask
for it, and its routes are replayed on the unmodified game like any others.
"""

import ctypes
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
    deque(_play(stage, _usable(routes)[:4]), 0)
    stage.machine.native.skipping_apply()
    return list((Profile * count).from_address(address)) if address else []


def skip_needless_work(
    stage: "CompiledStage", routes: Sequence[Route], profiles: list[Profile] | None = None
) -> bool:
    """Whether anything is skipped from now on. Without routes nothing is. It moves the stage."""
    routes = _usable(routes)
    routes = routes if _is_slow(stage, routes[:3]) else []
    profiles = measure(stage, routes) if profiles is None else profiles
    began, expected = stage.effort, list(_play(stage, routes))
    least = stage.effort - began
    for profile in _costly(profiles) if routes else ():
        profile.skipped_in, began = ALL_STEPS, stage.effort
        apply_skipping(stage, profiles)
        is_same = all(a == b for a, b in zip(_play(stage, routes), expected, strict=False))
        if is_same and stage.effort - began < least * (1 - LEAST_GAIN):
            least = stage.effort - began
        else:
            profile.skipped_in = 0
    return apply_skipping(stage, profiles)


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
