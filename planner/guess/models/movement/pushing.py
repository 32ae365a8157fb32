"""Things that give way when a body runs into them."""

from collections import Counter

import numpy as np

from planner.actions import SIZE, Grid
from planner.guess.models.movement.bodies import STILL, Body, shifted
from planner.guess.models.movement.contacts import Contacts, bits, members
from planner.jit import inlined, kernel
from planner.vision.scene import COLOURS, census
from planner.vision.sprites import EDGE, Cells, Move, Offset, colour_at, draw, swept

LONGEST_PUSH = 16
CRATE = -1
"""The name, as a mover, of all that is pushed."""


class Pushing:
    def __init__(self, contacts: Contacts) -> None:
        self._contacts = contacts
        self._length = 1
        """How many strides a pushed thing goes, if nothing stops it."""
        self._votes: Counter[int] = Counter()
        """Per colour, how much more often it has given way than been walked over."""

    def begin_level(self, start: Grid) -> None:
        self._start = start

    def push(self, ground: Grid, body: Body, to: Offset, stride: Offset) -> bool:
        """Moves, in `ground`, the loose things that `body` would meet. False if they are stuck."""
        loose = self._contacts.loose
        if not len(cells := _crate(ground, body.cells, *to, loose)):
            return True
        length = 0
        while length < self._length:
            colours = swept(ground, cells, *shifted(STILL, stride, length), *stride)
            if colours & (loose | 1 << EDGE) or self._contacts.stops(CRATE, colours):
                break
            length += 1
        if length:
            self.lift(ground, cells)
            draw(ground, cells, *shifted(STILL, stride, length))
        return length > 0

    def lift(self, ground: Grid, cells: Cells) -> None:
        _lift(ground, cells, self._start, self._contacts.loose, self._contacts.floor)

    def gave_way(self, before: Grid, move: Move, stride: Offset) -> None:
        self._vote(bits(move.cells[:, 2]), 1)
        self._contacts.crossed(CRATE, swept(before, move.cells, 0, 0, *move.shift))
        length = int(np.dot(move.shift, stride) // np.dot(stride, stride))
        self._length = min(max(self._length, length), LONGEST_PUSH)

    def confirmed(self, colours: int, held: bool) -> None:
        """A body went through `colours`, and the loose ones did or did not give way."""
        if colours := colours & self._contacts.loose:
            self._vote(colours, 1 if held else -1)

    def jammed(self, ground: Grid, body: Body, place: Offset, stride: Offset) -> None:
        """A loose thing did not give way, so something behind it is a wall."""
        behind = swept(ground, body.cells, *shifted(place, stride), *stride)
        if suspects := self._contacts.strange(body.colour, behind) & ~self._contacts.loose:
            self._contacts.stopped(CRATE, suspects)

    def _vote(self, colours: int, vote: int) -> None:
        self._votes.update(dict.fromkeys(members(colours), vote))
        self._contacts.loose = sum(1 << colour for colour in +self._votes)


@kernel
def _crate(ground: Grid, body: Cells, y: int, x: int, loose: int) -> Cells:
    """The loose cells under a body, and all joined to them unless they fill it, like a tile."""
    cells, left = np.empty((SIZE * SIZE, 3), np.int64), ground.copy()
    count = done = 0
    for i in range(len(body)):
        count = _take(left, y + body[i, 0], x + body[i, 1], loose, cells, count)
    if count == len(body):
        return cells[:count]
    while done < count:
        for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            count = _take(left, cells[done, 0] + dy, cells[done, 1] + dx, loose, cells, count)
        done += 1
    return cells[:count]


@inlined
def _take(left: Grid, y: int, x: int, loose: int, cells: Cells, count: int) -> int:
    """Moves a loose cell from `left`, where -1 then stands, to the end of `cells`."""
    colour = colour_at(left, y, x)
    if loose >> colour & 1 and left[y, x] >= 0:
        cells[count, 0], cells[count, 1], cells[count, 2], left[y, x] = y, x, colour, -1
        count += 1
    return count


@kernel
def _lift(ground: Grid, cells: Cells, start: Grid, loose: int, floor: int) -> None:
    """Show the first frame in those cells, or the floor where that has a loose or spent colour."""
    left = census(ground)
    for i in range(len(cells)):
        colour = start[cells[i, 0], cells[i, 1]] % COLOURS
        ground[cells[i, 0], cells[i, 1]] = (
            floor if loose >> colour & 1 or not left[colour] else colour
        )
