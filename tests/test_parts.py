"""One line in a table puts a part to work, in `solve` and in `play`."""

import drawing
import pytest
from searching import first_level

from planner.actions import Action
from planner.guess.goals.goal import Goal
from planner.guess.parts import GOALS, MODELS
from planner.runs.play import Rules, play_local

CODE = (5, 3, 3, 5, 4, 3, 5, 5, 4, 3, 4, 4, 5, 3, 5, 4)
LOCK = (
    f"""
ACTIONS = [3, 4, 5]
START = ()

def play(state, action, data):
    return (*state, action)[-{len(CODE)}:]

def draw(grid, state):
    for place, key in enumerate(state):
        grid[30:38, 3 * place : 3 * place + 3] = 5 + key

def won(state):
    return state == {CODE}
"""
    + drawing.PAINTED
)
"""It shows the last sixteen keys, and nothing of the right ones."""


def wrong_keys(grid):
    """Those that are missing, and those that would have to be taken back."""
    shown = grid[30, 0 : 3 * len(CODE) : 3] - 5
    right = int((shown == CODE).cumprod().sum())
    return len(CODE) + int((shown > 0).sum()) - 2 * right


def code_goals(scene):
    yield Goal("code", wrong_keys, 50.0)


class CodeModel:
    begin_level = learn = predict = staticmethod(lambda *_: None)

    def plans(self, grid, goal):
        yield tuple(map(Action, CODE))


def solve_clears(game, out):
    return first_level(game).work(60_000) is not None


def play_clears(game, out):
    return bool(play_local(game, out, Rules(600)).levels)


@pytest.mark.parametrize("clears", [solve_clears, play_clears])
@pytest.mark.parametrize(
    ("table", "part"),
    [(GOALS, code_goals), (MODELS, CodeModel), ({}, None)],
    ids=["goal", "model", "neither"],
)
def test_a_new_part_serves_both_drivers(write_game, tmp_path, monkeypatch, table, part, clears):
    monkeypatch.setitem(table, "new", part)
    assert clears(write_game("toy-v1", LOCK), tmp_path) == bool(part)
