"""The states of a game that draws objects of its own, some of them off the screen."""

import numpy as np
import pytest
from searching import first_level, search

from planner.actions import Action
from planner.explore.shortening import Shortener
from planner.explore.structures import ROOT
from planner.findings import Access, Clear
from planner.worlds.protocol import Key

LEFT, RIGHT, TURN = map(Action, (3, 4, 5))
CLICK = Action(6, 40, 40)

YARD = """
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay


class Crate:
    def __init__(self, name, x):
        self.name, self.x, self.was_moved = name, x, False


class Yard(RenderableUserDisplay):
    def __init__(self):
        names = ["twin", "twin", "odd"]
        self.shelves = {x: [Crate("wall", x)] for x in range(40)}
        self.shelves |= {100 + i: [Crate(name, 100 + i)] for i, name in enumerate(names)}
        self.walker, self.lamp = 8, 0

    def swap(self, one, other):
        self.shelves[one], self.shelves[other] = self.shelves[other], self.shelves[one]
        for x in one, other:
            self.shelves[x][0].x, self.shelves[x][0].was_moved = x, True

    def render_interface(self, frame):
        frame[0, :40], frame[2, self.walker], frame[38:44, 38:44] = 3, 9, 8 + self.lamp
        return frame


class Walk(ARCBaseGame):
    '''At the far left ACTION5 swaps two twins off the screen, and at the far right two others.'''

    def __init__(self):
        self.yard = Yard()
        camera = Camera(interfaces=[self.yard])
        super().__init__("walk", [Level([])], camera, available_actions=[3, 4, 5, 6])

    def step(self):
        key, yard = self.action.id.value, self.yard
        yard.walker = min(60, max(0, yard.walker + {3: -1, 4: 1}.get(key, 0)))
        yard.lamp ^= key == 6
        if key == 5 and yard.walker == 0:
            yard.swap(100, 101)
        if key == 5 and yard.walker == 60:
            yard.swap(101, 102)
        if yard.walker == 55 and yard.shelves[101][0].name == "odd":
            self.next_level()
        self.complete_action()
"""


@pytest.fixture
def graph(write_game):
    level = first_level(write_game(source=YARD), access=Access.ENGINE)
    level.graph.expand(ROOT)
    level._study_memory()
    stage, lens = level.graph.stage, level.graph.lens
    assert lens.has_census and Key.UNSEEN not in lens.keyed_by
    return level._context.new_graph(stage, lens._replace(keyed_by=lens.keyed_by | Key.UNSEEN))


def test_a_change_off_the_screen_makes_a_state_though_no_sample_had_it(graph):
    before, after, again = graph.walk(ROOT, (RIGHT,) * 52 + (TURN, TURN))[-3:]
    assert before != after and np.array_equal(graph.grid(before), graph.grid(after))
    assert again == before


def test_objects_that_are_alike_may_change_places(graph):
    before, after = graph.walk(ROOT, (LEFT,) * 8 + (TURN,))[-2:]
    assert before == after != graph.follow(after, CLICK)


def test_a_shortening_counts_what_is_off_the_screen(write_game, monkeypatch):
    keys, move_to = [], Shortener.move_to

    def note_key(shortener, graph):
        keys.append(graph.lens.keyed_by)
        move_to(shortener, graph)

    monkeypatch.setattr(Shortener, "move_to", note_key)
    known = [Clear((CLICK, *(RIGHT,) * 54, TURN, TURN, TURN, *(LEFT,) * 5))]
    game = write_game(source=YARD)
    (route,), _ = search(game, 60_000, "proofs", known=known, access=Access.ENGINE)
    assert route == (*(RIGHT,) * 52, TURN, *(LEFT,) * 5)
    assert Key.UNSEEN in keys[-1]
