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

    def read(self) -> bytes:
        try:
            return self.source.read_bytes()
        except OSError as error:
            raise PlannerError(f"cannot read {self.source}: {error.strerror}") from error


def instantiate(
    game: Game, seed: int, code: CodeType | None = None, names: Mapping[str, Any] | None = None
) -> ARCBaseGame:
    """Run the source in a module of its own, so that no two instances share any state.

    `code` stands in for the compiled source, and `names` are extra globals for it.
    """
    module = {"__name__": MODULE_PREFIX + game.id, "__builtins__": builtins, **(names or {})}
    source = game.read()
    try:
        exec(code or _compile(source, str(game.source)), module)
        cls = module.get(game.class_name)
        if not (isinstance(cls, type) and issubclass(cls, ARCBaseGame)):
            raise PlannerError(f"{game.source} defines no game class {game.class_name}")
        arguments: dict[str, Any] = {"seed": seed} if _takes_seed(cls) else {}
        return cls(**arguments)
    except PlannerError:
        raise
    except (Exception, SystemExit) as error:
        raise PlannerError(f"{game.source} does not load: {one_line(error)}") from error


def _takes_seed(cls: type) -> bool:
    return "seed" in inspect.signature(cls).parameters


@functools.lru_cache(maxsize=4)
def _compile(source: bytes, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)
