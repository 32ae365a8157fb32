"""Memoised calls, against straight play of the unmodified game."""

import random

import numpy as np
import pytest

from planner.actions import Action
from planner.worlds.simulator.selfcheck import first_difference, take_walk
from planner.worlds.simulator.stage import UNDRAWN, SimulatorStage

KEYS = [Action(number) for number in (1, 2, 3, 4)]

DIARY = """
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay

def toil():
    for _ in range(3000):
        abs(0)

class Overlay(RenderableUserDisplay):
    def __init__(self, game):
        self.game = game

    def render_interface(self, frame):
        {draw}
        for row, page in enumerate(self.game.pages[-60:]):
            frame[row, : len(page)] = page
        return frame

class Walk(ARCBaseGame):
    def __init__(self):
        self.pages = []
        camera = Camera(interfaces=[Overlay(self)])
        super().__init__("walk", [Level()], camera, available_actions=[1, 2, 3, 4])

    def new_page(self):
        toil()
        ran("page")
        {page}

    def step(self):
        page = self.new_page()
        if self.action.id.value > 2:
            page.append(self.action.id.value)
            self.pages.append(page)
        self.complete_action()

ran = globals().get("ran", len)
"""


def diary(write_game, page="return [len(self.pages) % 16]", draw="pass"):
    game, ran = write_game(source=DIARY.format(page=page, draw=draw)), []
    return game, SimulatorStage(game, names={"ran": lambda what: ran.append(what)}), ran


def try_every_key(stage):
    here = stage.save()
    for key in KEYS:
        stage.load(here)
        stage.step(key)


def test_actions_from_one_state_share_a_costly_call(write_game):
    _, stage, ran = diary(write_game)
    ran.clear()
    try_every_key(stage)
    assert ran == ["page"]


def test_actions_that_do_nothing_share_a_costly_frame(write_game):
    _, stage, ran = diary(write_game, draw="toil(); ran('frame')")
    ran.clear()
    try_every_key(stage)
    assert ran.count("frame") == 3


@pytest.mark.parametrize(
    "page",
    [
        "return [len(self.pages) % 16]",
        "self.pages.append([1]); return self.pages[len(self.pages) // 2][:3]",
        "self.pages.append([]); return self.pages[-1]",
        "return [self.action.id.value if len(self.pages) > 2 else 0]",
        "return [self._action.id.value]",
    ],
)
def test_memoised_play_is_the_games_own(write_game, page):
    game, stage, _ = diary(write_game, page, draw="toil()")
    rng = random.Random(0)
    walk = take_walk(game, 0, [], rng, frames=120)
    assert [first_difference(stage, walk, rng) for _ in range(3)] == [None] * 3


def test_a_frame_is_drawn_only_when_asked_for(write_game):
    _, stage, ran = diary(write_game, draw="ran('frame')")
    expected = stage.step(KEYS[3])
    stage.restart()
    ran.clear()
    seen = stage.step(KEYS[3], draw=False)
    assert seen.grid is UNDRAWN and "frame" not in ran
    assert np.array_equal(stage.drawn(seen).grid, expected.grid)


def test_a_change_outside_a_step_is_undone_after_touch(write_game):
    _, stage, _ = diary(write_game)
    here = stage.save()
    stage.game.pages.append([5])
    stage.touch()
    stage.load(here)
    assert stage.game.pages == []


def test_a_postponed_load_happens_before_the_game_is_stepped_or_read(write_game):
    _, stage, _ = diary(write_game)
    here, expected = stage.save(), stage.step(KEYS[3])
    pages = len(stage.game.pages)
    stage.load_later(here)
    assert stage.save() is here
    assert np.array_equal(stage.step(KEYS[3]).grid, expected.grid)
    assert len(stage.game.pages) == pages > 0
    stage.load_later(here)
    assert stage.game.pages == []
