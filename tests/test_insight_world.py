"""The true state, variables, and that watching a game does not change it."""

import random
from unittest.mock import Mock

import numpy as np
import pytest

from planner.actions import CLICK, Action, Status
from planner.engine.insight.world import EngineWorld
from planner.findings import Access, Settings, Stop
from planner.runs.attempt import attempt
from planner.variables import NAMES, variable_of
from planner.worlds.simulator.selfcheck import take_walk

LEFT, RIGHT, SWITCH = Action(3), Action(4), Action(5)

HIDDEN = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    '''ACTION5 reverses the controls, and shows nothing. The rest is bookkeeping.'''

    def __init__(self):
        me = Sprite([[9]], name="me", x=4, tags=["sys_click"])
        level = Level([me, Sprite([[8]], name="bar", y=31)], grid_size=(32, 32))
        super().__init__("walk", [level], Camera(), available_actions=[3, 4, 5, 6])

    def on_set_level(self, level):
        self.me, self.bar = (level.get_sprites_by_name(name)[0] for name in ("me", "bar"))
        self.sign, self.budget, self.history, self.last_move = 1, 99, [], 0

    def step(self):
        self.budget -= 1
        self.bar.move(1, 0)
        self.history.append(self.me.x)
        if self.action.id.value == 5:
            self.sign = -self.sign
        self.last_move = {3: -1, 4: 1}.get(self.action.id.value, 0) * self.sign
        self.me.set_position(max(0, self.me.x + self.last_move), 0)
        if self.me.x == 30:
            self.next_level()
        self.complete_action()
"""


def key_after(stage, *actions):
    stage.restart()
    for action in actions:
        stage.step(action)
    return stage.insight.identify()


@pytest.fixture(params=[(), ("compiler",)], ids=["compiled", "interpreted"])
def stage(write_game, request):
    return EngineWorld(write_game(source=HIDDEN), 0, request.param).enter([])


def test_counters_bars_history_and_leftovers_are_not_state(write_game):
    stage = EngineWorld(write_game(source=HIDDEN)).enter([])
    assert key_after(stage) == key_after(stage, LEFT, RIGHT) == key_after(stage, RIGHT, LEFT)
    assert key_after(stage) != key_after(stage, RIGHT)


def test_states_that_look_alike_are_told_apart(write_game):
    stage = EngineWorld(write_game(source=HIDDEN)).enter([])
    assert key_after(stage, SWITCH) != key_after(stage, Action(CLICK, 60, 30))
    assert key_after(stage, SWITCH, SWITCH) == key_after(stage)


def test_a_count_that_the_win_check_asks_for_is_state(write_game):
    source = HIDDEN.replace("self.me.x == 30", "self.budget == 50")
    stage = EngineWorld(write_game(source=source)).enter([])
    assert key_after(stage, LEFT, RIGHT) != key_after(stage)


def test_the_facts_are_the_sprites_that_have_changed(stage):
    before = set(stage.insight.rate().facts)
    stage.step(RIGHT)
    names = {NAMES[variable_of(fact)] for fact in set(stage.insight.rate().facts) - before}
    assert names == {"place of sprite me", "place of sprite bar"}


def test_a_game_whose_state_cannot_be_read_is_still_searched(write_game):
    odd_name = "self.current_level.add_sprite(Sprite([[1]], name=7, y=5))"
    settings = Settings(Access.ENGINE, None, 3000)
    assert attempt(write_game(on_step=odd_name), settings, [], Mock()).stop is Stop.WON


def assert_watching_changes_nothing(game, frames):
    walk = take_walk(game, 0, [], random.Random(1), frames)
    world = EngineWorld(game)
    stage = world.enter([])
    assert not any("falling back" in note for note in world.notes), game.id
    for action, expected in zip(walk.actions, walk.seen[1:], strict=True):
        stage.insight.rate()
        seen = stage.step(action)
        assert (seen.status, seen.levels) == (expected.status, expected.levels), game.id
        if seen.status is Status.PLAYING and not seen.levels:
            assert np.array_equal(seen.grid, expected.grid), game.id


def test_watching_changes_nothing_in_the_bundled_games(bundled):
    for game in bundled:
        assert_watching_changes_nothing(game, 100)


def test_watching_changes_nothing_in_the_public_games(public_games):
    for game in public_games:
        assert_watching_changes_nothing(game, 80)
