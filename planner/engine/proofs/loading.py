"""Whether a game is the same each time that it is loaded.

Loading runs in CPython, out of the runtime's sight. So it is watched, repeated, and compared.
"""

import dis
import time
from collections.abc import Callable, Sequence
from types import CodeType

from planner.actions import Route
from planner.engine.proofs.fingerprint import count_held, fingerprint_of_load
from planner.worlds.catalog.chance import watch_loading
from planner.worlds.catalog.elsewhere import call_elsewhere
from planner.worlds.catalog.source import Game

LOADS, LOADING_SECONDS = 16, 0.5
HASH_SEEDS = range(1, 7)
HASHING_NAMES = {"set", "frozenset", "hash", "keys", "items", "get_all_tags"}
"""With set displays, these are the ways to come by something that the hash seed decides."""


def doubt_about_loading(game: Game, seed: int) -> str | None:
    """The reason why no proof holds for the game, if there is one."""
    chance, code = watch_loading(game, seed)
    if chance:
        return f"a game that may differ each time it is loaded, since it uses {chance}"
    first = fingerprint_of_load(game, seed)
    until = time.monotonic() + LOADING_SECONDS
    for _ in range(LOADS):
        if fingerprint_of_load(game, seed) != first:
            return "a game that differs each time it is loaded, as by chance without a seed"
        if time.monotonic() > until:
            break
    if any(map(_may_hash, code)):
        found = set(_under_each_hash_seed(fingerprint_of_load, game, seed))
        if len(found) > 1 or None in found:
            return "a game that loads differently under another hash seed"
    return None


def count_held_elsewhere(game: Game, seed: int, routes: Sequence[Route]) -> int:
    """How many of the routes in a row clear their level in each of several other processes."""
    return min(
        max(count or 0, 0) for count in _under_each_hash_seed(count_held, game, seed, routes)
    )


def _may_hash(code: CodeType) -> bool:
    has_display = dis.opmap["BUILD_SET"] in code.co_code[::2]
    has_constant = frozenset in map(type, code.co_consts)
    return has_display or has_constant or not HASHING_NAMES.isdisjoint(code.co_names)


def _under_each_hash_seed[T](function: Callable[..., T], *arguments: object) -> list[T | None]:
    return [call_elsewhere(function, *arguments, PYTHONHASHSEED=str(n)) for n in HASH_SEEDS]
