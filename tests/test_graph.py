"""The state graph that both drivers grow."""

import numpy as np
import pytest
from drawing import NO_MASK, frame

from planner.actions import Action
from planner.explore.states import Lens
from planner.live.states import StateGraph, Vertex

START = frame((9, 10, 10, 2, 2), (7, 63, 0, 1, 64))
LEFT, RIGHT = frame((9, 10, 8, 2, 2)), frame((9, 10, 12, 2, 2))


def arrive(graph, source, action, grid):
    tiles, (key, memory) = graph.store.split(grid), graph.identity(source, action, grid)
    return graph.nodes.setdefault(key, Vertex(key, tiles, memory=memory))


@pytest.mark.parametrize("seed", range(5))
def test_frames_are_one_state_if_and_only_if_they_differ_under_the_mask_alone(seed):
    chance = np.random.default_rng(seed)
    start, noise = chance.integers(16, size=(2, 64, 64), dtype=np.int8)
    mask = chance.random((64, 64)) < 0.1
    graph = StateGraph(start, Lens(mask))
    root, other = arrive(graph, None, None, start), np.where(mask, noise, start)
    assert graph.find(other) is root and not graph.facts(root)
    assert np.array_equal(graph.masked(other), start)
    other[tuple(chance.choice(np.argwhere(~mask)))] ^= 1
    assert graph.find(other) is None


@pytest.mark.parametrize("remembered", [(), (5,)])
def test_a_remembered_key_keeps_apart_what_it_led_to_until_all_is_as_at_the_start(remembered):
    graph = StateGraph(START, Lens(NO_MASK, frozenset(remembered)))
    root = arrive(graph, None, None, START)
    sides = [arrive(graph, root, Action(key), grid) for key, grid in ((3, LEFT), (4, RIGHT))]
    ends = {arrive(graph, side, Action(5), frame()) for side in sides}
    assert len(ends) == 1 + len(remembered)
    assert {arrive(graph, end, Action(5), START) for end in ends} == {root}
