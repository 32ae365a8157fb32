import random

import numpy as np
import pytest
from drawing import NO_MASK, frame
from scipy import ndimage

from planner.explore.clicks import CLICKS, Ranker
from planner.explore.survey import survey
from planner.guess.goals.copies import copy_goals
from planner.guess.goals.counts import count_goals
from planner.guess.goals.holes import hole_goals
from planner.guess.goals.places import place_goals
from planner.vision.counters import CounterMask, MaskPoll
from planner.vision.objects import find_objects
from planner.vision.scene import read_scene
from planner.vision.sprites import find_moves
from planner.vision.tiles import TileStore
from planner.worlds.catalog.lookup import find_game
from planner.worlds.simulator.world import SnapshotWorld


def mask_after(frames):
    counters = CounterMask(frames[0])
    for grid in frames[1:]:
        counters.watch(grid)
    return counters.cells()


@pytest.mark.parametrize("seed", range(8))
def test_a_bar_is_masked_wherever_it_lies_and_a_walker_is_not(seed):
    chance = random.Random(seed)
    row, length, turns = chance.randrange(30), chance.randrange(16, 60), chance.randrange(4)
    frames = [frame((7, row, 2, 1, length - t), (9, 40, 2 * t, 2, 2)) for t in range(12)]
    mask = mask_after([np.ascontiguousarray(np.rot90(grid, turns)) for grid in frames])
    assert np.array_equal(np.rot90(mask, -turns), frame((1, row, 2, 1, length)) == 1)


def test_a_survey_that_misses_the_bar_or_imagines_one_is_outvoted():
    start, poll = frame((7, 63, 0, 1, 64)), MaskPoll()
    bar = start == 7
    for found in (bar, NO_MASK, bar | (frame((1, 9, 9, 1, 9)) == 1), bar):
        assert np.array_equal(poll.vote(start, found), bar)
    assert not poll.vote(frame(), NO_MASK).any()  # A level without the bar.


def test_a_line_that_goes_both_ways_is_no_counter():
    assert not mask_after([frame((7, 5, 0, 1, n)) for n in (20, 19, 18, 17, 18, 19, 18, 17)]).any()


@pytest.mark.parametrize(("name", "cells"), [("maze", 64), ("hush", 0)])
def test_a_survey_finds_the_bar_of_a_real_game(name, cells):
    assert survey(SnapshotWorld(find_game(name)).enter([])).mask.sum() == cells


def test_tiles_give_back_any_frame_but_for_its_counters():
    frames = np.random.default_rng(0).integers(16, size=(40, 64, 64), dtype=np.int8)
    mask = frame((1, 3, 5, 1, 30)) == 1
    store = TileStore(frames[0], mask)
    for grid, tiles in zip(frames, [store.split(grid) for grid in frames], strict=True):
        assert np.array_equal(store.join(tiles), np.where(mask, frames[0], grid))
        assert np.array_equal(store.split(grid), tiles)


def test_an_object_is_clicked_on_a_cell_of_its_own_and_keeps_its_kind():
    grid = frame((3, 10, 10, 7, 7), (0, 11, 11, 5, 5), (3, 40, 30, 7, 7), (0, 41, 31, 5, 5))
    things = find_objects(grid)
    assert np.array_equal(things.labels[things.y, things.x], np.arange(5))
    assert len(set(things.kind[things.colour == 3])) == 1


def test_clicks_that_do_nothing_grow_rare_and_the_useful_one_leads():
    grid = frame((9, 50, 50, 3, 3), *((2, 4, x, 1, 1) for x in range(0, 60, 2)))
    ranker = Ranker()
    first = ranker.rank(grid, NO_MASK)
    for _ in range(30):
        for spot in ranker.draw(grid):
            ranker.learn(spot["features"], CLICKS[spot["cell"]][1:] == (51, 51))
    assert len(first) > 30 and [click[1:] for click in ranker.rank(grid, NO_MASK)] == [(51, 51)]
    everything = ranker.rank(grid, NO_MASK, pruned=False)
    assert set(everything) == set(first) and everything[0][1:] == (51, 51)


@pytest.mark.parametrize("corners", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_objects_are_the_regions_that_scipy_finds(seed, corners):
    chance = np.random.default_rng(seed)
    grid = chance.integers(2 + seed, size=(64, 64), dtype=np.int8)
    mask = chance.random((64, 64)) < 0.1
    things, shape = find_objects(grid, mask, corners), np.ones((3, 3)) if corners else None
    for colour in np.unique(grid):
        labels, count = ndimage.label((grid == colour) & ~mask, shape)
        pairs = set(zip(labels[labels > 0], things.labels[labels > 0], strict=True))
        assert len(pairs) == count == np.count_nonzero(things.colour == colour)
    assert np.array_equal(things.labels < 0, mask)
    assert np.array_equal(things.area, np.bincount(things.labels[~mask]))


def test_mirrored_things_have_steps_of_their_own():
    before, after = (frame((9, 9, 10 + d, 3, 3), (8, 9, 50 - d, 3, 3)) for d in (0, 2))
    moves = find_moves(before, after)
    assert {(cells[0, 2], len(cells), shift) for cells, shift in moves} == {
        (9, 9, (0, 2)),
        (8, 9, (0, -2)),
    }


def goal_of(find, name, frames):
    scene = read_scene(frames[0], NO_MASK, np.array(frames))
    return next(goal for goal in find(scene) if goal.name.startswith(name))


@pytest.mark.parametrize(
    ("find", "name"),
    [
        (place_goals, "cover each charcoal mark with blue"),
        (place_goals, "gather blue at the charcoal marks"),
        (hole_goals, "fill each charcoal outline"),
    ],
)
def test_a_box_is_nearest_to_its_goal_inside_the_outline(find, name):
    frames = [frame((4, 29, 39, 5, 5), (0, 30, 40, 3, 3), (9, 30, x, 3, 3)) for x in range(60)]
    values = list(map(goal_of(find, name, frames).distance, frames))
    assert values[40] == min(values) < values[20]


def test_counts_and_copies_fall_toward_the_goal():
    picture = (8, 4, 4, 6, 3), (9, 4, 7, 6, 3)
    strokes = (1, 30, 30, 6, 6), (8, 30, 30, 6, 3), (9, 30, 33, 6, 3)
    frames = [frame(*picture, *strokes[:count]) for count in (1, 2, 3)]
    for find, name in ((copy_goals, "copy"), (count_goals, "get rid of light grey")):
        assert list(map(goal_of(find, name, frames).distance, frames)) == [36, 18, 0]
