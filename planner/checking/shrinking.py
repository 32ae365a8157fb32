"""Delta debugging: leaves out ever smaller runs of a path's actions."""

from collections.abc import Callable

from planner.actions import Route


def shrink(path: Route, until_end: Callable[[Route], Route | None], most_steps: int) -> Route:
    """`until_end` cuts a trial where it ends as `path` does, or gives None if it does not."""
    size = len(path) // 2
    while size:
        start = 0
        while start < len(path) - 1 and most_steps > 0:
            most_steps -= len(path)
            if found := until_end(path[:start] + path[min(start + size, len(path) - 1) :]):
                path = found
            else:
                start += size
        size //= 2
    return path
