"""Whether loading a game depends on the clock, or on a random generator without a seed.

Loading it twice may not show that: a clock's second lasts long, and a coin may fall the same way.
"""

import random
import re
import sys
import time
from datetime import date
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from planner.worlds.catalog.files import own_files
from planner.worlds.catalog.source import MODULE_PREFIX, Game, instantiate
from planner.worlds.generators import OwnGenerators

SOURCES = re.compile(rb"random|secrets|datetime|import time|from time|, time\b")
CLOCKS = {"now", "today", "utcnow"}
PER_PROCESS = {"getpid", "getppid", "urandom"}
ENTROPY = random.SystemRandom.getrandbits.__code__, random.SystemRandom.random.__code__
"""NumPy seeds its generators through these too."""


class Loading(NamedTuple):
    chance: str | None
    """What it has consulted, if that can differ from one load to the next."""
    code: set[CodeType]
    """The game's own that ran."""


def loads_by_chance(game: Game, seed: int) -> bool:
    may = any(SOURCES.search(path.read_bytes()) for path in own_files(game))
    return may and watch_loading(game, seed).chance is not None


def watch_loading(game: Game, seed: int) -> Loading:
    states = [_generators_after(game, seed) for _ in range(2)]  # Libraries are imported now.
    causes = ["a random generator without a seed"] * _has_drawn(*states)
    ran, before = set[CodeType](), sys.getprofile()

    def note(frame: FrameType, event: str, called: Any) -> None:
        is_own = frame.f_globals.get("__name__") == MODULE_PREFIX + game.id
        if event == "call" and is_own:
            ran.add(frame.f_code)
        elif event == "call" and _seeds_by_chance(frame):
            causes.append("a random generator without a seed")
        elif event == "c_call" and is_own and _is_changeable(called):
            causes.append(f"{called.__qualname__}()")

    with OwnGenerators():
        sys.setprofile(note)
        try:
            instantiate(game, seed)
        finally:
            sys.setprofile(before)
    return Loading(next(iter(causes), None), ran)


def _generators_after(game: Game, seed: int) -> list[tuple[Any, Any]]:
    """The state of each global generator before and after."""
    with OwnGenerators():
        before = _states()
        instantiate(game, seed)
        return list(zip(before, _states(), strict=True))


def _states() -> tuple[Any, Any]:
    _, words, place, *_ = np.random.get_state()
    return random.getstate(), (np.asarray(words).tobytes(), place)


def _has_drawn(one: list[tuple[Any, Any]], other: list[tuple[Any, Any]]) -> bool:
    """A generator that has moved, and not to where a seed would bring it each time."""
    return any(a[0] != a[1] != b[1] for a, b in zip(one, other, strict=True))


def _seeds_by_chance(frame: FrameType) -> bool:
    is_seed = frame.f_code is random.Random.seed.__code__
    return frame.f_code in ENTROPY or (is_seed and frame.f_locals["a"] is None)


def _is_changeable(function: Any) -> bool:
    owner, name = function.__self__, function.__name__
    is_date = name in CLOCKS and isinstance(owner, type) and issubclass(owner, date)
    return is_date or (owner is time and name != "sleep") or name in PER_PROCESS
