"""Shows what the arrows move in a place that it has not been to."""

from numba import njit

from planner.actions import SIZE, Grid
from planner.vision.objects import Column


@njit(cache=True)
def picture(ground: Grid, cells: Column, down: int, right: int) -> Grid:
    """`ground` with the moving cells on it, after so many presses.

    `cells` has rows of (y, x, step down, step right, colour).
    """
    grid = ground.copy()
    for i in range(len(cells)):
        y, x = cells[i, 0] + down * cells[i, 2], cells[i, 1] + right * cells[i, 3]
        if 0 <= y < SIZE and 0 <= x < SIZE:
            grid[y, x] = cells[i, 4]
    return grid


@njit(cache=True)
def count_joins(ground: Grid, floor: int, cells: Column, down: int, right: int) -> int:
    """Rises with the cells that land on their own colour, and falls with those on other things."""
    joins = 0
    for i in range(len(cells)):
        y, x = cells[i, 0] + down * cells[i, 2], cells[i, 1] + right * cells[i, 3]
        if 0 <= y < SIZE and 0 <= x < SIZE and ground[y, x] != floor:
            joins += 4 if ground[y, x] == cells[i, 4] else -1
    return joins
