"""Finds the board of square cells that a level is played on."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_opening

from planner.actions import CLICK, SIZE, Action, Grid
from planner.vision.counters import Mask
from planner.vision.objects import Column, find_objects
from planner.vision.scene import COLOURS

WAYS = (-1, 0), (1, 0), (0, -1), (0, 1)
"""Up, down, left and right, as (down, right)."""
WIDEST_GAP = 3
MOST_VOTES = 12
WIDEST_RIM = 2
AGREED = 0.75
"""The share of the boxes that must lie on the board's lines. The rest are displays and marks."""


class Board:
    """Cells are numbered in reading order. Each is `side` wide, and `pitch` from the next."""

    def __init__(self, pitch: int, side: int, top: int, left: int) -> None:
        self.pitch, self.side, self.layout = pitch, side, (pitch, side, top, left)
        ys, xs = (np.arange(first, SIZE - side + 1, pitch) for first in (top, left))
        self.shape = len(ys), len(xs)
        within = np.arange(side)[:, None] * SIZE + np.arange(side)
        self.pixels: Column = (ys[:, None] * SIZE + xs).reshape(-1, 1) + within.ravel()
        """Per cell, its places in a flattened frame."""
        self._cells = np.full(SIZE * SIZE, -1)
        self._cells[self.pixels] = np.arange(len(self))[:, None]

    def __len__(self) -> int:
        return len(self.pixels)

    def colours(self, grid: Grid) -> Column:
        """The commonest colour in each cell."""
        votes = grid.take(self.pixels) % COLOURS + COLOURS * np.arange(len(self))[:, None]
        counts = np.bincount(votes.ravel(), minlength=COLOURS * len(self))
        return np.asarray(counts.reshape(-1, COLOURS).argmax(axis=1))

    def painted(self, grid: Grid, colours: Column) -> Grid:
        """`grid` with other colours in its cells. What is drawn on them stays."""
        tiles, result = grid.take(self.pixels), grid.copy()
        face = tiles == self.colours(grid)[:, None]
        result.put(self.pixels, np.where(face, colours[:, None], tiles))
        return result

    def click(self, cell: int) -> Action:
        y, x = divmod(int(self.pixels[cell, 0]), SIZE)
        return Action(CLICK, x + self.side // 2, y + self.side // 2)

    def under(self, click: Action) -> int:
        """-1 between cells."""
        return int(self._cells[click.y * SIZE + click.x])

    def beside(self, cell: int, down: int, right: int) -> int:
        """-1 off the board."""
        rows, columns = self.shape
        y, x = cell // columns + down, cell % columns + right
        return y * columns + x if 0 <= y < rows and 0 <= x < columns else -1

    def neighbours(self, cell: int) -> list[int]:
        return [near for way in WAYS if (near := self.beside(cell, *way)) >= 0]


def board_of_changes(changes: Iterable[Mask]) -> Board | None:
    """The coarsest board on which what changed is made of whole cells."""
    # The pips of a display that touch the board would stretch the boxes.
    solid = (binary_opening(changed, np.ones((2, 2), bool)) for changed in changes)
    boxes = {box for changed in solid for box in _boxes(changed.view(np.int8), ~changed)}
    boxes -= {box for box in boxes for whole in boxes if _is_most_of(box, whole)}
    # A large box has more votes, since click marks are small and each is in a new place.
    return next(_boards([box for box in boxes for _ in range(min(*box[2:], MOST_VOTES))]), None)


def _is_most_of(box: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    """Whether it lacks only a rim at two sides or more, as a cell does under a cursor."""
    (top, left, height, width), (y, x, tall, wide) = box, whole
    is_inside = y <= top <= y + tall - height and x <= left <= x + wide - width
    return is_inside and 0 < tall - height == wide - width <= min(WIDEST_RIM, height // 4)


def boards_of_picture(grid: Grid) -> Iterator[Board]:
    """The same for the objects in one frame, from coarse to fine. The ground tells nothing."""
    return _boards([box for box in _boxes(grid) if max(box[2:]) < SIZE - WIDEST_GAP])


def _boxes(grid: Grid, ignore: Mask | None = None) -> list[tuple[int, ...]]:
    """(top, left, height, width) of each object but thin lines."""
    things = find_objects(grid, ignore)
    a, b, c, d = (things.labels[y:, x:][: SIZE - 1, : SIZE - 1] for y in (0, 1) for x in (0, 1))
    thick = np.unique(a[(a >= 0) & (a == b) & (a == c) & (a == d)])
    sizes = things.bottom - things.top + 1, things.right - things.left + 1
    return list(map(tuple, np.stack((things.top, things.left, *sizes), 1)[thick].tolist()))


def _boards(found: list[tuple[int, ...]]) -> Iterator[Board]:
    if not found:
        return
    boxes = np.array(sorted(found))
    side = int(np.quantile(boxes[:, 2:].min(axis=1), 1 - AGREED, method="lower"))
    gapped = [(side + gap, side) for gap in range(WIDEST_GAP + 1)]
    for pitch, width in gapped + [(finer, finer) for finer in range(side - 1, 1, -1)]:
        whole: NDArray[np.bool_] = ((boxes[:, 2:] - width) % pitch == 0).all(axis=1)
        corners = Counter(map(tuple, (boxes[whole, :2] % pitch).tolist()))
        for (top, left), count in corners.most_common(1):
            if count >= AGREED * len(boxes) and (pitch == width or len(set(found)) > 2):
                yield Board(pitch, width, top, left)
