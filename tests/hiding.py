"""Seeded small games that hide part of their state, and brute force to judge verdicts on them."""

import random
from collections import deque
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from planner.actions import CLICK, RESET, Action
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.examiner import Examiner
from planner.checking.verdicts import Verdict
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.traits import module_of
from planner.worlds.supervision import supervised


class Place(NamedTuple):
    """Where a game keeps a number, which starts as 0."""

    read: str
    write: str = ""
    """Of `value`. By default, an assignment to `read`."""
    top: str = ""
    """At the top of the module."""
    init: str = "pass"
    sibling: str = ""


def in_sprite(owner):
    sprite = f"{owner}.get_sprites_by_name('spare')[0]"
    return Place(f"{sprite}.x", f"{sprite}.set_position(value, 9)")


CLOSURE = """
def make():
    n = 0
    def access(value=None):
        nonlocal n
        n = n if value is None else value
        return n
    return access
"""
GENERATOR = """
def echo():
    n = 0
    while True:
        value = yield n
        n = n if value is None else value
"""
OVERLAY = """
class Bar(RenderableUserDisplay):
    n = 0
    def render_interface(self, frame):
        return frame
"""
DRAWING = """
class Bar(RenderableUserDisplay):
    def __init__(self):
        self.box = {'next': 0, 'shown': 0}
    n = property(lambda self: self.box['shown'])
    def render_interface(self, frame):
        self.box['shown'] = self.box['next']
        return frame
"""
PLACES = {
    "attribute": Place("self.n", init="self.n = 0"),
    "late attribute": Place("getattr(self, 'n', 0)", "self.n = value"),
    "computed name": Place("getattr(self, 'n' * 2, 0)", "setattr(self, 'n' * 2, value)"),
    "instance dict": Place("self.__dict__.get('n', 0)", "self.__dict__['n'] = value"),
    "nested list": Place("self.box['a'][0]", init="self.box = {'a': [0]}"),
    "alias": Place("self.b[0]", "self.a[0] = value", init="self.a = self.b = [0]"),
    "set": Place("max(self.s)", "self.s.clear(); self.s.add(value)", init="self.s = {0}"),
    "array view": Place(
        "int(self.a[1])", "self.v[0] = value", init="self.a = np.zeros(2); self.v = self.a[1:]"
    ),
    "bytearray": Place("self.b[0]", init="self.b = bytearray(1)"),
    "slots": Place(
        "self.o.n", top="class Box: __slots__ = ('n',)", init="self.o = Box(); self.o.n = 0"
    ),
    "global": Place("N", "put(value)", "N = 0\ndef put(value):\n    global N\n    N = value"),
    "globals()": Place("globals().get('N', 0)", "globals()['N'] = value"),
    "global list": Place("BOX[0]", top="BOX = [0]"),
    "class": Place("type(self).n", init="type(self).n = 0"),
    "other class": Place("Box.n", top="class Box: n = 0"),
    "class list": Place("Box().n[0]", top="class Box: n = [0]"),
    "enum member": Place(
        "Kind.A.n", top="import enum\nclass Kind(enum.Enum): A = 1", init="Kind.A.n = 0"
    ),
    "function": Place("box.n", top="def box(): pass\nbox.n = 0"),
    "default": Place("box()[0]", top="def box(kept=[0]): return kept"),
    "cache": Place("box()[0]", top="import functools\n@functools.cache\ndef box(): return [0]"),
    "closure": Place("self.f()", "self.f(value)", CLOSURE, "self.f = make()"),
    "global closure": Place("f()", "f(value)", CLOSURE + "f = make()"),
    "generator": Place(
        "next(self.g)", "self.g.send(value)", GENERATOR, "self.g = echo(); next(self.g)"
    ),
    "overlay": Place("self.bar.n", top=OVERLAY, init="self.bar = Bar()"),
    "sprite": in_sprite("self.current_level"),
    "sprite's own": Place(
        "getattr(self.current_level.get_sprites()[0], 'n', 0)",
        "self.current_level.get_sprites()[0].n = value",
    ),
    "level data": Place("self.current_level.get_data('box')[0]"),
    "other level": in_sprite("self._levels[-1]"),
    "clean level": in_sprite("self._clean_levels[0]"),
    "global level": in_sprite("LEVELS[0]"),
    "camera": Place("self.camera.letter_box - 5", "self.camera.letter_box = value + 5"),
    "engine class": Place("Sprite.n", init="Sprite.n = 0"),
    "action": Place("GameAction.ACTION1.n", init="GameAction.ACTION1.n = 0"),
    "module": Place("string.n", top="import string", init="string.n = 0"),
    "module list": Place("string.n[0]", top="import string", init="string.n = [0]"),
    "environment": Place(
        "int(os.environ['N'])", "os.environ['N'] = str(value)", "import os", "os.environ['N'] = '0'"
    ),
    "frozen dataclass": Place(
        "RULE.n",
        "object.__setattr__(RULE, 'n', value)",
        "from dataclasses import *\n@dataclass(frozen=True)\nclass Rule: n: int\nRULE = Rule(0)",
    ),
    "in a tuple": Place("self.t[0][0]", init="self.t = ([0],)"),
    "history": Place(
        "self.log[-1]", "self.log = self.log[-1:]; self.log.append(value)", init="self.log = [0]"
    ),
    "aliased history": Place(
        "self.pair[0][-1]",
        "self.log = []; self.pair = self.log,; self.log.append(value)",
        init="self.pair = [0],",
    ),
    "dict order": Place(
        "next(iter(self.d))", "self.d = {value: 0, **self.d}", init="self.d = {0: 0, 1: 0, 2: 0}"
    ),
    "engine's seed": Place("self._seed"),
    "drawn": Place("self.bar.n", "self.bar.box['next'] = value", DRAWING, "self.bar = Bar()"),
    "sibling": Place("kept.n", top="import kept", sibling="n = 0"),
    "sibling's list": Place("box[0]", top="from kept import box", sibling="box = [0]"),
}
CLICKS = {
    "x // 16 == 3 and y // 32 == 1": (50, 40),
    "x == 61 and y == 2": (61, 2),
    "self.camera.display_to_grid(x, y) == (1, 2)": (20, 40),
    "(x, y) in {(7, 9), (60, 3)}": (60, 3),
    "(x - 30) ** 2 + (y - 30) ** 2 < 3": (31, 31),
    "isinstance(x, int) and type(y) is int and x * 64 + y == 1000": (15, 40),
    "np.arange(64)[x] + np.clip(y, 0, 9) == 70": (62, 8),
    "f'{x},{y}' == '5,55'": (5, 55),
    "round(x / 7) == 3 and divmod(y, 9)[1] == 8": (21, 17),
    "Level([Sprite([[1, -1], [1, 1]], x=9)]).get_sprite_at(x, y) is not None": (9, 1),
}
"""Tests of a click, each with one that passes it."""
BUDGETS = [
    ("False", "True"),
    ("False", "True"),
    ("self.left <= 0", "True"),
    ("self._action_count >= {steps}", "True"),
    ("self.left <= 0", "self.left < 3"),
    ("self.left <= 0", "self._action_count % 2 == 0"),
]
"""When the level is lost, and when a win counts. In the last two, more steps can be worse."""
LOSSES = [
    "",
    "",
    "def lose(self):\n        self.lives, self.left = self.lives - 1, 2\n"
    "        if self.lives < 0: super().lose()",
    "def lose(self):\n        self.current_level.get_sprites()[0].set_position(1, 0)\n"
    "        self.left, self._action_count = 2, 1",
]
"""Ways of a game's own to lose, in which running out of steps can help."""
READINGS = {
    "x, y = self.action.data['x'], self.action.data['y']": "",
    "x, y = (int(self.action.data.get(name, 0)) for name in 'xy')": "",
    "x, y = self.clicked": "def perform_action(self, action, raw=False):\n"
    "        self.clicked = action.data.get('x'), action.data.get('y')\n"
    "        return super().perform_action(action, raw)",
}
"""Of a click, each with the method that it needs."""
SOURCE = """
import numpy as np
from arcengine import ARCBaseGame, Camera, GameAction, Level, RenderableUserDisplay, Sprite
{place.top}
RULES = {rules}
LEVELS = [
    Level([Sprite([[9]], name="me"), Sprite([[3]], name="spare", y=9)], (4, 4), {{"box": [0]}})
    for _ in range({levels})
]


class Made(ARCBaseGame):
    def __init__(self):
        {place.init}
        super().__init__("made", LEVELS, Camera(interfaces={overlays}), available_actions={offered})

    {loss}

    {hook}

    def on_set_level(self, level):
        self.left, self.lives, value = {steps}, 1, 0
        {renew}

    def step(self):
        me, move = self.current_level.get_sprites_by_name("me")[0], self.action.id.value
        if move == 6:
            {reading}
            move = 2 if {click} else 3
        rule = RULES.get((self.level_index, me.x, {place.read}, move))
        if rule == "win":
            if {counts}:
                self.next_level()
                self.complete_action()
                return
        elif rule == "lose":
            self.lose()
        elif rule:
            value = rule[1]
            me.set_position(rule[0], 0)
            {write}
        {tick}
        if {spent}:
            self.lose()
        self.complete_action()
"""
SEEN, HIDDEN = range(2), range(3)


class Made(NamedTuple):
    game: Game
    place: str
    moves: list[Action]
    """One of each that differs."""
    truth: str
    """An expression for all of its state that is not in the engine's counters."""


def make_game(seed, folder):
    """The places come in turn, and the rest is drawn."""
    rng, name = random.Random(seed), list(PLACES)[seed % len(PLACES)]
    place, levels, steps = PLACES[name], rng.choice([1, 2]), rng.randint(3, 6)
    write = place.write or f"{place.read} = value"
    (spent, counts), click = rng.choice(BUDGETS), rng.choice([*CLICKS, *["False"] * 12])
    reading = rng.choice(list(READINGS))
    second = (
        [Action(CLICK, *CLICKS[click]), Action(CLICK, 0, 0)] if click in CLICKS else [Action(2)]
    )
    source = SOURCE.format(
        **{"place": place, "write": write, "levels": levels, "steps": steps, "click": click},
        rules=_rules(rng, levels),
        offered=[1, second[0].id],
        renew=rng.choice([write, "pass"]),
        tick="pass" if spent == "False" else "self.left -= 1",
        spent=spent.format(steps=steps),
        counts=counts,
        overlays="[self.bar]" if "Bar" in place.init else [],
        **{"loss": rng.choice(LOSSES), "reading": reading, "hook": READINGS[reading]},
    )
    folder.mkdir()
    (folder / "made.py").write_text(source)
    (folder / "kept.py").write_text(place.sibling)
    me = "self.current_level.get_sprites_by_name('me')[0].x"
    spares = "[level.get_sprites_by_name('spare')[0].x for level in self._clean_levels]"
    count = (
        "min(self._action_count, 9), self._action_count % 2"
        if spent != "False"
        else "self._action_count > 0"
    )
    truth = f"str(({place.read}, {me}, {spares}, self.left, self.lives, {count}))"
    return Made(Game("made", folder / "made.py", "Made"), name, [Action(1), *second], truth)


def _rules(rng, levels):
    """By level, position, hidden number and move. Move 0 is RESET."""
    rules = {}
    for level in range(levels):
        cases = list(product([level], SEEN, HIDDEN, [1, 2]))
        for case in [*cases, (level, 0, rng.choice(HIDDEN[1:]), 0)]:
            if rng.random() < 0.8:
                rules[case] = rng.choice(SEEN), rng.choice(HIDDEN)
        rules[rng.choice(cases)] = "lose"
        rules[rng.choice([case for case in cases if case[2]])] = "win"
    return rules


def fewest_actions(made, entry, goal, may_restart=False):
    """To the score `goal`, or None. Every path is played from the start of a fresh game."""
    paths, seen = deque([()]), set()
    while paths:
        play, path = FreshPlay(entry), paths.popleft()
        for action in path:
            play.step(action)
        game = play.game
        if game._score >= goal:
            return len(path)
        state = game._score, play.lost, eval(made.truth, {**module_of(game), "self": game})
        if state not in seen:
            seen.add(state)
            restarts_all = game._score and not game._action_count and not may_restart
            moves = made.moves * (not play.lost) + [RESET] * (not restarts_all)
            paths += [(*path, move) for move in moves]
    return None


def judge(made, steps):
    """The verdict on each level, and whether brute force bears it out."""
    levels = Examiner(made.game, 0, 0, 2000, steps).decide()
    truths = supervised(lambda: [_is_true(made, levels, level) for level in levels])
    return [(level.verdict, true) for level, true in zip(levels, truths, strict=True)]


def _is_true(made, levels, level):
    routes = tuple(earlier.path for earlier in levels[level.entered_at - 1 : level.level - 1])
    entry = EnteredLevel(replace(made.game, start_level=level.entered_at - 1), 0, routes)
    if level.path:
        cleared = FreshPlay(replace(entry, routes=(*routes, level.path))).game._score == level.level
        bound = len(level.path) if level.verdict is Verdict.SHORTEST else level.lower_bound
        return cleared and (not bound or fewest_actions(made, entry, level.level) >= bound)
    if level.verdict is Verdict.NO_WIN:
        return not fewest_actions(made, EnteredLevel(made.game, 0), level.level, may_restart=True)
    return not level.unwinnable or not fewest_actions(made, entry, level.level)
