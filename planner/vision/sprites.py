"""Sprites: cells that move as one. Finds those that moved between two frames, and draws them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.actions import SIZE, Grid
from planner.jit import inlined, kernel
from planner.vision.objects import Column, find_objects
from planner.vision.scene import COLOURS, census

type Offset = tuple[int, int]
"""Down, and to the right."""
type Cells = Column
"""Rows of (y, x, colour)."""

EDGE = COLOURS
"""The colour of all that lies beyond the screen."""
LARGEST_COLOUR = 700
"""A colour with more cells than this is scenery."""
IN_SIGHT = 0.6
"""So much of a sprite must show for it to be recognised."""
WIDEST_GAP = 3
"""Parts of one sprite may be so far apart, where something lies across it."""


class Move(NamedTuple):
    cells: Cells
    """As they stood before."""
    shift: Offset


def find_moves(before: Grid, after: Grid) -> list[Move]:
    """The sprites that moved, largest first."""
    moving, changed = _moving_colours(before, after), before != after
    (parts, gone), (_, come) = (_parts(grid, moving, changed) for grid in (before, after))
    if len(gone) == len(come) > 1 and _is_compact(gone):  # It may have turned as it went.
        shift = (come - gone)[0, :2]
        same_cells = (come[:, :2] - gone[:, :2] == shift).all()
        if shift.any() and same_cells and (np.sort(gone[:, 2]) == np.sort(come[:, 2])).all():
            return [Move(gone, (int(shift[0]), int(shift[1])))]
    cells = cells_of(before, parts > 0)
    owners, shifts = _group(cells, parts[parts > 0], before, after)
    moves = [Move(cells[owners == i], (dy, dx)) for i, (dy, dx) in enumerate(shifts.tolist())]
    return sorted((m for m in moves if len(m.cells) > 1), key=lambda move: -len(move.cells))


def _is_compact(cells: Cells) -> bool:
    """Whether they fill half of their box, as two sprites that stand apart do not."""
    return bool(2 * len(cells) > (np.ptp(cells[:, :2], axis=0) + 1).prod())


def cells_of(grid: Grid, chosen: NDArray[np.bool_]) -> Cells:
    return np.column_stack((*np.nonzero(chosen), grid[chosen]))


def _parts(
    grid: Grid, moving: NDArray[np.bool_], changed: NDArray[np.bool_]
) -> tuple[Column, Cells]:
    """Numbers the patches of the moving colours. Also gives the cells of those that changed."""
    parts = find_objects(grid, ~moving[grid & 15], corners=True).labels + 1
    touched = np.bincount(parts[changed], minlength=parts.max() + 1) > 0
    touched[0] = False
    return parts.astype(np.int64), cells_of(grid, touched[parts])


@kernel
def _moving_colours(before: Grid, after: Grid) -> NDArray[np.bool_]:
    """Where two colours trade places, the rarer moved and the commoner is the floor."""
    votes, counts = np.zeros(COLOURS, np.int64), census(before) + census(after)
    for y in range(SIZE):
        for x in range(SIZE):
            old, new = before[y, x] & 15, after[y, x] & 15
            if old != new:
                rarer, commoner = (old, new) if counts[old] < counts[new] else (new, old)
                votes[rarer] += 2
                votes[commoner] -= 1
    return (votes > 0) & (counts <= 2 * LARGEST_COLOUR)


@kernel
def _group(cells: Cells, parts: Column, before: Grid, after: Grid) -> tuple[Column, Column]:
    """Per cell, the number of its sprite or -1, and per sprite, its shift.

    A part goes with a larger one beside it if it can, since a small part fits many shifts.
    """
    areas = np.bincount(parts) if len(parts) else parts
    owners, count = np.full(len(cells), -1), 0
    shifts, boxes = np.zeros((len(areas), 2), np.int64), np.zeros((len(areas), 4), np.int64)
    for part in np.argsort(-areas, kind="mergesort"):
        own = cells[parts == part]
        if not len(own):
            break
        box = np.array((-own[:, 0].min(), -own[:, 1].min(), own[:, 0].max(), own[:, 1].max()))
        owner = count
        for other in range(count - 1, -1, -1):
            near = min((box[:2] + boxes[other, 2:]).min(), (box[2:] + boxes[other, :2]).min())
            found = _found(own, after, shifts[other, 0], shifts[other, 1])
            if near >= -WIDEST_GAP and found > max(
                IN_SIGHT * len(own), _found(own, after, 0, 0) - 1
            ):
                owner = other
        if owner == count:
            shifts[count], boxes[count] = _best_shift(own, before, after), box
            if not shifts[count].any():
                continue
            count += 1
        boxes[owner] = np.maximum(boxes[owner], box)
        owners[parts == part] = owner
    return owners, shifts[:count]


@kernel
def _best_shift(own: Cells, before: Grid, after: Grid) -> tuple[int, int]:
    """The shortest of the shifts after which most of a patch of one colour is found again."""
    best, most = (0, 0), max(_found(own, after, 0, 0), int(IN_SIGHT * len(own)))
    if most == len(own):
        return best
    tried = np.zeros((2 * SIZE, 2 * SIZE), np.bool_)
    for y, x in np.argwhere((after == own[0, 2]) & (before != after)):
        for i in range(len(own)):
            dy, dx = y - own[i, 0], x - own[i, 1]
            if not tried[dy, dx]:
                tried[dy, dx] = True
                found = _found(own, after, dy, dx)
                if found > most or (
                    found == most and abs(dy) + abs(dx) < abs(best[0]) + abs(best[1])
                ):
                    best, most = (dy, dx), found
    return best


@kernel
def _found(cells: Cells, grid: Grid, dy: int, dx: int) -> int:
    found = 0
    for i in range(len(cells)):
        found += colour_at(grid, cells[i, 0] + dy, cells[i, 1] + dx) == cells[i, 2]
    return found


@inlined
def colour_at(grid: Grid, y: int, x: int) -> int:
    return grid[y, x] & 15 if 0 <= y < SIZE and 0 <= x < SIZE else EDGE


@kernel
def colours_under(grid: Grid, cells: Cells, y: int, x: int) -> Column:
    return np.array([colour_at(grid, y + cells[i, 0], x + cells[i, 1]) for i in range(len(cells))])


@kernel
def likeness(grid: Grid, cells: Cells, y: int, x: int) -> float:
    """The share of a sprite's colours that show at a place, whichever way it faces."""
    shown = np.bincount(colours_under(grid, cells, y, x), minlength=EDGE + 1)
    shared = np.minimum(shown, np.bincount(cells[:, 2], minlength=EDGE + 1)).sum()
    return float(shared / max(len(cells) - shown[EDGE], len(cells) / 4))


@kernel
def draw(grid: Grid, cells: Cells, y: int, x: int) -> None:
    for i in range(len(cells)):
        if colour_at(grid, y + cells[i, 0], x + cells[i, 1]) != EDGE:
            grid[y + cells[i, 0], x + cells[i, 1]] = cells[i, 2]


@kernel
def copy_cells(grid: Grid, source: Grid, cells: Cells, y: int, x: int) -> None:
    for i in range(len(cells)):
        row, column = y + cells[i, 0], x + cells[i, 1]
        if colour_at(grid, row, column) != EDGE:
            grid[row, column] = source[row, column]


@kernel
def swept(grid: Grid, cells: Cells, y: int, x: int, dy: int, dx: int) -> int:
    """The colours, one bit each, that a sprite meets on its way. A slanting move is a jump."""
    colours, steps = 0, 1 if dy and dx else abs(dy + dx)
    own = np.zeros(SIZE, np.int64)  # A row in each word.
    for i in range(len(cells)):
        if colour_at(grid, y + cells[i, 0], x + cells[i, 1]) != EDGE:
            own[y + cells[i, 0]] |= 1 << x + cells[i, 1]
    down, right = dy // max(steps, 1), dx // max(steps, 1)
    for i in range(len(cells)):
        for step in range(1, steps + 1):
            row, column = y + cells[i, 0] + down * step, x + cells[i, 1] + right * step
            colour = colour_at(grid, row, column)
            if colour != EDGE and own[row] >> column & 1:
                break  # The rest of the way is that cell's.
            colours |= 1 << colour
    return colours
