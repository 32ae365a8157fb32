"""Delta debugging: leaves out ever smaller runs of a path's actions."""

import time
from collections.abc import Callable

from planner.actions import Route


def shrink(path: Route, until_end: Callable[[Route], Route | None], seconds: float) -> Route:
    """`until_end` cuts a trial where it ends as `path` does, or gives None if it does not."""
    size, deadline = len(path) // 2, time.monotonic() + seconds
    while size:
        start = 0
        while start < len(path) - 1 and time.monotonic() < deadline:
            if found := until_end(path[:start] + path[min(start + size, len(path) - 1) :]):
                path = found
            else:
                start += size
        size //= 2
    return path
