"""The movement model and the player, in small mazes drawn in any colours and facing any way."""

import random

import numpy as np
import pytest

from planner.actions import RESET, SIZE, Action, Observation, Status
from planner.guess.goals.counts import count_goal
from planner.guess.goals.fits import fit_goals
from planner.guess.models.model import Transition
from planner.guess.models.movement.model import MovementModel
from planner.guess.models.patches import PatchModel
from planner.live.player import Player
from planner.vision.scene import read_scene

UP, DOWN, LEFT, RIGHT = map(Action, KEYS := (1, 2, 3, 4))
WAYS = {UP: (-1, 0), DOWN: (1, 0), LEFT: (0, -1), RIGHT: (0, 1)}
TILE = 4


class Maze:
    """`@` walks, `#` stops it, `x` kills it, `o` gives way, `k` opens `d`, and `*` is the exit."""

    def __init__(self, text, seed=0, turns=0):
        self.colours = dict(zip(".#@xokd*", random.Random(seed).sample(range(16), 8), strict=True))
        self._rows, self._turns = text.split(), turns
        self.step(RESET)

    def step(self, action):
        if action == RESET:
            self.tiles = np.pad([list(row) for row in self._rows], 1, constant_values="#")
            self.me = tuple(np.argwhere(self.tiles == "@")[0])
            self.tiles[self.me] = "."
        else:
            self._walk(*(tuple(np.add(self.me, np.multiply(WAYS[action], n))) for n in (1, 2)))
        status = {"x": Status.DEAD, "*": Status.WON}.get(self.tiles[self.me], Status.PLAYING)
        self.seen = Observation(self._picture(), status, 0, KEYS)
        return self.seen

    def _walk(self, to, beyond):
        if self.tiles[to] == "o" and self.tiles[beyond] == ".":
            self.tiles[to], self.tiles[beyond] = ".", "o"
        if self.tiles[to] == "k":
            self.tiles[np.isin(self.tiles, ["k", "d"])] = "."
        if self.tiles[to] not in "#od":
            self.me = to

    def _picture(self):
        small = np.full((SIZE // TILE, SIZE // TILE), self.colours["#"], np.int8)
        height, width = self.tiles.shape
        small[:height, :width] = np.vectorize(self.colours.get)(self.tiles)
        small[self.me] = self.colours["@"]
        return np.ascontiguousarray(np.rot90(small, self._turns).repeat(TILE, 0).repeat(TILE, 1))


def taught(maze, *route):
    model = MovementModel()
    model.begin_level(maze.seen.grid, KEYS)
    for action in route:
        before, after = maze.seen.grid, maze.step(action)
        model.learn(Transition(before, action, None if after.status is Status.DEAD else after.grid))
    return model


def follows(model, maze, *route):
    return all(
        np.array_equal(model.predict(maze.seen.grid, action), maze.step(action).grid)
        for action in route
    )


def test_one_step_and_one_bump_predict_a_walk_round_other_walls():
    maze = Maze("@.#... ...#.. ......")
    assert follows(taught(maze, RIGHT, RIGHT), maze, DOWN, RIGHT, RIGHT, DOWN, DOWN, RIGHT, UP)


def test_one_push_predicts_another_and_its_end_at_a_wall():
    maze = Maze("@.o... ...... ..o... ......")
    assert follows(taught(maze, UP, RIGHT, UP, RIGHT), maze, DOWN, DOWN, DOWN, LEFT)


def test_a_plan_keeps_off_every_tile_of_a_colour_that_has_killed():
    maze = Maze("@.x.x* ..x... ......")
    model = taught(maze, RIGHT, UP, RIGHT)
    plans = model.plans(maze.step(RESET).grid, count_goal(maze.colours["*"], True))
    states = [maze.step(action).status for action in next(filter(None, plans))]
    assert states == [Status.PLAYING] * 8 + [Status.WON]


@pytest.mark.parametrize("turns", range(4))
def test_the_player_fetches_a_key_for_a_door_whatever_the_colours_and_sides(turns):
    maze = Maze("@...#... ....#... ....d..* ....#... k...#...", seed=turns, turns=turns)
    player, sent = Player(), 0
    while maze.seen.status is not Status.WON and sent < 100:
        maze.step(player.choose(maze.seen))
        sent += 1
    assert sent <= 3 * 13  # The shortest way takes 13.


def test_an_avatar_is_followed_under_a_thing_and_out_again():
    class Roofed(Maze):
        def _picture(self):
            grid = super()._picture()
            grid[TILE : 2 * TILE, 3 * TILE : 4 * TILE] = self.colours["d"]
            return grid

    maze = Roofed("@.... .....")
    assert follows(taught(maze, RIGHT, RIGHT), maze, RIGHT, LEFT, DOWN)


def test_the_avatar_is_known_on_the_next_level_before_it_moves():
    model, maze = taught(Maze("@.. ..."), RIGHT), Maze("..... ..@.. .....")
    model.begin_level(maze.seen.grid, KEYS)
    assert follows(model, maze, DOWN, LEFT)


def test_a_patch_is_expected_wherever_its_cells_look_the_same():
    start, model = np.zeros((SIZE, SIZE), np.int8), PatchModel()
    lit, other = start.copy(), start.copy()
    lit[3, 3], other[9, 9] = 7, 2
    model.begin_level(start, KEYS)
    model.learn(Transition(start, UP, lit))
    assert np.array_equal(model.predict(other, UP), lit + other)
    assert model.predict(lit, UP) is None


def test_a_piece_fits_the_mark_of_its_own_shape_and_no_other():
    def corner_at(y, x):
        grid = np.zeros((SIZE, SIZE), np.int8)
        grid[40:44, 10:14] = 6
        for colour, top, left in (3, 40, 40), (9, y, x):
            grid[top : top + 4, left], grid[top, left : left + 4] = colour, colour
        return grid

    frames = np.array([corner_at(4, x) for x in (4, 12, 20)])
    (goal,) = fit_goals(read_scene(frames[0], frames[0] < 0, frames))
    assert goal.name == "fit blue onto its shape in dark grey"
    assert (
        goal.distance(frames[0]) > goal.distance(frames[2]) > goal.distance(corner_at(40, 40)) == 0
    )
