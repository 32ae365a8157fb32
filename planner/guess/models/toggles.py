"""A board on which a click turns a fixed set of cells, each to the next colour of its cycle."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

import numpy as np

from planner.actions import CLICK, Action, Grid, Route
from planner.guess.goals.counts import count_goal
from planner.guess.goals.goal import Goal
from planner.guess.models.model import Transition
from planner.guess.planning.linear import solve_modulo
from planner.vision.board import Board, board_of_changes
from planner.vision.counters import Mask

FEWEST_CELLS, MOST_CELLS = 4, 300
BOARD_SAMPLE = 60
LONGEST_CYCLE = 6
TURNING = -1
FITS_A_MISFIT = 4
PATIENCE = 4
"""Useless clicks on cells of one look before the others are passed over."""


class Toggles:
    """What is known of the clicks on one board."""

    def __init__(self, board: Board, start: Grid) -> None:
        self.board, self.first = board, board.colours(start).tolist()
        self._patterns = [row.tobytes() for row in start.take(board.pixels) == np.c_[self.first]]
        self.turned: dict[int, set[int]] = {}
        """Per cell that was clicked, the cells that turned."""
        self._next: dict[tuple[int, int], int] = {}
        """By cell and colour."""
        self._usually_next: dict[tuple[int, int], int] = {}
        """By the colour with which a cell began, and its colour now."""
        self._fits = self._misfits = 0

    @property
    def holds(self) -> bool:
        return self._fits > FITS_A_MISFIT * self._misfits

    @property
    def knowledge(self) -> Hashable:
        """Changes when a plan made earlier is out of date."""
        cycles = (tuple(self.cycle(cell, first)) for cell, first in enumerate(self.first))
        return hash((*cycles, *map(frozenset, self.effects().values())))

    def learn(self, transition: Transition) -> None:
        before, click, after = transition
        if after is None or (site := self.board.under(click)) < 0:
            return
        old, new = self.board.colours(before), self.board.colours(after)
        turned = set(np.flatnonzero(old != new).tolist())
        if not turned:
            self.turned.setdefault(site, turned)
        elif (self.turned.get(site) or turned) != turned:
            self._misfits += 1
        elif site not in turned:  # It may be some other button, so it teaches no cycle.
            if all(
                self._usually_next.get((self.first[c], old[c]), new[c]) == new[c] for c in turned
            ):
                self.turned[site] = turned
            else:
                self._misfits += 1
        else:
            self._fits += 1
            self.turned[site] = turned
            for cell in turned:
                self._next[cell, old[cell]] = int(new[cell])
                self._usually_next[self.first[cell], old[cell]] = int(new[cell])

    def cycle(self, cell: int, colour: int) -> list[int]:
        """The colours that a cell would go through, as far as they are known."""
        colours: list[int] = []
        while colour not in colours and len(colours) < LONGEST_CYCLE:
            colours.append(colour)
            usual = self._usually_next.get((self.first[cell], colour), colour)
            colour = self._next.get((cell, colour), usual)
        return colours

    def open_cycle(self, cell: int, colour: int) -> list[int]:
        """The same if what follows the last of them is unknown, or else nothing."""
        cycle = self.cycle(cell, colour)
        return [] if (self.first[cell], cycle[-1]) in self._usually_next else cycle

    def looks(self) -> list[tuple[int, bytes]]:
        """Cells that differ only in how far they have turned look alike."""
        turning = {colour for _, colour in self._usually_next}
        pairs = zip(self.first, self._patterns, strict=True)
        return [(TURNING if colour in turning else colour, pattern) for colour, pattern in pairs]

    def effects(self) -> dict[int, set[int]]:
        """A cell that was never clicked is taken to act as those that look like it."""
        looks, columns = self.looks(), self.board.shape[1]
        reach: dict[Hashable, set[tuple[int, int]]] = defaultdict(set)
        for site, turned in self.turned.items():
            y, x = divmod(site, columns)
            reach[looks[site]] |= {(cell // columns - y, cell % columns - x) for cell in turned}
        live = {cell for cell, first in enumerate(self.first) if len(self.cycle(cell, first)) > 1}
        guessed = {s: {self.board.beside(s, *way) for way in reach[looks[s]]} & live for s in live}
        return {site: cells for site, cells in sorted((guessed | self.turned).items()) if cells}

    def solve(self, grid: Grid, goal: Goal) -> Route:
        """Give each cell the colour that is best for the goal, by linear algebra."""
        effects, now = self.effects(), self.board.colours(grid)
        rows, turns, modulus = [], [], 2
        for cell in sorted(set().union(*effects.values())):
            cycle = self.cycle(cell, now[cell])
            distances = [goal.distance(self._with(grid, cell, now[cell], each)) for each in cycle]
            if min(distances) < max(distances):
                rows.append([cell in turned for turned in effects.values()])
                turns.append(distances.index(min(distances)))
                modulus = max(modulus, len(cycle))
        presses = solve_modulo(np.array(rows, int), np.array(turns), modulus) if rows else None
        if presses is None:
            return ()
        return tuple(map(self.board.click, np.repeat(list(effects), presses).tolist()))

    def _with(self, grid: Grid, cell: int, old: int, new: int) -> Grid:
        pixels, result = self.board.pixels[cell], grid.copy()
        result.put(pixels[grid.take(pixels) == old], new)
        return result


class ToggleModel:
    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        self._start = start
        self._clicks: list[Transition] = []
        self._changes: list[Mask] = []
        self._toggles: Toggles | None = None
        self._looked_at = 0
        self._asked: set[Hashable] = set()
        """Experiments and plans are offered once."""

    def learn(self, transition: Transition) -> None:
        before, action, after = transition
        if action.id != CLICK or after is None:
            return
        if len(self._clicks) < MOST_CELLS:
            self._clicks.append(transition)
        if (
            len(self._changes) < BOARD_SAMPLE
            and before[action.y, action.x] != after[action.y, action.x]
        ):
            self._changes.append(before != after)
        if self._toggles:
            self._toggles.learn(transition)

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        if action.id != CLICK or not (toggles := self._fitted()):
            return None
        if not (turned := toggles.effects().get(toggles.board.under(action))):
            return None
        colours = toggles.board.colours(grid)
        for cell in turned:
            colours[cell] = toggles.cycle(cell, colours[cell])[:2][-1]
        return toggles.board.painted(grid, colours)

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        """First by what like cells do, and then by what each cell does, for plainer goals too."""
        if not (toggles := self._fitted()):
            return
        yield from self._experiments(toggles, grid, thorough=False)
        yield from self._solutions(toggles, grid, [goal])
        yield from self._experiments(toggles, grid, thorough=True)
        now = toggles.board.colours(grid)
        colours = sorted(
            {each for cell in toggles.effects() for each in toggles.cycle(cell, now[cell])}
        )
        plain = [count_goal(colour, fewer) for fewer in (True, False) for colour in colours]
        yield from self._solutions(toggles, grid, [goal, *plain])

    def _fitted(self) -> Toggles | None:
        if len(self._changes) > self._looked_at:
            self._looked_at, board = len(self._changes), board_of_changes(self._changes)
            if not board or not FEWEST_CELLS <= len(board) <= MOST_CELLS:
                self._toggles = None
            elif not self._toggles or self._toggles.board.layout != board.layout:
                self._toggles = Toggles(board, self._start)
                for transition in self._clicks:
                    self._toggles.learn(transition)
        return self._toggles if self._toggles and self._toggles.holds else None

    def _experiments(self, toggles: Toggles, grid: Grid, thorough: bool) -> Iterator[Route]:
        """Click one cell of each look, or all that may respond. Then go round each cycle."""
        board, looks = toggles.board, toggles.looks()
        for cell, look in enumerate(looks):
            if cell not in toggles.turned and toggles.holds:
                alike = [bool(turned) for at, turned in toggles.turned.items() if looks[at] == look]
                due = (
                    (any(alike) or len(alike) < PATIENCE)
                    if thorough
                    else not alike and look[0] == TURNING
                )
                if due and self._is_new(board.click(cell)):
                    yield (board.click(cell),)
        now = board.colours(grid)
        for cell in {now[cell]: cell for cell in toggles.effects()}.values():
            while (
                toggles.holds
                and (cycle := toggles.open_cycle(cell, now[cell]))
                and self._is_new((toggles.first[cell], cycle[-1]))
            ):
                yield (board.click(cell),) * len(cycle)

    def _solutions(self, toggles: Toggles, grid: Grid, goals: list[Goal]) -> Iterator[Route | None]:
        knowledge = toggles.knowledge
        for goal in goals:
            if toggles.holds and (goal.name, knowledge) not in self._asked:
                yield None  # The plan may be dropped here, so it does not yet count as offered.
                self._asked.add((goal.name, knowledge))
                if (route := toggles.solve(grid, goal)) and self._is_new((grid.tobytes(), route)):
                    yield route

    def _is_new(self, offer: Hashable) -> bool:
        new = offer not in self._asked
        self._asked.add(offer)
        return new
