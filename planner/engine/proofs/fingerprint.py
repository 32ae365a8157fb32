"""What a game comes to in CPython, in forms that can be compared between processes."""

import io
import pickle
from collections.abc import Sequence
from contextlib import suppress
from types import FunctionType, MethodType
from typing import Any

import xxhash
from arcengine import GameState

from planner.actions import RESET, Route
from planner.compiler.comparison import RANDOM_NAME
from planner.compiler.stepping import perform_in_full
from planner.worlds.catalog.source import MODULE_PREFIX, Game, instantiate
from planner.worlds.simulator.traits import module_of

PLAIN = int, float, bool, bytes, bytearray, type(None), list, tuple, dict, range
PICKLED = "arcengine", "collections", "numpy", "random", "fractions", MODULE_PREFIX.rstrip(".")
"""An object from any other package counts by its class alone."""


def fingerprint_of_load(game: Game, seed: int) -> str:
    instance = instantiate(game, seed)
    return fingerprint([instance, _variables(module_of(instance))])


def count_held(game: Game, seed: int, routes: Sequence[Route]) -> int:
    instance = instantiate(game, seed)
    for count, route in enumerate([(RESET,), *routes]):
        for action in route:
            with suppress(Exception):  # The toolkit plays on.
                perform_in_full(instance, *action)
        if instance._score < game.start_level + count and instance._state is not GameState.WIN:
            return count - 1
    return len(routes)


def fingerprint(item: object) -> str:
    file = io.BytesIO()
    _Pickler(file).dump(item)
    return xxhash.xxh3_128_hexdigest(file.getvalue())


def _variables(scope: Any) -> dict[str, Any]:
    found = {name: item for name, item in scope.items() if not name.startswith("__")}
    return found | {"": [_variables(sibling) for sibling in scope.get("__siblings__", ())]}


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self._opened: set[int] = set()

    def persistent_id(self, item: Any) -> object:
        """What is written in place of an item, or None if that is pickled as usual."""
        if type(item) in PLAIN:
            return None
        if type(item) is str:
            return b"" if RANDOM_NAME.fullmatch(item) else [item.encode(errors="replace")]
        if isinstance(item, set | frozenset):
            return self._members(item)
        if isinstance(item, type | FunctionType | MethodType):
            return [item.__qualname__, self._held_by(item)]
        is_pickled = type(item).__module__.partition(".")[0] in PICKLED
        return None if is_pickled else type(item).__name__.encode()

    def _members(self, members: Any) -> object:
        """Objects may lead back to their set, so they count only by their number."""
        plain = (member for member in members if type(member) in (*PLAIN, str, frozenset))
        return [len(members), *sorted(map(fingerprint, plain))]

    def _held_by(self, code: Any) -> object:
        if id(code) in self._opened or not str(code.__module__).startswith(MODULE_PREFIX):
            return None
        self._opened.add(id(code))
        if isinstance(code, type):
            return _variables(vars(code))
        cells = [cell for cell in code.__closure__ or () if cell != type(cell)()]
        return [code.__defaults__, [cell.cell_contents for cell in cells]]
