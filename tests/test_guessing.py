"""The models that guess whole solutions, on boards of 8 by 8 cells with hidden rules."""

import numpy as np
import pytest

from planner.actions import CLICK, Action
from planner.explore.searches.modelled import NO_GUESS
from planner.guess.models.drawing import DrawingModel
from planner.guess.models.model import Transition
from planner.guess.models.tours import TourModel

GROUND, WALL, INK, AVATAR = 5, 3, 10, 9
WAYS = {1: (-1, 0), 2: (1, 0), 3: (0, -1), 4: (0, 1)}
ACT = 5


class Level:
    """`play` takes the cell that was clicked or the key, and says whether the level is cleared."""

    def __init__(self, things):
        self.cells = np.full((8, 8), GROUND, np.int8)
        for cell, colour in things.items():
            self.cells[cell] = colour

    def frame(self):
        return self.cells.repeat(8, 0).repeat(8, 1)


def steps_to_clear(model, make, available):
    """None if the model runs out of guesses."""
    model.begin_level(start := make().frame(), available)
    steps = 0
    for route in filter(None, model.plans(start, NO_GUESS)):
        level, grid = make(), start
        for action in route:
            steps += 1
            if level.play((action.y // 8, action.x // 8) if action.id == CLICK else action.id):
                return steps
            model.learn(Transition(grid, action, grid := level.frame()))
    return None


class Stencil(Level):
    """Exactly the grey cells must be inked, and then handed in three times."""

    SHAPE = frozenset({(2, 2), (2, 3), (3, 2), (3, 3), (6, 5)})

    def __init__(self):
        super().__init__({**dict.fromkeys(self.SHAPE, 2), (0, 0): WALL, (0, 1): WALL})
        self.inked, self.presses = set(), 0

    def play(self, move):
        if move == ACT:
            self.presses += 1
        elif self.cells[move] != WALL:
            self.inked ^= {move}
            self.cells[move] = INK if move in self.inked else GROUND
        return self.inked == self.SHAPE and self.presses == 3


class Wires(Level):
    """Two lines grow from their first ends, cell by cell. A key changes the line."""

    def __init__(self):
        super().__init__({(1, 1): 6, (1, 6): 7, (6, 1): 8, (5, 6): 12, (1, 3): WALL, (2, 3): WALL})
        self.tips, self.line = [(1, 1), (6, 1)], 0

    def play(self, move):
        ends = [(1, 6), (5, 6)]
        if move in WAYS:
            self.line ^= move == 2
        elif abs(np.subtract(move, self.tips[self.line])).sum() == 1:
            if self.cells[move] == GROUND:
                self.cells[move], self.tips[self.line] = INK, move
            elif move == ends[self.line]:
                self.tips[self.line] = move
        return self.tips == ends


class Errand(Level):
    """The key must be pressed on each lamp, and then held on the exit."""

    def __init__(self, lamps, lag=0):
        super().__init__({**dict.fromkeys(lamps, 11), (7, 7): 14, (3, 3): WALL, (4, 3): WALL})
        self.at, self.held, self.queue = (0, 0), 0, [None] * lag

    def frame(self):
        grid = super().frame()
        grid[self.at[0] * 8 :, self.at[1] * 8 :][:8, :8] = AVATAR
        grid[63, : len(self.queue)] = [key or 0 for key in self.queue]
        return grid

    def play(self, key):
        self.queue.append(key)
        if (key := self.queue.pop(0)) in WAYS:
            to = tuple(np.add(self.at, WAYS[key]).clip(0, 7))
            self.at, self.held = self.at if self.cells[to] == WALL else to, 0
        elif key == ACT and self.cells[self.at] == 11:
            self.cells[self.at] = INK
        elif key == ACT and self.at == (7, 7) and 11 not in self.cells:
            self.held += 1
        return self.held == 4


def test_a_shape_is_filled_and_handed_in():
    assert steps_to_clear(DrawingModel(), Stencil, (ACT, CLICK)) < 60


def test_two_lines_are_drawn_round_a_wall_with_a_key_between_them():
    assert steps_to_clear(DrawingModel(), Wires, (*WAYS, CLICK)) < 1000


@pytest.mark.parametrize(
    ("lamps", "lag"), [([(1, 5), (5, 1)], 0), ([(5, x) for x in range(1, 7)], 0), ([], 1)]
)
def test_a_tour_presses_the_key_on_each_lamp_and_holds_it_at_the_exit(lamps, lag):
    assert steps_to_clear(TourModel(), lambda: Errand(lamps, lag), (*WAYS, ACT)) < 2000


@pytest.mark.parametrize("model", [DrawingModel(), TourModel()])
def test_a_level_that_does_not_respond_costs_few_actions(model):
    model.begin_level(start := Wires().frame(), (*WAYS, ACT, CLICK))
    steps = 0
    for route in filter(None, model.plans(start, NO_GUESS)):
        steps += len(route)
        for action in route:
            model.learn(Transition(start, action, start))
    assert 0 < steps < 60
    assert model.predict(start, Action(7)) is None


def test_guesses_that_were_in_vain_are_cut_short_on_the_next_level():
    model, played = TourModel(), []

    class Endless(Errand):
        def play(self, key):
            played.append(key)
            super().play(key)

    costs = []
    for _ in range(2):
        assert steps_to_clear(model, lambda: Endless([(1, 5), (5, 1)]), (*WAYS, ACT)) is None
        costs.append(len(played) - sum(costs))
    assert costs[1] * 2 < costs[0]
