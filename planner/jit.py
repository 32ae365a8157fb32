"""Numba, with a cache that works wherever the planner is installed."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba

from planner.errors import PlannerError
from planner.files import cache_folder


def _can_cache() -> bool:
    """Numba writes beside the source, and raises if it can write nowhere."""
    config: Any = numba.config
    try:
        if not config.CACHE_DIR and not os.access(Path(__file__).parent, os.W_OK):
            config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(cache_folder("numba"))
    except PlannerError:
        return False
    return True


_CACHES = _can_cache()


def kernel[F: Callable[..., Any]](function: F) -> F:
    return cast(F, numba.njit(cache=_CACHES)(function))


def inlined[F: Callable[..., Any]](function: F) -> F:
    return cast(F, numba.njit(cache=_CACHES, inline="always")(function))
