"""Slot goals, and the trust that goals carry between levels. test_vision.py has the other kinds."""

import re

import numpy as np
from drawing import NO_MASK, frame

from planner.guess.goals.colours import named
from planner.guess.goals.copies import copy_goals
from planner.guess.goals.fits import fit_goals
from planner.guess.goals.learner import GoalLearner
from planner.guess.goals.slots import slot_goals
from planner.guess.parts import GOALS
from planner.vision.scene import read_scene


def scene_of(frames):
    return read_scene(frames[0], NO_MASK, np.array(frames))


def test_a_marked_slot_wants_a_token_of_the_marks_colour():
    marks = [(11, y, x, 1, 1) for y in (19, 22) for x in (39, 42)]
    frames = [
        frame(*marks, *((11 if x == at else 2, 20, x, 2, 2) for x in range(10, 60, 10)))
        for at in (10, 30, 40)
    ]
    (goal,) = slot_goals(scene_of(frames))
    assert list(map(goal.distance, frames)) == [4, 4, 0]


def test_marks_of_one_colour_in_several_shapes_make_one_goal():
    marks = (2, 10, 10, 2, 4), (2, 30, 10, 3, 3)
    frames = [
        frame(*marks, (14, 10, wide, 2, 4), (14, 30, square, 3, 3))
        for wide, square in ((40, 50), (30, 20), (20, 30))
    ]
    (goal,) = fit_goals(scene_of(frames))
    one, both = (frame(*marks, (14, 10, 10, 2, 4), (14, 30, x, 3, 3)) for x in (50, 10))
    assert goal.distance(frames[0]) > goal.distance(one) > goal.distance(both) == 0


def test_goals_and_their_parts_name_colours_in_words():
    still = (5, 29, 39, 5, 5), (0, 30, 40, 3, 3), (8, 4, 4, 6, 3), (9, 4, 7, 6, 3)
    frames = [
        frame(*still, (5, 30, x, 3, 3), (14, 50, x, 2, 2), (14, 56, 9, 2, 2), (x, 40, 50, 6, 6))
        for x in (1, 8, 12)
    ]
    goals = [goal for find in GOALS.values() for goal in find(scene_of(frames))]
    names = {name for goal in goals for name in (goal.name, *goal.parts)}
    assert {"cover each black mark with black", "black on the mark at 41,31"} <= names
    assert {"get rid of light grey", "red in every cell that wants it"} <= names
    assert [name for name in names if re.search(r"\d", re.sub(r"at \d+,\d+", "", name))] == []
    assert len(set(map(named, range(-1, 18)))) == 19


def test_only_the_picture_that_was_copied_gains_trust():
    pictures = (8, 4, 4, 6, 3), (9, 4, 7, 6, 3), (12, 4, 44, 3, 6), (14, 7, 44, 3, 6)
    strokes = (1, 30, 30, 6, 6), (8, 30, 30, 6, 3), (9, 30, 33, 6, 3)
    frames = [frame(*pictures, *strokes[:count]) for count in (1, 2, 3)]
    learner, scene = GoalLearner({"copy-goals": copy_goals}), scene_of(frames)
    before = {goal.name: goal.promise for goal in learner.goals(scene)}
    assert learner.learn(scene, frames[-1:]).name == "copy the picture at 4,4"
    after = {goal.name: goal.promise for goal in learner.goals(scene)}
    assert after["copy the picture at 4,4"] > before["copy the picture at 4,4"]
    assert after["copy the picture at 44,4"] == before["copy the picture at 44,4"]


def test_a_picture_in_colours_that_the_canvas_never_shows_is_less_likely():
    pictures = (8, 4, 4, 6, 3), (9, 4, 7, 6, 3), (12, 4, 44, 3, 6), (14, 7, 44, 3, 6)
    frames = [frame(*pictures, (colour, 30, 30, 6, 6)) for colour in (1, 8, 9)]
    promise = {goal.name: goal.promise for goal in copy_goals(scene_of(frames))}
    assert promise["copy the picture at 4,4"] > 5 * promise["copy the picture at 44,4"]
