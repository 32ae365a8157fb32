"""Runs every compiled loop of the search once, so that compiling never eats a game's budget."""

import numpy as np

from planner.actions import SIZE
from planner.explore.structures import library
from planner.guess.goals.learner import GoalLearner
from planner.guess.parts import GOALS
from planner.vision.scene import census, read_scene
from planner.vision.sprites import find_moves


def precompile() -> None:
    library()
    frames = np.zeros((20, SIZE, SIZE), np.int8)
    frames[:, :4, :2], frames[:, :4, 2:4] = 1, 2  # A picture,
    frames[:, 8:12, 8:12] = np.arange(20)[:, None, None] % 3 + 1  # and a canvas that changes.
    frames[:, 20:25, 20:25], frames[:, 21:24, 21:24] = 5, 0  # An outline.
    frames[::2, 22, 22] = 1
    start, mask = frames[0], np.zeros((SIZE, SIZE), np.bool_)
    GoalLearner(GOALS).goals(read_scene(start, mask, frames))

    census(start)
    find_moves(start, np.roll(start, 1, axis=0))
