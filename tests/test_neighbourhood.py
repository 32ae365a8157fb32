"""Shortening a route whose clicks follow things that move."""

import random

import drawing
import numpy as np
from searching import first_level

from planner.actions import CLICK, Action
from planner.explore.neighbourhood import Neighbourhood
from planner.explore.structures import ROOT
from planner.vision.likeness import aim
from planner.vision.objects import find_objects
from planner.worlds.simulator.world import SnapshotWorld

UP, DOWN, LEFT, RIGHT = map(Action, (1, 2, 3, 4))


def block(y, x):
    grid = np.zeros((64, 64), np.int8)
    grid[y : y + 3, x : x + 2] = 9
    return grid


def test_displacement_grows_with_the_distance_moved(write_game):
    graph = first_level(write_game("toy-v1", drawing.PICKED)).graph
    nodes = graph.walk(ROOT, (Action(CLICK, 28, 4), *[DOWN] * 18))
    gaps = [graph.displacement(nodes[0], node) for node in nodes]
    assert gaps[0] == 0 and gaps == sorted(set(gaps))


def test_a_click_follows_its_object_and_stays_if_that_is_gone():
    chance = random.Random(0)
    then, click = find_objects(block(5, 5)), Action(CLICK, 6, 7)
    for _ in range(50):
        y, x = chance.randint(0, 61), chance.randint(0, 62)
        assert aim(click, then, find_objects(block(y, x))) == Action(CLICK, x + 1, y + 2)
    assert aim(click, then, find_objects(np.zeros((64, 64), np.int8))) == click


def test_followers_drop_a_detour_although_later_clicks_then_land_elsewhere(write_game):
    world = SnapshotWorld(write_game("toy-v1", drawing.PICKED))
    route = (
        *[UP] * 2,
        *(Action(CLICK, 28, 4), *[DOWN] * 18, *[LEFT] * 11),
        *(Action(CLICK, 4, 0), *[DOWN] * 28, *[RIGHT] * 23),
        *(Action(CLICK, 52, 4), *[DOWN] * 24, *[LEFT] * 15),
    )
    graph = first_level(world.game).graph
    nodes = [ROOT, *graph.walk(ROOT, route[:-1])]
    best = next(filter(None, Neighbourhood(graph, route, nodes, haste=0.7).follow(6, width=2)))
    assert len(best) == len(route) - 4
    assert world.confirm([route]) and world.confirm([best])
