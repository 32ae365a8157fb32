"""The figures that a board's first picture suggests: shapes to fill, and ends to join.

A figure is a list of cells. Where several would do, each call draws one by chance.
"""

import random
from collections.abc import Collection, Iterator

import numpy as np

from planner.actions import Route
from planner.guess.planning.breadth_first import reachable
from planner.vision.board import Board
from planner.vision.objects import Column

LARGEST_SHAPE = 40
MOST_ALIKE = 4
"""An end has a colour that is on no more cells than this."""


def cells_of(colours: Column, colour: int) -> list[int]:
    cells: list[int] = np.flatnonzero(colours == colour).tolist()
    return cells


def shapes(colours: Column) -> list[list[int]]:
    """The cells of each colour but the commonest, the fewest first."""
    groups = sorted((cells_of(colours, colour) for colour in np.unique(colours)), key=len)
    return [cells for cells in groups[:-1] if len(cells) <= LARGEST_SHAPE]


def ends(board: Board, colours: Column) -> list[int]:
    """Cells of a rare colour that stand alone."""
    rare = [cell for cells in shapes(colours) if len(cells) <= MOST_ALIKE for cell in cells]
    return [cell for cell in rare if colours[cell] not in colours[board.neighbours(cell)]]


def tracing(board: Board, shape: Collection[int], chance: random.Random) -> list[int]:
    """The cells of a shape depth first, so that most come straight after a neighbour."""
    stack, order = chance.sample(list(shape), len(shape)), list[int]()
    while stack:
        if (cell := stack.pop()) in shape and cell not in order:
            order.append(cell)
            stack += chance.sample(near := board.neighbours(cell), len(near))
    return order


def line(
    board: Board, start: int, end: int | None, free: Collection[int], chance: random.Random
) -> list[int]:
    """A shortest line over free cells, or none. Without an `end`, it goes to the farthest."""
    # One order of directions for the whole line keeps its corners few.
    ranks = {way: chance.random() for way in (1, -1, board.shape[1], -board.shape[1])}

    def steps(cell: int) -> Iterator[tuple[Route, int]]:
        ahead = [near for near in board.neighbours(cell) if near in free or near == end]
        return (((), near) for near in sorted(ahead, key=lambda near: ranks[near - cell]))

    for path in reachable(start, steps):
        if path.state == end:
            break
    cells = [path.state]
    while path.before:
        cells.append((path := path.before).state)
    return cells[::-1] if end in (None, cells[0]) else []
