"""A proof must be true, wherever a game keeps its state."""

import hiding
import pytest

from planner.actions import CLICK, RESET, Action
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.examiner import Examiner
from planner.checking.reading.code import Code
from planner.checking.rules import GameRules
from planner.runs.attempt import warm_up

LEFT, RIGHT = Action(3), Action(4)
ONE_LEVEL = "(2, 3, 4)", "(2,)"
TWO_LEVELS = "(2, 3, 4)", "(2, 2)"
CLICKS = "[3, 4]", "[4, 6]"


@pytest.fixture(scope="module", autouse=True)
def compiled():
    warm_up()


@pytest.fixture
def corridor(write_game):
    """The corridor with `on_step`, and with each (old, new) pair replaced in its source."""

    def write(on_step, *edits):
        source = write_game(on_step=on_step).read().decode()
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        return write_game(source=source)

    return write


def top(line):
    return "class Walk", f"{line}\nclass Walk"


def on_set_level(line):
    return "    def step", f"    def on_set_level(self, level):\n        {line}\n\n    def step"


def decide(game, seconds=30):
    return Examiner(game, 0, seconds, 2000).decide()


def rules_of(game):
    return GameRules(Code(game), FreshPlay(EnteredLevel(game, 0)).game)


@pytest.mark.parametrize("seed", range(0, 120, 11))
def test_verdicts_on_generated_games_agree_with_brute_force(tmp_path, seed):
    judged = hiding.judge(hiding.make_game(seed, tmp_path / "made"), seconds=0.3)
    assert all(true for _, true in judged), judged


@pytest.mark.parametrize(
    ("counter", "verdict"),
    [
        ("n = self._action_count", "shortest"),
        ("n = self.n = getattr(self, 'n', 0) + (move != 0)", "shortest"),
        ("n = type(self).n = getattr(type(self), 'n', 0) + (move != 0)", "shortest"),
        ("s = self._clean_levels[0].get_sprites()[1]; s.move(0, abs(move)); n = s.y", "shortest"),
        ("n = globals()['N'] = globals().get('N', 0) + (move != 0)", "winnable"),
        ("n = math.n = (math.n + 1) if move else 0", "winnable"),
    ],
)
def test_a_hidden_counter_is_state(corridor, counter, verdict):
    [level] = decide(corridor(f"{counter}\nif n < 4: move = 0", ONE_LEVEL, top("import math")))
    assert level.verdict == verdict
    assert len(level.path) == 5 or verdict == "winnable"


def test_state_in_another_level_is_state(corridor):
    step = "far = self._levels[1].get_sprites()[1]\nfar.move(0, move < 0)\nif far.y < 3: move = 0"
    assert decide(corridor(step, TWO_LEVELS))[0].path == (LEFT,) * 3 + (RIGHT,) * 2


def test_a_win_that_needs_a_reset_is_found(corridor):
    step = "if move < 0: self._clean_levels[0].get_sprites()[0].set_position(1, 0)\n"
    [level] = decide(corridor(step + "if me.x == 0: move = 0", ONE_LEVEL))
    assert (level.verdict, level.path) == ("shortest", (LEFT, RESET, RIGHT))


def test_a_level_may_need_a_longer_way_through_the_one_before(corridor):
    step = "if move < 0 and not self.level_index: self.key = True\n"
    step += "if self.level_index and not hasattr(self, 'key'): move = 0"
    first, second = decide(corridor(step, TWO_LEVELS))
    assert (first.verdict, len(first.path)) == ("winnable", 3)
    assert (second.path, second.depends_on) == ((RIGHT, RIGHT), ("key",))


def test_a_level_that_is_one_action_over_its_budget_has_no_win(corridor):
    levels = decide(corridor("if self._action_count > 3: self.lose(); move = 0"))
    assert [level.verdict for level in levels] == ["shortest", "shortest", "no win exists"]


@pytest.mark.parametrize(
    ("imports", "step", "cause"),
    [
        ("import time", "move *= time.time() < 0", "imports time"),
        ("import os", "move *= os.path.exists('no such file')", "uses os in play"),
        ("import random", "move *= random.random() > 1", "global random"),
        ("import random", "move *= random.Random().random() > 1", "no seed"),
        ("", "self.moves = (n for n in range(9))\nmove = 0", "generator"),
    ],
)
def test_what_cannot_be_read_proves_nothing(corridor, monkeypatch, imports, step, cause):
    monkeypatch.setattr("planner.checking.examiner.FIRST_LOOK", 300)
    [level] = decide(corridor(step, ONE_LEVEL, top(imports)), seconds=0.1)
    assert level.verdict == "unknown"
    assert cause in level.detail


def test_replays_refute_a_proof_whose_states_are_too_coarse(corridor, monkeypatch):
    monkeypatch.setattr("planner.checking.examiner.FIRST_LOOK", 300)
    monkeypatch.setattr(GameRules, "_unread_attributes", lambda *_: ["n"])
    game = corridor("self.n += 1\nmove *= self.n % 9 > 5", ONE_LEVEL, on_set_level("self.n = 0"))
    [level] = decide(game, seconds=0.1)
    assert level.verdict == "unknown"
    assert "fresh game" in level.detail


@pytest.mark.parametrize(
    ("test", "classes"),
    [
        ("x // 16 == 3", 4),
        ("x == 61 and y == 2", 9),
        ("self.camera.display_to_grid(x, y) == (1, 2)", 64),
        ("x + y == 100", 4096),
    ],
)
def test_clicks_that_the_code_treats_alike_are_one_move(corridor, test, classes):
    step = f"x, y = self.action.data.get('x', 0), self.action.data.get('y', 0)\nif {test}: move = 2"
    game = corridor(step, CLICKS)
    moves = rules_of(game).moves(FreshPlay(EnteredLevel(game, 0)).game)
    assert sum(move.id == CLICK for move in moves) == classes


def test_a_click_on_bare_ground_is_a_move(corridor):
    step = "if self.action.data.get('x') == 61 and self.action.data.get('y') == 2: move = 2"
    [level] = decide(corridor(step, ONE_LEVEL, CLICKS))
    assert (level.verdict, level.path) == ("shortest", (Action(CLICK, 61, 2),))


@pytest.mark.parametrize(
    ("use", "budgets"),
    [
        ("if self.left <= 0: self.lose()", {"left": 1}),
        ("if self.left <= 0: self.lose()\nif self.left % 2: move = 0", {}),
        ("if self.left <= 0: move = 2", {}),
    ],
)
def test_a_budget_is_dropped_only_if_it_can_do_nothing_but_lose(corridor, use, budgets):
    game = corridor(f"self.left -= 1\n{use}", on_set_level("self.left = 99"))
    assert rules_of(game).budgets == budgets


@pytest.mark.parametrize(
    ("use", "carried"), [("move *= view.width > 0", ()), ("view.x += 1", ("camera",))]
)
def test_what_outlasts_a_level_is_followed_through_a_local_name(corridor, use, carried):
    assert rules_of(corridor(f"view = self.camera\n{use}")).carry.names == carried
