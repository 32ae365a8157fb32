"""Win checks are found, and measured, in the shapes that games give them."""

import textwrap

import pytest

from planner.actions import Action
from planner.engine.insight.branch_distance import CONDITION
from planner.engine.insight.probe import Probe
from planner.engine.insight.world import EngineWorld

LEFT, RIGHT, SUBMIT = Action(3), Action(4), Action(5)

GAME = """
import numpy as np
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    def __init__(self):
        me, goal = Sprite([[9]], name="me"), Sprite([[14]], name="goal", x=4, tags=["goal"])
        level = Level([me, goal], grid_size=(8, 8))
        super().__init__("walk", [level], Camera(), available_actions=[3, 4, 5])

    def on_set_level(self, level):
        self.me, self.goal = (level.get_sprites_by_name(name)[0] for name in ("me", "goal"))
        self.won, self.timer, self.cursor, self.got = False, -1, -1, set()
        self.is_walking = True

    def walk(self):
        self.me.set_position(max(0, self.me.x + {3: -1, 4: 1}.get(self.action.id.value, 0)), 0)

"""

DIRECT = """
def step(self):
    self.walk()
    if {}:
        self.next_level()
    self.complete_action()
"""
HELPER = DIRECT.format("self.solved()") + "\ndef solved(self):\n"
SHAPES = {
    "numbers": DIRECT.format("self.me.x == self.goal.x and self.me.y == self.goal.y"),
    "positions": DIRECT.format("(self.me.x, self.me.y) in {(4, 0), (7, 7)}"),
    "order": DIRECT.format("not self.me.x < 4"),
    "collision": DIRECT.format("self.me.collides_with(self.goal)"),
    "look-up": DIRECT.format("self.current_level.get_sprite_at(self.me.x, 0, 'goal')"),
    "arrays": DIRECT.format("np.array_equal(np.arange(4) < self.me.x, np.ones(4, bool))"),
    "all": DIRECT.format("all(self.me.x > x for x in range(4))"),
    "early return": HELPER
    + "    for x in range(4):\n        if self.me.x <= x:\n            return False\n"
    + "    return True",
    "meddling helper": HELPER
    + "    self.goal.move(0, 1)\n    self.goal.set_layer(self.goal.layer + 1)\n"
    + "    return self.me.x == self.goal.x",
    "computed flag": """
def step(self):
    self.walk()
    self.won = self.me.x >= self.goal.x
    if self.me.y == 0 and self.won:
        self.next_level()
    self.complete_action()
""",
    "copied flag": """
def step(self):
    pending = self.timer
    if pending == "win":
        self.next_level()
    self.walk()
    if self.me.x == self.goal.x:
        self.timer = "win"
    self.complete_action()
""",
    "last level": """
def step(self):
    self.walk()
    self.complete_action()
    if not self.me.x == self.goal.x:
        return
    if self.cursor > 5:
        self.next_level()
    else:
        self.win()
""",
    "verdict in a dict": DIRECT.format("self.look()['ok']")
    + "\ndef look(self):\n    near = self.me.x == self.goal.x\n    return {'ok': near}",
    "verdict in a string": DIRECT.format("self.look() == 'won'")
    + "\ndef look(self):\n    if self.me.x == self.goal.x:\n        return 'won'\n    return 'on'",
    "handler": """
def step(self):
    way = {3: -1, 4: 1}.get(self.action.id.value, 0)
    if self.go(way) and self.me.x == self.goal.x:
        self.next_level()
    self.complete_action()

def go(self, way):
    if self.me.x > 3 - way:
        return False
    self.me.move(way, 0)
    return True
""",
    "argument": """
def step(self):
    self.go({3: -1, 4: 1}.get(self.action.id.value, 0))
    self.complete_action()

def go(self, way):
    x = self.me.x + way
    self.me.set_position(x, 0)
    if x == self.goal.x:
        self.next_level()
""",
    "counting loop": DIRECT.format("self.placed() == 1")
    + "\ndef placed(self):\n    count = 0\n    for s in [self.me]:\n        for x in (9, 4):\n"
    + "            if s.x == x:\n                count += 1\n    return count",
    "counting sum": DIRECT.format("sum(1 for s in [self.me] if s.x == 4) >= 1"),
    "search": DIRECT.format("self.find(self.me.x) is not None")
    + "\ndef find(self, x):\n    for s in [self.goal]:\n        if s.x == x:\n            return s",
    "cells reached": DIRECT.format("{(4, 0)} <= {(x, 0) for x in range(self.me.x + 1)}"),
    "overlap": DIRECT.format("{(self.me.x, 0)} & {(4, 0), (4, 1)}"),
    "all alike": DIRECT.format("len({max(x, self.me.x) for x in range(5)}) == 1"),
    "pairs in order": DIRECT.format("max([1, 3]) < min([self.me.x, 9])"),
    "item that a loop keeps": HELPER
    + """
    found = None
    for sprite in [self.goal]:
        if sprite.x == self.me.x:
            found = sprite
            break
    return bool(found) and not self.won
""",
    "flood fill with a helper": HELPER
    + """
    todo = []

    def visit(x):
        todo.extend([x] * (x <= self.me.x))
        return x > 9

    if visit(1):
        return True
    while todo:
        x = todo.pop()
        if x == 4:
            return True
        if visit(x + 1):
            return True
    return False
""",
    "progress behind a guard": """
def step(self):
    self.walk()
    if self.me.x == self.goal.x:
        self.got.add(self.goal)
    if len(self.got) >= 1:
        self.next_level()
    self.complete_action()
""",
    "flag within a flag": """
def step(self):
    if self.won:
        if self.timer == "win":
            self.next_level()
        self.won = False
        return self.complete_action()
    self.walk()
    if self.me.x == self.goal.x:
        self.won, self.timer = True, "win"
    elif self.me.x * 5 == -20:
        self.won, self.timer = True, "bump"
    else:
        self.complete_action()
""",
    "flag and animation": """
def step(self):
    if self.timer >= 0:
        self.timer += 1
        if self.timer > 5:
            self.finish()
        return
    self.walk()
    arrived = self.me.x == self.goal.x
    if arrived:
        self.timer = 0
    else:
        self.complete_action()

def finish(self):
    self.win()
    self.complete_action()
""",
    "guard clauses": """
def step(self):
    if self.won:
        return self.fade()
    self.walk()
    if self.me.x == self.goal.x:
        return self.celebrate()
    self.complete_action()

def celebrate(self):
    if self.won:
        return
    self.won = True

def fade(self):
    if not self.won:
        return
    self.next_level()
    self.complete_action()
""",
}

SUBMITTED = """
def step(self):
    if self.cursor < 0 and self.action.id.value != 5:
        self.walk()
        self.complete_action()
        return
    self.cursor += 1
    self.timer = min(self.cursor, self.me.x)
    if self.cursor == 9:
        if self.timer == 4:
            self.next_level()
        self.cursor = self.timer = -1
        self.complete_action()
"""


@pytest.fixture(params=[(), ("compiler",)], ids=["compiled", "interpreted"])
def enter(write_game, request):
    def enter(methods, without=()):
        game = write_game(source=GAME + textwrap.indent(methods, "    "))
        world = EngineWorld(game, 0, (*without, *request.param))
        return world, world.enter([])

    return enter


def gaps_along(stage, actions):
    gaps = [stage.insight.rate().cost % CONDITION]
    for action in actions:
        stage.step(action)
        gaps.append(stage.insight.rate().cost % CONDITION)
    return gaps


@pytest.mark.parametrize("shape", SHAPES)
def test_the_distance_falls_with_each_step_to_the_goal(enter, shape):
    world, stage = enter(SHAPES[shape])
    gaps = gaps_along(stage, [RIGHT, RIGHT, RIGHT, LEFT])
    assert gaps[0] > gaps[1] > gaps[2] > gaps[3] < gaps[4] == gaps[2]
    assert world.notes == []


def test_a_mode_that_the_player_may_leave_adds_nothing_to_the_distance(enter):
    source = """
def step(self):
    if self.action.id.value == 5 and self.is_walking:
        self.is_walking = False
    elif self.action.id.value == 5:
        self.is_walking = True
    elif self.is_walking:
        self.walk()
        if self.me.x == self.goal.x:
            self.next_level()
    self.complete_action()
"""
    assert gaps_along(enter(source)[1], [SUBMIT, SUBMIT, RIGHT]) == [4, 4, 4, 3]


def test_a_gain_of_a_tally_outweighs_the_way_to_the_next(enter):
    source = SHAPES["progress behind a guard"].replace(">= 1", ">= 2")
    source = source.replace("== self.goal.x", "== (2, 7)[len(self.got)]")
    gaps = gaps_along(enter(source.replace("add(self.goal)", "add(self.me.x)"))[1], [RIGHT] * 6)
    assert gaps == sorted(set(gaps), reverse=True)


@pytest.mark.parametrize(
    "test",
    [
        "self.row() == [1, 1, 1, 1]",
        "all(cell == 1 for cell in self.row())",
    ],
)
def test_disorder_counts_a_sequence_from_its_first_wrong_item(enter, test):
    rows = "\ndef row(self):\n    return [int(x != self.me.x) for x in range(4)]\n"
    _, stage = enter(DIRECT.format(test) + rows)
    found = []
    for _ in range(3):
        stage.step(RIGHT)
        found.append((stage.insight.rate().cost % CONDITION, stage.insight.rate().disorder))
    assert [gap for gap, _ in found] == [1, 1, 1]
    assert found[0][1] - 2 == found[1][1] - 1 == found[2][1]


def test_a_check_in_a_base_class_of_another_module_is_found(write_game):
    game = write_game(source="from rules import Walk as Base\n\nclass Walk(Base):\n    pass\n")
    game.source.with_name("rules.py").write_text(
        GAME + textwrap.indent(SHAPES["early return"], "    ")
    )
    stage = EngineWorld(game).enter([])
    assert stage.native and gaps_along(stage, [RIGHT, RIGHT]) == [10, 6, 3]


def test_measuring_leaves_the_game_as_it_was(enter):
    _, stage = enter(SHAPES["meddling helper"])
    plain = stage.step(RIGHT).grid
    stage.restart()
    stage.insight.rate()
    assert (stage.step(RIGHT).grid == plain).all()


def test_a_submit_action_is_probed(enter):
    _, stage = enter(SUBMITTED)
    gaps = gaps_along(stage, [RIGHT] * 4)
    assert gaps[0] > gaps[1] > gaps[2] > gaps[3] > gaps[4] == 0
    assert stage.step(SUBMIT).levels == 1


def test_the_win_check_is_read_once_for_a_whole_animation(enter, monkeypatch):
    readings, cost = [], Probe._cost
    _, stage = enter(SUBMITTED, ["compiler"])
    monkeypatch.setattr(Probe, "_cost", lambda probe, _: readings.append(1) or cost(probe))
    assert stage.insight.rate().trial_frames == 10 and len(readings) == 1


def test_the_distance_can_be_switched_off(enter):
    assert enter(SHAPES["numbers"])[1].insight.has_goal
    assert not enter(SHAPES["numbers"], ["goal-distance"])[1].insight.has_goal


def test_each_unmet_condition_is_a_part_with_its_gap(enter):
    _, stage = enter(DIRECT.format("self.me.x == 4 and self.me.y == 0 and self.timer == 2"))
    assert list(stage.insight.unmet().values()) == [4, 3]


@pytest.mark.parametrize(
    ("check", "parts"),
    [
        ("self.me.y == 0 and self.timer == 2", [("self.timer == 2", 1)]),
        ("not self.me.x < 4", [("not (self.me.x < 4)", 1)]),
        ("3 < self.me.x < 5", [("3 < self.me.x", 1)]),
        ("all(self.me.x >= x for x in range(3))", [("self.me.x >= x", 2), ("self.me.x >= x", 3)]),
    ],
)
def test_a_part_is_named_by_its_condition_file_and_line(enter, check, parts):
    _, stage = enter(DIRECT.format(check))
    line = GAME.count("\n") + 4
    names = [f"{condition} (walk.py, line {line}, item {item})" for condition, item in parts]
    assert list(stage.insight.unmet()) == names


def test_a_game_without_a_visible_win_check_says_so(enter):
    hidden = DIRECT.format("self.me.x == 4").replace("self.next_level", "getattr(self, 'win')")
    world, stage = enter(hidden)
    assert not stage.insight.has_goal
    assert "no win check" in world.notes[0]
