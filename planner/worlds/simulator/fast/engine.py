"""Handing the fast classes to one game, through an `__import__` of its own."""

import builtins
import functools
from importlib.metadata import version
from types import ModuleType
from typing import Any

from planner.worlds.simulator.fast.camera import Camera
from planner.worlds.simulator.fast.copying import deepcopy
from planner.worlds.simulator.fast.level import Level
from planner.worlds.simulator.fast.sprite import Sprite

KNOWN_VERSIONS = ("0.9.3",)
"""The arcengine releases whose behaviour the fast classes copy."""

_FAST = {"Sprite": Sprite, "Level": Level, "Camera": Camera, "deepcopy": deepcopy}


def engine_version() -> str:
    return version("arcengine")


def fast_names() -> dict[str, Any]:
    """Globals under which a game's `import arcengine` finds the fast classes."""
    return {"__builtins__": {**vars(builtins), "__import__": _import}}


def compile_kernels() -> None:
    one, other = Sprite([[0]]), Sprite([[0]])
    Camera(width=1).render([one])
    Level([one]).get_sprite_at(0, 0)
    one.collides_with(other)
    deepcopy([])


def _import(name: str, *arguments: Any, **options: Any) -> ModuleType:
    module = builtins.__import__(name, *arguments, **options)
    return _private(module) if name.partition(".")[0] in ("arcengine", "copy") else module


@functools.cache
def _private(module: ModuleType) -> ModuleType:
    twin = ModuleType(module.__name__)
    vars(twin).update({name: _FAST.get(name, item) for name, item in vars(module).items()})
    return twin
