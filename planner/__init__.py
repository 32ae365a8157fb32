"""A search and planning agent for ARC-AGI-3. public.py lists what it offers."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from planner.public import *  # noqa: F403
else:
    # Importing all of it takes over a second, which `planner --help` should not have to wait for.
    def __getattr__(name):
        if name == "__all__" or not name.startswith("_"):
            public = import_module("planner.public")
            globals().update({each: getattr(public, each) for each in ["__all__", *public.__all__]})
        if name not in globals():
            raise AttributeError(f"module 'planner' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return __getattr__("__all__")
