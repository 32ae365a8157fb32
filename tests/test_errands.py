"""A walker that must fetch things, where the win check says nothing about the walk to them."""

from itertools import pairwise

import pytest
from searching import first_level, search

from planner.actions import Action
from planner.explore.structures import ROOT, SignalKind
from planner.findings import Access

UP, DOWN, LEFT, RIGHT, GRAB = map(Action, range(1, 6))

PORTER = """
from arcengine import ARCBaseGame, Camera, Level, Sprite

DEPOT = {(x, y) for x in range(7, 10) for y in range(7, 10)}
PARCELS = [(0, 0), (15, 1), (1, 14), (15, 14), (8, 0), (0, 8)]


class Walk(ARCBaseGame):
    '''ACTION5 lifts a parcel or puts it down. All must be in the depot before the steps run out.'''

    def __init__(self):
        sprites = [Sprite([[12]], name="parcel", x=x, y=y) for x, y in PARCELS]
        sprites += [Sprite([[9]], name="porter", x=8, y=8, layer=1)]
        levels = [Level(sprites, grid_size=(16, 16))]
        super().__init__("walk", levels, Camera(), available_actions=[1, 2, 3, 4, 5])

    def on_set_level(self, level):
        self.porter, self.held, self.left = level.get_sprites_by_name("porter")[0], None, 150
        self.parcels = level.get_sprites_by_name("parcel")

    def step(self):
        key, porter = self.action.id.value, self.porter
        x = min(15, max(0, porter.x + {3: -1, 4: 1}.get(key, 0)))
        y = min(15, max(0, porter.y + {1: -1, 2: 1}.get(key, 0)))
        porter.set_position(x, y)
        if self.held:
            self.held.set_position(x, y)
        if key == 5:
            here = [each for each in self.parcels if (each.x, each.y) == (x, y)]
            self.held = here[0] if here and not self.held else None
            porter.pixels[0, 0] = 8 if self.held else 9
        self.left -= key > 0
        if all((each.x, each.y) in DEPOT for each in self.parcels):
            self.next_level()
        elif not self.left:
            self.lose()
        self.complete_action()
"""


@pytest.fixture
def studied(write_game):
    def studied(source):
        level = first_level(write_game(source=source), access=Access.ENGINE)
        level.lineup.run(3000)
        level._study_memory()
        return level.graph

    return studied


def test_the_distance_falls_on_the_way_to_a_parcel_where_the_win_check_is_flat(studied):
    graph = studied(PORTER)
    nodes = [ROOT, *graph.walk(ROOT, [UP] * 8)]
    check, errands = map(graph.add_signal, (SignalKind.WIN_GAP, SignalKind.ERRANDS))
    assert graph.has_errands and len({graph.measure(node, check) for node in nodes}) == 1
    distances = [graph.measure(node, errands) for node in nodes]
    assert [before - after for before, after in pairwise(distances)] == [1] * 8


def test_a_walker_that_must_only_get_somewhere_has_no_errands(studied):
    goal = "all((each.x, each.y) in DEPOT for each in self.parcels)"
    graph = studied(PORTER.replace(goal, "(porter.x, porter.y) in {(40, 40), (41, 41)}"))
    assert graph.lens.has_pose and not graph.has_errands


def test_only_errands_bring_all_parcels_home_in_time(write_game):
    game = write_game(source=PORTER)
    assert search(game, 60_000, "shortening", "proofs", access=Access.ENGINE)[0]
    assert not search(game, 60_000, "errands", access=Access.ENGINE)[0]
