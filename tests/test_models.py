"""Each action model, on a small world that is a plain function of a frame and an action."""

import itertools

import numpy as np
import pytest
from drawing import NO_MASK, frame

from planner.actions import CLICK, Action
from planner.guess.goals.counts import count_goal
from planner.guess.goals.goal import ANY, picture_goal
from planner.guess.goals.slots import slot_goals
from planner.guess.models.model import Transition
from planner.guess.models.permutation import PermutationModel
from planner.guess.models.stamps import StampModel
from planner.guess.models.toggles import ToggleModel
from planner.guess.parts import MODELS
from planner.guess.planning.linear import solve_modulo
from planner.vision.board import board_of_changes
from planner.vision.scene import read_scene

KEYS = [Action(key) for key in (1, 2, 3, 4)]
RINGS = list(range(12)), [5, *range(12, 23)]
SLOTS = [np.s_[y : y + 2, x : x + 2] for y in range(8, 50, 12) for x in range(4, 60, 10)][:23]
PATCHES = np.s_[30:36, 30:38], np.s_[32:38, 30:38], np.s_[30:38, 30:34], np.s_[33:35, 33:37]
CROSS = (0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)


def teach(model, world, grid, route):
    for action in route:
        model.learn(Transition(grid, action, grid := world(grid, action)))
    return grid


def taught(model, world, start, route):
    model.begin_level(start, tuple({action.id for action in route}))
    teach(model, world, start, route)
    return model


def solves(model, world, start, goal):
    """Whether any plan from the start meets the goal, as the offline search would play them."""
    plans = filter(None, model.plans(start, goal))
    return any(not goal.distance(teach(model, world, start, plan)) for plan in plans)


def actions_to_win(model, world, grid, goal):
    """Playing the first plan from wherever the last one ended, with no way back."""
    spent = 0
    while goal.distance(grid):
        route = next(filter(None, model.plans(grid, goal)))
        grid, spent = teach(model, world, grid, route), spent + len(route)
    return spent


def rings(grid, action):
    ring, after = RINGS[action.id > 2], grid.copy()
    for slot, source in zip(ring, np.roll(ring, 1 if action.id % 2 else -1), strict=True):
        after[SLOTS[slot]] = grid[SLOTS[source]]
    return after


def ring_level(seed):
    chance, grid = np.random.default_rng(seed), frame()
    for index, slot in enumerate(SLOTS):
        grid[slot] = 11 if index < 2 else chance.choice([1, 2, 8, 9, 14, 15])
    for rows, columns in SLOTS[8], SLOTS[20]:
        grid[np.ix_([rows.start - 1, rows.stop], [columns.start - 1, columns.stop])] = 11
    return grid, next(slot_goals(read_scene(grid, NO_MASK, grid[None])))


@pytest.mark.parametrize("seed", range(4))
def test_a_permutation_is_learned_in_a_few_presses_while_playing(seed):
    start, goal = ring_level(seed)
    assert actions_to_win(taught(PermutationModel(), rings, start, KEYS), rings, start, goal) < 45


def test_a_button_may_stop_being_a_permutation_while_a_plan_is_played():
    start, goal = ring_level(0)
    model = taught(PermutationModel(), rings, start, KEYS)
    plans = filter(None, model.plans(start, goal))
    assert next(plans)
    teach(model, lambda grid, _: (grid + 1) % 16, rings(start, KEYS[2]), KEYS)
    assert all(len(plan) == 1 for plan in plans)
    assert model.predict(start, KEYS[0]) is None


def test_any_permutation_of_cells_is_predicted_and_a_repaint_is_not():
    chance, model = np.random.default_rng(0), PermutationModel()
    *grids, unseen = chance.integers(16, size=(13, 64, 64), dtype=np.int8)
    sources = chance.permutation(64 * 64).reshape(64, 64)
    model.begin_level(grids[0], (1, 2))
    for grid in grids:
        model.learn(Transition(grid, KEYS[0], grid.take(sources)))
        model.learn(Transition(grid, KEYS[1], (grid + 1) % 16))
    assert np.array_equal(model.predict(unseen, KEYS[0]), unseen.take(sources))
    assert model.predict(unseen, KEYS[1]) is None


def lights(cycle, reach, pitch, side):
    def world(grid, click):
        after = grid.copy()
        for down, right in reach if grid[click.y, click.x] in cycle else ():
            y, x = (click.y // pitch + down) * pitch, (click.x // pitch + right) * pitch
            if 0 <= min(y, x) <= max(y, x) < 5 * pitch:
                after[y : y + side, x : x + side] = cycle[cycle.index(grid[y, x]) - 1]
        return after

    corners = list(itertools.product(range(0, 5 * pitch, pitch), repeat=2))
    solved = frame(*((cycle[0], y, x, side, side) for y, x in corners))
    return world, solved, [Action(CLICK, x + 1, y + 1) for y, x in corners]


@pytest.mark.parametrize(("pitch", "side"), [(12, 12), (7, 5)])
@pytest.mark.parametrize(
    ("cycle", "reach"), [((3, 9), CROSS), ((8, 2, 5), CROSS), ((1, 2, 3, 4), CROSS[:1])]
)
def test_cells_that_cycle_are_brought_to_one_colour(cycle, reach, pitch, side):
    world, start, clicks = lights(cycle, reach, pitch, side)
    wanted = np.where(start == cycle[0], start, ANY).astype(np.int8)
    for index in np.random.default_rng(0).integers(25, size=30):
        start = world(start, clicks[index])
    model = taught(ToggleModel(), world, start, clicks[::4])
    assert np.array_equal(model.predict(start, clicks[0]), world(start, clicks[0]))
    assert solves(model, world, start, picture_goal("plain", wanted, 1))


@pytest.mark.parametrize("modulus", [2, 3, 4, 5, 6])
def test_a_linear_system_is_solved_when_it_has_a_solution(modulus):
    chance = np.random.default_rng(modulus)
    for _ in range(100):
        matrix = chance.integers(modulus, size=chance.integers(1, 9, size=2))
        target = matrix @ chance.integers(modulus, size=matrix.shape[1]) % modulus
        assert np.array_equal(matrix @ solve_modulo(matrix, target, modulus) % modulus, target)
        twice = np.vstack((matrix, matrix))
        assert solve_modulo(twice, np.append(target, target + 1), modulus) is None


def test_one_press_is_preferred_to_the_two_that_it_equals():
    assert solve_modulo(np.array([[1, 0, 1], [0, 1, 1]]), np.array([1, 1]), 2).tolist() == [0, 0, 1]


def test_a_board_is_found_in_spite_of_a_counter():
    cells = [(1, 2 + 6 * y, 3 + 6 * x, 6, 6 * wide) for y, x, wide in np.ndindex(3, 3, 3) if wide]
    changes = [frame(cell, (1, 63, 0, 1, n)) > 0 for n, cell in enumerate(cells)]
    assert board_of_changes(changes).layout == (6, 6, 2, 3)


def test_a_board_is_found_in_spite_of_pips_that_touch_it():
    changes = [frame((1, 2, 2 + 6 * x, 6, 6), (1, 1, 3 + 6 * x, 1, 1)) > 0 for x in range(4)]
    assert board_of_changes(changes).layout == (6, 6, 2, 2)


def easel(grid, action):
    after, patch = grid.copy(), int(grid[50].argmax())
    colour = grid[50, patch]
    if action.id == 3:
        after[PATCHES[patch]] = colour
    elif action.id < 3:
        after[50] = 0
        after[50, (patch + (action.id == 1)) % 4] = 8 + (colour - 8 + (action.id == 2)) % 3
    return after


def test_a_picture_is_painted_with_stamps():
    start, wanted = frame((1, 30, 30, 8, 8), (8, 50, 0, 1, 1)), frame(ground=ANY)
    for patch, colour in zip(PATCHES, (9, 8, 10, 9), strict=True):
        wanted[patch] = colour
    model = taught(StampModel(), easel, start, KEYS)
    assert solves(model, easel, start, picture_goal("copy", wanted, 1))
    assert np.array_equal(model.predict(start, KEYS[2]), easel(start, KEYS[2]))


def test_a_stroke_that_toggles_is_no_stamp():
    def toggling(grid, action):
        after = easel(grid, action)
        if action.id == 3 and np.array_equal(after, grid):
            after[PATCHES[0]] = 1
        return after

    start, wanted = frame((1, 30, 30, 8, 8), (9, 50, 0, 1, 1)), frame((9, 30, 30, 8, 8), ground=ANY)
    route = [KEYS[1], KEYS[1], KEYS[2], KEYS[2], KEYS[2]]
    goal = picture_goal("copy", wanted, 1)
    assert any(taught(StampModel(), easel, start, route).plans(start, goal))
    assert not any(taught(StampModel(), toggling, start, route).plans(start, goal))


# `tours` guesses by design, and `movement` finds a body that moves in any frames.
@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"tours", "movement"}))
def test_a_model_has_no_plan_for_noise(name):
    chance = np.random.default_rng(0)
    start = chance.integers(16, size=(64, 64), dtype=np.int8)

    def noise(grid, action):
        return chance.integers(16, size=(64, 64), dtype=np.int8)

    model = taught(MODELS[name](), noise, start, [*KEYS, Action(CLICK, 9, 9)] * 3)
    for goal in count_goal(3, True), picture_goal("copy", frame((3, 9, 9, 4, 4), ground=ANY), 1):
        assert not any(model.plans(start, goal))
