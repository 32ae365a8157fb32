"""A board on which clicks mark cells one by one, until they make the figure that is wanted.

Each figure is begun with a few clicks, and given up unless those leave a mark.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice

from planner.actions import CLICK, Route
from planner.guess.models.figures import cells_of, ends, line, shapes, tracing
from planner.guess.models.guessing import GuessingModel
from planner.vision.board import Board, boards_of_picture

type Trial = Generator[Route | None, None, bool]
"""Routes to play. It returns whether they left a mark."""

PROBE = 3
"""Some games show nothing until the third click of a piece."""
OVERSHOOT = 12
"""A line may have to be longer than the shortest."""
MOST_BOARDS, MOST_ENDS = 4, 6
ROUNDS = 12


class DrawingModel(GuessingModel):
    _switch: Route = ()
    """The key that last let a second line begin."""

    def _guesses(self) -> Iterator[Route | None]:
        for board in self._boards() if CLICK in self._available else ():
            known, self._board = self._board, board  # Now, since the very first clicks may win.
            if (yield from self._round(board)) or board is known:
                for _ in range(ROUNDS):
                    yield from self._round(board)
            else:
                self._board = known

    def _round(self, board: Board) -> Trial:
        """Each shape, and then the lines."""
        colours, marked = board.colours(self._start), False
        for shape in shapes(colours):
            marked |= len(shape) > 1 and (yield from self._fill(board, shape))
        if 1 < len(stops := ends(board, colours)) <= MOST_ENDS:
            around = colours[[near for end in stops for near in board.neighbours(end)]].tolist()
            ground = set(cells_of(colours, max(around, key=around.count)))
            marked |= yield from self._join(board, (), None, stops, ground)
        return marked

    def _boards(self) -> Iterator[Board]:
        boards = [*islice(boards_of_picture(self._start), MOST_BOARDS), self._board]
        return filter(self._is_flat, {board.layout: board for board in boards if board}.values())

    def _fill(self, board: Board, shape: list[int]) -> Trial:
        """Click each cell, and then again those that would not be marked yet."""
        cells = tracing(board, shape, self._chance)
        if not (yield from self._probe(board, (), cells)):
            return False
        first, longer = board.colours(self._start), _clicks(board, cells)
        while True:
            yield longer
            if (grid := self._after(longer)) is None:
                return True
            same = board.colours(grid) == first
            if not 0 < len(bare := [cell for cell in cells if same[cell]]) < len(cells):
                yield from self._hand_in(longer)
                return True
            cells, longer = bare, longer + _clicks(board, bare)

    def _join(
        self, board: Board, route: Route, last: int | None, left: list[int], free: set[int]
    ) -> Trial:
        """Depth first over the ways to join the ends: on from the last, or by a line of its own."""
        if last is not None and not left:
            yield route + _clicks(board, line(board, last, None, free, self._chance)[1:OVERSHOOT])
        marked = False
        for start in left if last is None else [last, *left]:
            begun = None
            for end in left:
                yield None
                if len(cells := line(board, start, end, free, self._chance)) < 2:
                    continue
                cells = cells[start == last :]
                if begun is None:
                    begun = yield from self._begin(board, route, cells, last not in (None, start))
                if begun is None:
                    break
                marked = True
                yield (longer := begun + _clicks(board, cells))
                yield from self._hand_in(longer)
                rest = [other for other in left if other not in (start, end)]
                yield from self._join(board, longer, end, rest, free - set(cells))
        return marked

    def _begin(
        self, board: Board, route: Route, cells: list[int], anew: bool
    ) -> Generator[Route | None, None, Route | None]:
        """`route` and the key, if one is needed, after which a line can be drawn."""
        switches = [self._switch, (), *((key,) for key in self._keys)] if anew else [()]
        for switch in dict.fromkeys(switches):
            if (yield from self._probe(board, route + switch, cells)):
                self._switch = switch or self._switch
                return route + switch
        return None

    def _probe(self, board: Board, route: Route, cells: list[int]) -> Trial:
        """Whether the first few clicks colour a cell of theirs, and none of its neighbours."""
        yield (longer := route + _clicks(board, cells := cells[:PROBE]))
        before, after = self._after(route), self._after(longer)
        if before is None or after is None:
            return False
        old, new = board.colours(before), board.colours(after)
        marks = [cell for cell in cells if old[cell] != new[cell]]
        return bool(marks) and not any(
            near not in cells and old[near] != new[near] == new[cell]
            for cell in marks
            for near in board.neighbours(cell)
        )


def _clicks(board: Board, cells: Sequence[int]) -> Route:
    return tuple(map(board.click, cells))
