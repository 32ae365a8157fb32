"""Searches that begin along a route, for a shorter end to it."""

import pytest
from searching import first_level

from planner.actions import Action
from planner.explore.endings import Endings
from planner.explore.searches.queues import Queue
from planner.explore.structures import ROOT, Family

UP, DOWN, LEFT, RIGHT = map(Action, range(1, 5))

FIELD = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    def __init__(self):
        levels = [Level([Sprite([[9]], name="me")], grid_size=(32, 32))]
        super().__init__("walk", levels, Camera(), available_actions=[1, 2, 3, 4])

    def step(self):
        key, me = self.action.id.value, self.current_level.get_sprites()[0]
        x, y = me.x + {3: -1, 4: 1}.get(key, 0), me.y + {1: -1, 2: 1}.get(key, 0)
        me.set_position(min(31, max(0, x)), min(31, max(0, y)))
        if (me.x, me.y) == (31, 9):
            self.next_level()
        self.complete_action()
"""
DETOUR = (RIGHT,) * 25 + (DOWN,) * 15 + (RIGHT,) * 6 + (UP,) * 6


@pytest.fixture
def graph(write_game):
    return first_level(write_game(source=FIELD)).graph


@pytest.mark.parametrize("kind", ["beam", "novelty", "sweeps"])
def test_a_search_begins_at_the_origin_that_it_is_given(graph, kind):
    origin = graph.walk(ROOT, (DOWN,) * 20)[-1]
    known = len(graph)
    Queue(graph, kind, families=Family.PLACE, origin=origin).run(1)
    found = graph.nodes[known:]
    assert found and all(graph.route_to(node)[:20] == (DOWN,) * 20 for node in found)


def test_a_detour_at_the_end_of_a_route_is_left_out(graph):
    assert graph.clears(DETOUR)

    def nodes():
        graph.play(graph.shortest(len(DETOUR)))
        return [ROOT, *graph.walk(ROOT, graph.route[:-1])]

    endings = Endings(graph, Family.PLACE, False, nodes).search()
    until = graph.meter.work + 20_000
    while graph.meter.work < until:
        next(endings)
    assert len(graph.route) == 31 + 9
