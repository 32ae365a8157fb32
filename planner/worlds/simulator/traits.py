"""What a game's code gives away about the shortcuts that are safe for it."""

import dis
import re
from collections import defaultdict
from itertools import pairwise, starmap
from types import CodeType, FunctionType
from typing import Any

from arcengine import ARCBaseGame

from planner.worlds.catalog.files import own_files
from planner.worlds.catalog.source import Game
from planner.worlds.catalog.source import modules_of as modules_of

GLOBAL_RANDOM = re.compile(
    rb"random(\.(?!default_rng)[a-z]\w*| as\b| import\b[^#\n]*(\b(?!default_rng|as\b)[a-z]|[*(]))"
)
STORES = {"STORE_ATTR", "STORE_GLOBAL"}
MUTATORS = {"append", "extend", "insert", "pop", "popleft", "remove", "clear", "add", "discard"}


def uses_global_random(game: Game) -> bool:
    return any(GLOBAL_RANDOM.search(path.read_bytes()) for path in own_files(game))


def module_of(game: ARCBaseGame) -> dict[str, Any]:
    """The globals of the game's file."""
    return modules_of(game)[0]


def drawing_has_effects(game: ARCBaseGame) -> bool:
    """Whether an overlay, or a function that it names, changes an attribute or a global.

    Such a game may count frames as it draws them, on a path too rare for the self-check to meet.
    """
    functions = _functions(modules_of(game))
    pending = functions.pop("render_interface", [])
    while pending:
        code = pending.pop()
        if any(starmap(_writes, pairwise(dis.get_instructions(code)))):
            return True
        for name in code.co_names:
            pending += functions.pop(name, [])
    return False


def _writes(first: dis.Instruction, second: dis.Instruction) -> bool:
    is_method = first.opname == second.opname == "LOAD_ATTR"
    return second.opname in STORES or (is_method and second.argval in MUTATORS)


def _functions(modules: list[dict[str, Any]]) -> dict[str, list[CodeType]]:
    """The game's functions and methods, by name."""
    classes = [vars(item) for each in modules for item in each.values() if isinstance(item, type)]
    found = defaultdict(list)
    for scope in [*modules, *classes]:
        for name, item in scope.items():
            if isinstance(item, FunctionType) and item.__module__ == modules[0]["__name__"]:
                found[name].append(item.__code__)
    return found
