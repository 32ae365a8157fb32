"""An avatar or a cursor that the arrows move by one cell, and that has cells to call at.

A tour takes the cells that stand out in some order, and may press a key on each.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from planner.actions import ARROWS, Route
from planner.guess.models.figures import cells_of, ends, line, shapes, tracing
from planner.guess.models.guessing import GuessingModel
from planner.vision.board import WAYS, Board, board_of_changes
from planner.vision.objects import Column
from planner.vision.scene import COLOURS

PIXELS = Board(1, 1, 0, 0)
ROUNDS = 24
MIXED = 3
"""One tour in so many mixes the colours. The others finish with one before the next."""
MOST_STOPS = 8
MOST_CHANGED = 16
"""If one press changes more cells, what moved is larger than a cell."""
CORRECTIONS = 4
"""The walks to one stop, since the avatar may drift or lag, and the stop may move."""


class Avatar(NamedTuple):
    board: Board
    cell: int
    colour: int
    ground: int

    def nearest(self, colours: Column, colour: int, cell: int) -> int:
        """The cell of that colour that is nearest to `cell`, or `cell` if none shows."""
        places = np.array(np.divmod([cell, *cells_of(colours, colour)], self.board.shape[1]))
        ways = abs(places[:, 1:] - places[:, :1]).sum(axis=0)
        return cells_of(colours, colour)[ways.argmin()] if len(ways) else cell


class TourModel(GuessingModel):
    def _guesses(self) -> Iterator[Route | None]:
        if not set(ARROWS) <= set(self._keys):
            return
        yield from self._hand_in(())
        if (avatar := (yield from self._find_avatar())) is None:
            return
        board = self._board = avatar.board
        colours = board.colours(self._start)
        ground = cells_of(colours, avatar.ground)
        stops = [end for end in ends(board, colours) if set(board.neighbours(end)) & set(ground)]
        stops = [end for end in stops if end != avatar.cell][:MOST_STOPS]
        areas = [cells for cells in shapes(colours) if not {avatar.cell, *stops} & set(cells)]
        for turn in range(ROUNDS):
            order = self._chance.sample(stops, len(stops))
            if turn % MIXED != MIXED - 1:
                ranks = np.array(self._chance.sample(range(COLOURS), COLOURS))
                order.sort(key=ranks[colours].item)
            if 0 < turn <= len(areas):
                order = tracing(board, areas[turn - 1], self._chance) + order
            elif turn % 2 and ground:  # The straight way may be the deadly one.
                order.insert(0, self._chance.choice(ground))
            for press in [*((key,) for key in self._act_keys), ()]:
                yield from self._tour(avatar, order, press)

    def _find_avatar(self) -> Generator[Route, None, Avatar | None]:
        """What an arrow moves by one cell, at the first press or the second."""
        for presses in (1, 2):
            yield from (routes := [(arrow,) * presses for arrow in ARROWS])
            shown = zip(WAYS, map(self._after, routes), strict=True)
            grids = {way: grid for way, grid in shown if grid is not None}
            changes = [grid != self._start for grid in grids.values()]
            board = board_of_changes(changes) or self._board or PIXELS
            old = board.colours(self._start)
            for way, grid in grids.items() if self._is_flat(board) else ():
                changed = np.flatnonzero(old != (new := board.colours(grid))).tolist()
                for cell in changed if len(changed) <= MOST_CHANGED else ():
                    if (to := board.beside(cell, *way)) >= 0 and old[to] != new[to] == old[cell]:
                        return Avatar(board, cell, old[cell], new[cell])
        return None

    def _tour(self, avatar: Avatar, stops: list[int], press: Route) -> Iterator[Route]:
        """It ends at the first stop that cannot be reached."""
        route: Route = ()
        for index, stop in enumerate(stops):
            walked = yield from self._walk(avatar, route, stop, stops[:index])
            if walked is None:
                return
            avatar, route = walked[0], walked[1] + press
            if press:
                yield route
        yield from self._hand_in(route if press else ())

    def _walk(
        self, avatar: Avatar, route: Route, stop: int, passed: list[int]
    ) -> Generator[Route, None, tuple[Avatar, Route] | None]:
        board, columns = avatar.board, avatar.board.shape[1]
        arrows = dict(zip((-columns, columns, -1, 1), ARROWS, strict=True))
        wanted, at = board.colours(self._start)[stop], avatar.cell
        for _ in range(CORRECTIONS):
            if (grid := self._after(route)) is None:
                break
            colours = board.colours(grid)
            at = avatar.nearest(colours, avatar.colour, at)
            if at == stop or at == (stop := avatar.nearest(colours, wanted, stop)):
                return avatar._replace(cell=at), route
            free = {*cells_of(colours, avatar.ground), *passed}
            if not (cells := line(board, at, stop, free, self._chance)):
                break
            at, route = stop, route + tuple(arrows[step] for step in np.diff(cells).tolist())
            yield route
        return None
