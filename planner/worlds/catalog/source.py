"""A game on disk, and running its source file."""

import builtins
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcengine import ARCBaseGame

from planner.errors import PlannerError, one_line
from planner.worlds.catalog.imports import Importer, compiled, findable

MODULE_PREFIX = "arc_agi_3."
"""The toolkit names a game's module so, with the id after it."""
PLACEHOLDER = "placeholder"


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
    """The index of the level to begin with. What is found past 0 is always labelled so."""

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
        Importer(module).install()
        with findable(module["__name__"]):
            exec(compiled(source, str(game.source)), module)
        cls = module.get(game.class_name)
        if not (isinstance(cls, type) and issubclass(cls, ARCBaseGame)):
            raise PlannerError(f"{game.source} defines no game class {game.class_name}")
        cls.__home__ = module  # type: ignore[attr-defined]
        arguments: dict[str, Any] = {"seed": seed} if _takes_seed(cls) else {}
        return _skip_to(cls(**arguments), game.start_level)
    except PlannerError:
        raise
    except (Exception, SystemExit) as error:
        raise PlannerError(f"{game.source} does not load: {one_line(error)}") from error


def modules_of(instance: ARCBaseGame) -> list[dict[str, Any]]:
    """The globals of the game's file, and of its other modules. None is in `sys.modules`."""
    home = vars(type(instance))["__home__"]
    return [home, *home["__siblings__"]]


def kind_of_baselines(baselines: Sequence[int], stated: str) -> str:
    """Many games list 1, 2, 3 and so on, for want of figures from people."""
    counts_up = tuple(baselines[:3]) == (1, 2, 3) and list(baselines) == sorted({*baselines})
    is_made_up = counts_up and baselines[-1] <= len(baselines) + 1
    return PLACEHOLDER if stated == "human" and is_made_up else stated


def _skip_to(instance: ARCBaseGame, index: int) -> ARCBaseGame:
    if index and index >= len(instance._levels):
        raise PlannerError(
            f"level {index + 1} cannot be entered: the last is {len(instance._levels)}"
        )
    if index:  # With an action counted, the opening RESET sets up this level and not the first.
        instance._current_level_index = instance._score = index
        instance._action_count = 1
    return instance


def _takes_seed(cls: type) -> bool:
    return "seed" in inspect.signature(cls).parameters
