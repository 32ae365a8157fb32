"""Finds what a key press moved, by comparing the frames before and after it."""

from dataclasses import dataclass, field

import cc3d
import numpy as np
from numba import njit

from planner.actions import SIZE, Grid
from planner.live.scene import BLANK, Scene
from planner.vision.motion import steps_along
from planner.vision.objects import Column


@dataclass(eq=False)
class Body:
    """Cells that move as one."""

    ys: Column
    xs: Column
    colours: Grid
    gains: dict[int, int] = field(default_factory=dict)
    """Per axis (0 is y), the cells that it moves when the key for down or right is pressed."""

    @property
    def colour(self) -> int:
        return int(np.bincount(self.colours).argmax())

    @property
    def middle(self) -> tuple[float, float]:
        return (self.ys.min() + self.ys.max()) / 2, (self.xs.min() + self.xs.max()) / 2

    def shows_in(self, grid: Grid) -> bool:
        return bool(np.count_nonzero(grid[self.ys, self.xs] == self.colours) >= 0.7 * len(self.ys))

    def swept(self, grid: Grid, at: tuple[int, int], axis: int, step: int) -> int:
        """The colours, one bit each, that it passes over in a step from the offset `at`."""
        return _swept(grid, self.ys, self.xs, at[0], at[1], axis, step)


def find_moved(before: Scene, after: Scene, axis: int) -> list[tuple[Body, int]]:
    """Each body that moved along `axis`, as it stands in `after`, with the length of its step."""
    steps = steps_along(before.grid, after.grid, axis)
    moved = []
    for step in set(steps[steps != 0].tolist()):
        ys, xs = np.nonzero(steps == step)
        groups = _groups(ys, xs)
        for group in range(1, groups.max() + 1):
            y, x = ys[groups == group], xs[groups == group]
            own = before.grid[y, x]
            y, x = y + step * (axis == 0), x + step * (axis == 1)
            inside = (y >= 0) & (y < SIZE) & (x >= 0) & (x < SIZE)
            if inside.sum() > 1:
                moved.append((Body(y[inside], x[inside], own[inside]), step))
    return sorted(moved, key=lambda pair: (-len(pair[0].ys), pair[0].xs[0]))


def find_again(bodies: list[Body], grid: Grid) -> list[Body]:
    """The same bodies wherever they now stand, or none unless all are found."""
    grid, found = grid.copy(), []
    for body in sorted(bodies, key=lambda body: body.xs.min()):
        dy, dx = _best_match(grid, body.ys, body.xs, body.colours)
        moved = Body(body.ys + dy, body.xs + dx, body.colours, body.gains)
        if not moved.shows_in(grid):
            return []
        grid[moved.ys, moved.xs] = BLANK
        found.append((bodies.index(body), moved))
    return [body for _, body in sorted(found, key=lambda pair: pair[0])]


@njit(cache=True)
def _best_match(grid: Grid, ys: Column, xs: Column, colours: Grid) -> tuple[int, int]:
    """The leftmost of the offsets at which most cells match."""
    best, fewest = (0, 0), len(ys) // 3 + 1
    for dx in range(-xs.min(), SIZE - xs.max()):
        for dy in range(-ys.min(), SIZE - ys.max()):
            wrong = 0
            for i in range(len(ys)):
                wrong += grid[ys[i] + dy, xs[i] + dx] != colours[i]
                if wrong >= fewest:
                    break
            if wrong < fewest:
                best, fewest = (dy, dx), wrong
    return best


def _groups(ys: Column, xs: Column) -> Column:
    """Number cells by cluster, bridging the gaps left where something lies across a body."""
    grown = np.zeros((SIZE + 2, SIZE + 2), np.uint8)
    for dy in (0, 2):
        for dx in (0, 2):
            grown[ys + dy, xs + dx] = 1
    grown[ys + 1, xs + 1] = 1
    return np.asarray(cc3d.connected_components(grown, connectivity=8)[ys + 1, xs + 1])


@njit(cache=True)
def _swept(grid: Grid, ys: Column, xs: Column, dy: int, dx: int, axis: int, step: int) -> int:
    colours = 0
    sign = 1 if step > 0 else -1
    for i in range(len(ys)):
        for length in range(sign, step + sign, sign):
            y = ys[i] + dy + length * (axis == 0)
            x = xs[i] + dx + length * (axis == 1)
            colours |= 1 << (grid[y, x] if 0 <= y < SIZE and 0 <= x < SIZE else BLANK)
    return colours
