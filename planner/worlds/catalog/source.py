"""A game on disk, and running its source file."""

import builtins
import functools
import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

from arcengine import ARCBaseGame

from planner.errors import PlannerError, one_line
from planner.worlds.catalog.siblings import Importer, sibling_files

MODULE_PREFIX = "arc_agi_3."
"""The toolkit names a game's module so, with the id after it."""


@dataclass(frozen=True)
class Game:
    """A local game: its metadata, and where its source is."""

    id: str
    """The full id, version included."""
    source: Path
    class_name: str
    title: str = ""
    tags: tuple[str, ...] = ()
    baselines: tuple[int, ...] = ()
    """Reference actions per level. Only results read these; the search never does."""
    baseline_kind: str = "human"
    start_level: int = 0
    """The index of the level to begin with. Only `check` skips levels, and it says so."""

    def read(self) -> bytes:
        try:
            return self.source.read_bytes()
        except OSError as error:
            raise PlannerError(f"cannot read {self.source}: {error.strerror}") from error


def instantiate(game: Game, seed: int, names: Mapping[str, Any] | None = None) -> ARCBaseGame:
    """Run the source in a module of its own, so that no two instances share any state.

    `names` are extra globals for it.
    """
    module = {"__name__": MODULE_PREFIX + game.id, "__builtins__": builtins, **(names or {})}
    module["__file__"] = str(game.source)
    source = game.read()
    try:
        if siblings := sibling_files(game.source):
            Importer(module, siblings).install()
        exec(_compile(source, str(game.source)), module)
        cls = module.get(game.class_name)
        if not (isinstance(cls, type) and issubclass(cls, ARCBaseGame)):
            raise PlannerError(f"{game.source} defines no game class {game.class_name}")
        arguments: dict[str, Any] = {"seed": seed} if _takes_seed(cls) else {}
        return _skip_to(cls(**arguments), game.start_level)
    except PlannerError:
        raise
    except (Exception, SystemExit) as error:
        raise PlannerError(f"{game.source} does not load: {one_line(error)}") from error


def _skip_to(instance: ARCBaseGame, index: int) -> ARCBaseGame:
    if index:  # With an action counted, the opening RESET sets up this level and not the first.
        instance._current_level_index = instance._score = index
        instance._action_count = 1
    return instance


def _takes_seed(cls: type) -> bool:
    return "seed" in inspect.signature(cls).parameters


@functools.lru_cache(maxsize=4)
def _compile(source: bytes, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)
