"""`planner check` on small games whose faults are known."""

import json
import time

import pytest

from planner import check
from planner.actions import CLICK, RESET, Action
from planner.insight.proof import Moves, Prover, Unproved
from planner.worlds.simulator.stage import Simulator

LEFT, RIGHT = Action(3), Action(4)
WALL = "if self.level_index == 1 and me.x == 1: move = min(move, 0)"
CRASH = "if self.level_index == 1 and me.x == 2 and move < 0: raise KeyError('lever')"
SHORTCUT = "if self.level_index == 2 and me.x == 0 and move < 0: move = 4"
BUDGET = """
if self._action_count > {}:
    self.lose()
    move = 0
"""


def verdicts(found):
    return [level.verdict for level in found.levels]


def prove(game, known=None, moves=Moves.ALL, seconds=30):
    prover = Prover(Simulator(game), game.read(), lambda path: None)
    return prover.search(moves, time.monotonic() + seconds, known)


def test_a_sound_game_has_a_shortest_path_for_each_level(write_game):
    found = check(write_game(), seconds=30)
    assert verdicts(found) == ["shortest"] * 3
    assert [level.path for level in found.levels] == [(RIGHT,) * n for n in (2, 3, 4)]
    assert not any(level.shortcut or level.crashes for level in found.levels)


def test_a_level_that_is_one_action_over_its_budget_has_no_win(write_game):
    found = check(write_game(on_step=BUDGET.format(3)), seconds=30)
    assert verdicts(found) == ["shortest", "shortest", "no win exists"]


def test_a_game_that_hangs_keeps_its_earlier_verdicts(write_game, monkeypatch):
    check(write_game("warm-v1"), seconds=30)  # Compiling must not count against the short grace.
    monkeypatch.setattr("planner.runs.check.GRACE", 0)
    found = check(write_game(on_step="while self.level_index == 2 and me.x == 3: pass"), seconds=8)
    assert verdicts(found) == ["winnable", "winnable", "unknown"]
    assert "hangs" in found.levels[2].detail


def test_a_shortcut_is_flagged(write_game):
    found = check(write_game(on_step=SHORTCUT, baseline_actions=[2, 3, 4]), seconds=30)
    assert [level.shortcut for level in found.levels] == [False, False, True]
    assert found.levels[2].path == (LEFT,)


def test_a_crash_comes_with_its_actions(write_game):
    found = check(write_game(on_step=CRASH), seconds=30)
    assert [level.crashes for level in found.levels] == [
        [],
        [((RIGHT, RIGHT, LEFT), "KeyError: 'lever'")],
        [],
    ]


@pytest.mark.parametrize(
    "counter",
    [
        "n = self._action_count",
        "n = self.n = getattr(self, 'n', 0) + (move != 0)",
        "n = globals()['N'] = globals().get('N', 0) + (move != 0)",
        "n = type(self).n = getattr(type(self), 'n', 0) + (move != 0)",
    ],
)
def test_proofs_count_hidden_counters_as_state(write_game, counter):
    game = write_game(on_step=f"{counter}\nif n < 6: move = 0")
    assert len(prove(game).route) == 7


def test_a_win_that_needs_a_reset_is_not_denied(write_game):
    unlock = "if self._action_count and move < 0: self.bumped = True\n"
    unlock += "if not move and hasattr(self, 'bumped'): self.open = True\n"
    game = write_game(on_step=unlock + "if not hasattr(self, 'open'): move = 0")
    assert prove(game).route == (LEFT, RESET, RIGHT, RIGHT)


def test_only_all_moves_find_a_click_on_bare_ground(write_game):
    source = write_game(on_step="if self.action.data == {'x': 61, 'y': 2}: move = 2").read()
    game = write_game(source=source.decode().replace("[3, 4]", "[4, 6]"))
    assert prove(game, (RIGHT, RIGHT), Moves.SPRITES).route is None
    assert prove(game, (RIGHT, RIGHT)).route == (Action(CLICK, 61, 2),)


def test_endless_states_prove_nothing(write_game):
    game = write_game(on_step="self.n = getattr(self, 'n', 0) + 1\nmove = 0")
    with pytest.raises(Unproved, match="out of time"):
        prove(game, seconds=0.2)


def test_state_that_cannot_be_read_proves_nothing(write_game):
    with pytest.raises(Unproved, match="generator"):
        prove(write_game(on_step="self.moves = (n for n in range(9))\nmove = 0"))


def test_the_table_names_the_verdicts_and_the_exit_code_a_fault(write_game, games_dir, cli):
    write_game(on_step=WALL)
    out = cli("check", "walk", "--games-dir", games_dir, code=3).stdout
    for text in ("access engine", "no win exists", "not reached", "path: ACTION4 ACTION4"):
        assert text in out


def test_json_stays_clean_when_the_game_prints(write_game, games_dir, cli):
    write_game(on_step=f"if me.x == 1: print('hello')\n{SHORTCUT}")
    data = json.loads(cli("check", "walk", "--games-dir", games_dir, "--json").stdout)
    assert data["access"] == "engine"
    assert data["levels"][2]["path"] == [{"id": 3}]
    assert data["levels"][2]["moves"] == "all moves"


def test_an_undecided_game_has_an_exit_code_of_its_own(write_game, games_dir, cli):
    write_game(on_step="self.n = getattr(self, 'n', 0) + 1\nmove = 0")
    assert (
        "unknown" in cli("check", "walk", "--games-dir", games_dir, "--seconds", 1, code=4).stdout
    )
