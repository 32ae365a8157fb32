"""A proof must be true, wherever a game keeps its state."""

import hiding
import pytest

from planner.actions import CLICK, RESET, Action
from planner.checking.examiner import Examiner
from planner.engine.proofs.game import Refined
from planner.engine.proofs.prover import Prover
from planner.engine.proofs.space import Question, StateSpace
from planner.runs.attempt import warm_up
from planner.worlds.simulator.world import SnapshotWorld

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


def decide(game, steps=600_000):
    return Examiner(game, 0, 0, 2000, steps).decide()


def moves_at_start(game, merges_clicks):
    """The keys that they lead to, and the runs that it took to find them."""
    exact = Prover(SnapshotWorld(game)).game
    space, found = StateSpace(exact, Question()), []
    while len(found) < len(merges_clicks):
        try:
            space.rules.merges_clicks, before = merges_clicks[len(found)], space.rules.steps
            moves = space.expand(space.state_after(()))
            found.append(({target for _, target in moves}, space.rules.steps - before))
        except Refined:
            found.clear()
    return found


@pytest.mark.parametrize("seed", range(0, 180, 19))
def test_verdicts_on_generated_games_agree_with_brute_force(tmp_path, seed):
    judged = hiding.judge(hiding.make_game(seed, tmp_path / "made"), steps=20_000)
    assert all(true for _, true in judged), judged


@pytest.mark.parametrize(
    ("counter", "verdict"),
    [
        ("n = self._action_count", "shortest"),
        ("n = self.n = getattr(self, 'n', 0) + (move != 0)", "shortest"),
        ("n = type(self).n = getattr(type(self), 'n', 0) + (move != 0)", "winnable"),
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
        ("import time", "move *= time.time() < 0", "time"),
        ("import os", "move *= os.path.exists('no such file')", "exists"),
        ("import random", "move *= random.random() > 1", "without a seed"),
        ("import random", "move *= random.Random(None).random() > 1", "without a seed"),
        ("import numpy as np", "move *= np.random.rand() > 1", "without a seed"),
        ("import random\nDICE = random.Random()", "move *= DICE.random() > 1", "each time"),
        ("", "move *= list({'red', 'blue'})[0] == 'green'", "hash seed"),
        ("FIRST = list({'a', 'b', 'c', 'd'})[0]", "move *= FIRST == 'e'", "hash seed"),
        ("", "move *= id(me) == 1", "an id"),
    ],
)
def test_what_may_differ_from_run_to_run_proves_nothing(corridor, imports, step, cause):
    [level] = decide(corridor(step, ONE_LEVEL, top(imports)), steps=4000)
    assert level.verdict == "unknown"
    assert cause in level.detail


def test_a_path_that_needs_the_right_hash_seed_is_no_win(corridor):
    [level] = decide(
        corridor("move *= list({*'abcdefgh'})[0] != 'c' != [*{*'cd'}][0]", ONE_LEVEL), 4000
    )
    assert (level.verdict, level.path) == ("unknown", None)


def test_a_win_that_needs_a_restart_of_the_whole_game_is_not_denied(corridor):
    step = "self.told = getattr(self, 'told', False) or self.level_index == 1\n"
    step += "if self.told and not self.level_index: self.key = True\n"
    step += "if self.level_index and not hasattr(self, 'key'): move = 0"
    second = decide(corridor(step, TWO_LEVELS))[1]
    assert second.verdict == "unknown" and "restart" in second.detail


def test_a_denial_for_one_way_in_says_what_it_assumes(corridor):
    step = "if self.level_index: move = 0\nelse: self.n = self.n * 3 + move"
    second = decide(corridor(step, TWO_LEVELS, on_set_level("self.n = 0")), steps=20_000)[1]
    assert second.verdict == "no win in model" and second.detail.startswith("assuming"), second


def test_running_out_of_steps_can_be_the_way_to_win(corridor):
    lose = "    def step", "    def lose(self):\n        self.free = True\n\n    def step"
    step = "if self._action_count > 20: self.lose()\nmove *= hasattr(self, 'free')"
    [level] = decide(corridor(step, ONE_LEVEL, lose))
    assert (level.verdict, len(level.path)) == ("shortest", 22)


@pytest.mark.parametrize(
    "noise",
    ["self.n += 1", "self.log.append((me.x, move))", "self.last = [me.x, self._action_count]"],
)
def test_what_no_step_reads_is_left_out_of_the_state(corridor, noise):
    start = on_set_level("self.n, self.log = 0, []")
    [level] = decide(corridor(f"{noise}\nif me.x: move = min(move, 0)", ONE_LEVEL, start))
    assert level.verdict == "no win exists"


@pytest.mark.parametrize(
    ("test", "most_runs"),
    [
        ("x // 16 == 3", 2),
        ("x == 61 and y == 2", 3),
        ("self.camera.display_to_grid(x, y) == (1, 2)", 3),
        ("self.current_level.get_sprite_at(*self.camera.display_to_grid(x, y))", 3),
        ("x + y == 100", 128),
        ("1 / (x - 5) > 0.3", 4200),
        *((test, 4200) for test in hiding.CLICKS),
    ],
)
def test_merged_clicks_lead_where_all_clicks_lead(corridor, test, most_runs):
    step = (
        f"x, y = self.action.data.get('x', 0), self.action.data.get('y', 0)\nif {test}: move = -1\n"
    )
    step += "self.marks = getattr(self, 'marks', ()) + (move,)"
    game = corridor(step, ("[3, 4]", "[6]"), top("import numpy as np"))
    (merged, runs), (alone, _) = moves_at_start(game, [True, False])
    assert merged == alone and len(alone) >= 2 + ("/ (x" not in test)
    assert runs <= most_runs + 1


def test_a_click_on_bare_ground_is_a_move(corridor):
    step = "if self.action.data.get('x') == 61 and self.action.data.get('y') == 2: move = 2"
    [level] = decide(corridor(step, ONE_LEVEL, CLICKS))
    assert (level.verdict, level.path) == ("shortest", (Action(CLICK, 61, 2),))
