"""Whether a game is the same each time that it is loaded.

Loading runs in CPython, out of the runtime's sight. So it is repeated, and the results compared.
"""

import dis
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType

from planner.actions import Route
from planner.engine.proofs.fingerprint import count_held, fingerprint_of_load
from planner.worlds.catalog.source import MODULE_PREFIX, Game

LOADS, LOADING_SECONDS = 16, 0.5
HASH_SEEDS = range(1, 7)
HASHING_NAMES = {"set", "frozenset", "hash", "keys", "items", "get_all_tags"}
"""With set displays, these are the ways to come by something that the hash seed decides."""
PATIENCE = 60
# The empty package spares each process the imports of `planner/__init__.py`.
LOADER = """
import pickle, sys, types
sys.modules["planner"] = package = types.ModuleType("planner")
package.__path__ = sys.argv[1:]
function, arguments = pickle.load(sys.stdin.buffer)
print("", function(*arguments))
"""


def doubt_about_loading(game: Game, seed: int) -> str | None:
    """The reason why no proof holds for the game, if there is one."""
    first, code = _traced_load(game, seed)
    until = time.monotonic() + LOADING_SECONDS
    for _ in range(LOADS):
        if fingerprint_of_load(game, seed) != first:
            return "a game that differs each time it is loaded, as by chance without a seed"
        if time.monotonic() > until:
            break
    if any(map(_may_hash, code)) and len({*_call_elsewhere(fingerprint_of_load, game, seed)}) > 1:
        return "a game that loads differently under another hash seed"
    return None


def count_held_elsewhere(game: Game, seed: int, routes: Sequence[Route]) -> int:
    """How many of the routes in a row clear their level in each of several other processes."""
    said = _call_elsewhere(count_held, game, seed, routes)
    return min(int(word) if word.isdigit() else 0 for word in said)


def _traced_load(game: Game, seed: int) -> tuple[str, set[CodeType]]:
    """With the game's own code that ran."""
    ran, before = set[CodeType](), sys.getprofile()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_globals.get("__name__") == MODULE_PREFIX + game.id:
            ran.add(frame.f_code)

    sys.setprofile(note)
    try:
        return fingerprint_of_load(game, seed), ran
    finally:
        sys.setprofile(before)


def _may_hash(code: CodeType) -> bool:
    has_display = dis.opmap["BUILD_SET"] in code.co_code[::2]
    has_constant = frozenset in map(type, code.co_consts)
    return has_display or has_constant or not HASHING_NAMES.isdisjoint(code.co_names)


def _call_elsewhere(function: Callable[..., object], *arguments: object) -> Iterator[bytes]:
    command = [sys.executable, "-P", "-c", LOADER, str(Path(__file__).parents[2])]
    usual = os.environ | {"OPENBLAS_NUM_THREADS": "1", "ONLY_RESET_LEVELS": "false"}
    for hash_seed in HASH_SEEDS:
        said = b"failure-%d" % hash_seed  # A call that fails is unlike any other.
        with suppress(subprocess.SubprocessError):
            said = subprocess.check_output(
                command,
                input=pickle.dumps((function, arguments)),
                env=usual | {"PYTHONHASHSEED": str(hash_seed)},
                stderr=subprocess.DEVNULL,
                timeout=PATIENCE,
            )
        yield said.split()[-1]
