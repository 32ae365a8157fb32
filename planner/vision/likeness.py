"""Compares two frames of one level: how far apart they are, and where a clicked thing has gone."""

import numpy as np

from planner.actions import CLICK, SIZE, Action, Grid
from planner.jit import kernel
from planner.vision.objects import Objects


@kernel
def displacement(grid: Grid, other: Grid) -> int:
    """How far cells must be carried, colour by colour and axis by axis, to make one the other."""
    surplus = np.zeros((2, 16, SIZE), np.int32)
    for y in range(SIZE):
        for x in range(SIZE):
            if grid[y, x] != other[y, x]:
                for colour, sign in ((grid[y, x] & 15, 1), (other[y, x] & 15, -1)):
                    surplus[0, colour, x] += sign
                    surplus[1, colour, y] += sign
    total = 0
    for line in surplus.reshape(-1, SIZE):
        carried = 0
        for count in line:
            carried += count
            total += abs(carried) + abs(count)
    return total


def aim(click: Action, then: Objects, now: Objects) -> Action:
    """The same click on the nearest thing of the same kind, if there is one."""
    thing = then.labels[click.y, click.x]
    alike = np.flatnonzero(now.kind == then.kind[thing])
    if not len(alike):
        return click
    right, down = now.x[alike] - then.x[thing], now.y[alike] - then.y[thing]
    nearest = np.argmin(abs(right) + abs(down))
    return Action(CLICK, click.x + int(right[nearest]), click.y + int(down[nearest]))
