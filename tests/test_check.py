"""`planner check` on small games whose faults are known."""

import json
from xml.etree import ElementTree

import pytest

from planner import PlannerError, Settings, check, list_games, solve
from planner.actions import CLICK, RESET, Action
from planner.checking.games import write_par
from planner.checking.outputs import Results, game_as_text

LEFT, RIGHT = Action(3), Action(4)
WALL = "if self.level_index == 1 and me.x == 1: move = min(move, 0)"
SHORTCUT = "if self.level_index == 2 and me.x == 0 and move < 0: move = 4"
LIGHTS = """
from arcengine import ARCBaseGame, Camera, Level

class Lamp(ARCBaseGame):
    '''A click toggles a cell and the next in its row, so each row keeps its parity.'''

    def __init__(self):
        levels = [Level([], grid_size=(8, 8)) for _ in range(2)]
        super().__init__("lamp", levels, Camera(), available_actions=[6])

    def on_set_level(self, level):
        self.lit = {(x, y) for y in range(8) for x in range(5 + self.level_index)}

    def step(self):
        if self.action.id.value == 6:
            x, y = self.action.data["x"] // 8, self.action.data["y"] // 8
            self.lit ^= {(x, y), ((x + 1) % 8, y)}
        if not self.lit:
            self.next_level()
        self.complete_action()
"""


@pytest.fixture(autouse=True)
def short_hunts(monkeypatch):
    monkeypatch.setattr("planner.checking.crashes.LONGEST_PLAY", 150)
    monkeypatch.setattr("planner.checking.crashes.FRUITLESS_BURSTS", 10)


def verdicts(found):
    return [level.verdict for level in found.levels]


def exit_code(found, strict=False):
    return Results([found], {}, strict).exit_code


def test_a_sound_game_passes_and_its_dead_code_is_listed(write_game):
    game = write_game(on_step="if me.x > 9:\n    move = 0", baseline_actions=[2, 3, 4])
    found = check(game, seconds=30)
    assert verdicts(found) == ["shortest"] * 3
    assert [level.path for level in found.levels] == [(RIGHT,) * n for n in (2, 3, 4)]
    assert exit_code(found, strict=True) == 0
    assert found.unreached == ["walk.py:19"]


def test_the_level_after_an_unwinnable_one_is_entered_directly(write_game):
    found = check(write_game(on_step=WALL), seconds=30)
    assert verdicts(found) == ["shortest", "no win exists", "shortest"]
    assert [level.entered_at for level in found.levels] == [1, 1, 3]
    assert found.levels[1].unmet == ["me.x == goal.x (walk.py, line 20)"]
    assert "directly" in game_as_text(found)
    assert exit_code(found) == 3


def test_one_level_can_be_picked(write_game):
    game = write_game()
    [level] = check(game, seconds=30, level=3).levels
    assert (level.level, level.path) == (3, (RIGHT,) * 4)
    with pytest.raises(PlannerError, match="the last is 3"):
        check(game, level=4)


def test_toggles_outside_their_span_have_no_win_in_the_model(write_game, monkeypatch):
    monkeypatch.setattr("planner.checking.examiner.MODEL_SECONDS", 30)
    game = write_game("lamp-v1", LIGHTS)
    odd, even = check(game, steps=4000).levels
    assert (odd.verdict, odd.unwinnable, odd.moves) == ("no win in model", True, None)
    assert "toggles fixed cells of lit" in odd.detail
    assert even.verdict == "winnable"


@pytest.mark.parametrize(
    ("fault", "actions", "error"),
    [
        ("if me.x == 1 and move < 0: raise KeyError('lever')", (RIGHT, LEFT), "KeyError: 'lever'"),
        ("if self._action_count == 40: self.game_over()", (LEFT,) * 40, "AttributeError"),
        ("if move < 0: raise SystemExit", (LEFT,), "SystemExit"),
        ("if move < 0: self.lose(); self.a = 0\nif not move: 1 / getattr(self, 'a', 1)",
         (LEFT, RESET), "ZeroDivisionError"),
    ],
)  # fmt: skip
def test_a_crash_comes_with_its_line_and_the_fewest_actions(write_game, fault, actions, error):
    found = check(write_game(on_step=fault), seconds=30, level=1)
    [crash] = found.levels[0].crashes
    assert crash.actions == actions
    assert crash.error.startswith(error) and crash.where.startswith("walk.py, line 1")
    assert exit_code(found) == 3


def test_a_line_that_never_ran_overrules_the_model(write_game, monkeypatch):
    monkeypatch.setattr("planner.checking.examiner.MODEL_SECONDS", 30)
    secret = "        if self._action_count == 99_999:\n            self.lit.clear()\n"
    game = write_game(
        "lamp-v1", LIGHTS.replace("        if not self.lit", f"{secret}        if not self.lit")
    )
    [level] = check(game, steps=4000, level=1).levels
    assert level.verdict == "unknown" and "line 19" in level.detail


def test_a_click_on_the_edge_is_tried(write_game):
    source = write_game(on_step="[0, 1][self.action.data.get('x', 0) // 63 * 2]").read().decode()
    found = check(write_game(source=source.replace("[3, 4]", "[4, 6]")), seconds=3, level=1)
    [[click]] = [crash.actions for crash in found.levels[0].crashes]
    assert (click.id, click.x) == (CLICK, 63)


def test_a_hang_is_a_fault_and_proves_nothing(write_game, monkeypatch):
    monkeypatch.setattr("planner.checking.runner.PATIENCE", 0.6)
    found = check(write_game(on_step="while move < 0: pass"), seconds=30, level=1)
    assert verdicts(found) == ["winnable"]
    assert found.levels[0].crashes == [((LEFT,), "the game hangs", "walk.py, line 18")]


def test_a_par_above_a_path_fails_only_when_strict(write_game):
    found = check(write_game(baseline_actions=[2, 4, 4], baseline_kind="par"), steps=20_000)
    assert [level.par_too_high for level in found.levels] == [False, True, False]
    assert (exit_code(found), exit_code(found, strict=True)) == (0, 3)


def test_a_random_play_that_raises_is_not_lost(write_game):
    found = check(write_game(on_step="if move < 0: raise KeyError"), steps=2000, level=1)
    measured = found.levels[0].difficulty
    assert measured.random_wins == 1 and measured.random_crashes > measured.random_plays
    assert measured.random_plays + measured.random_crashes >= 100


def test_a_game_that_the_toolkit_does_not_score_is_solved_and_flagged(write_game, tmp_path):
    own = "\n    def handle_reset(self): self.level_reset()\n"
    game = write_game(source=write_game().read().decode() + own)
    found = check(game, steps=20_000)
    assert verdicts(found) == ["shortest"] * 3 and exit_code(found) == 3
    assert "not scored" in game_as_text(found) and "handle_reset" in game_as_text(found)
    run = solve(out=tmp_path / "run", games_dir=game.source, settings=Settings(steps=5000))
    assert len(run.solutions[0].levels) == 3
    assert "handle_reset" in run.solutions[0].scorecard.message


def test_a_fault_of_the_planner_is_not_laid_to_the_game(write_game, monkeypatch):
    monkeypatch.setattr("planner.checking.crashes.hunt", next)
    found = check(write_game(), steps=20_000, level=1)
    assert not found.levels[0].crashes and exit_code(found) == 0
    assert found.notes[0].startswith("a fault in arc-planner, and not in the game: TypeError")


def test_wrong_baselines_fail_only_when_strict(write_game):
    found = check(write_game(baseline_actions=[1, 9]), seconds=30)
    assert [level.baseline_too_low for level in found.levels] == [True, False, False]
    assert [level.shortcut for level in found.levels] == [False, True, False]
    assert "too few baselines: 2 for 3 levels" in game_as_text(found)
    assert (exit_code(found), exit_code(found, strict=True)) == (0, 3)


def test_par_is_written_as_par_and_human_figures_are_kept(write_game, games_dir):
    path = write_par(check(write_game(on_step=SHORTCUT), seconds=30))
    [game] = list_games(games_dir)
    assert (game.baselines, game.baseline_kind) == ((2, 3, 1), "par")
    assert json.loads(path.read_text())["human_baseline_actions"] == [4, 3, 2]
    with pytest.raises(PlannerError, match="not every level"):
        write_par(check(write_game(on_step=WALL), seconds=30))


def test_a_folder_gets_one_summary_whatever_its_games_do(write_game, games_dir, tmp_path, cli):
    write_game("chat-v1", on_step=f"print('hello')\n{SHORTCUT}")
    write_game("wall-v1", on_step=WALL)
    write_game("bust-v1", source="raise ValueError('<oops>')")
    done = cli("check", games_dir, "--json", "--junit", "out.xml", "--jobs", 2, code=1)
    games = {game["game_id"]: game for game in json.loads(done.stdout)["games"]}
    assert [game["exit_code"] for _, game in sorted(games.items())] == [1, 0, 3]
    assert games["chat-v1"]["levels"][2]["path"] == [{"id": 3}]
    assert games["chat-v1"]["levels"][2]["moves"] == "all moves"
    assert "<oops>" in games["bust-v1"]["error"] and "<oops>" in done.stderr
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["7", "1", "1"]
    assert "skipped" not in root.attrib


def test_a_loose_game_that_is_undecided_has_its_own_exit_code(write_game, tmp_path, cli):
    game = write_game(on_step="self.n = getattr(self, 'n', 0) - 1\nmove = int(self.n > 0)")
    (tmp_path / "draft.py").write_bytes(game.read())
    out = cli("check", "draft.py", "--seconds", 0.5, "--level", 1, code=4).stdout
    for text in ("access engine", "unknown", "never met", "would not load in the toolkit"):
        assert text in out


def test_the_search_goes_on_through_levels_that_are_too_big_to_exhaust(write_game, monkeypatch):
    monkeypatch.setattr("planner.checking.examiner.Examiner._prove", lambda *_: None)
    monkeypatch.setattr("planner.checking.examiner.Examiner._polish", lambda *_: None)
    monkeypatch.setattr("planner.checking.examiner.Examiner._hunt", lambda *_: None)
    assert verdicts(check(write_game(), seconds=60)) == ["winnable"] * 3


def test_a_win_that_the_crash_hunt_meets_is_kept(write_game, monkeypatch):
    monkeypatch.setattr("planner.checking.examiner.Examiner.decide", lambda *_: None)
    [level] = check(write_game(), seconds=30, level=2).levels
    assert (level.verdict, level.path) == ("winnable", (RIGHT,) * 3)
