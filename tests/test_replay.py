"""Solution files as people save and damage them, and replaying them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from par_runs import save_run
from pars import keys

import planner
from planner import Action, PlannerError, Solution
from planner.results.solution import SOLUTION_LIMIT_MB, Level, save_solution
from planner.results.verify import verify
from planner.worlds.catalog.lookup import source_hash

RESET, LEFT, RIGHT = Action(0), Action(3), Action(4)


@pytest.fixture
def saved(write_game, tmp_path):
    game = write_game()
    levels = [Level(actions=[RIGHT] * n) for n in (2, 3)]
    return save_solution(
        tmp_path / "rün 1", verify(game, Solution.blank(game, levels=levels)).solution
    )


def test_files_as_windows_saves_them_replay_the_same(cli, saved, games_dir):
    clean = cli("replay", saved.parent.parent, "--games-dir", games_dir).stdout
    assert "2 of 3 levels in 5 actions, score 50.00" in clean
    for path in [saved, *games_dir.rglob("*.json"), *games_dir.rglob("*.py")]:
        text = path.read_text()
        if path.suffix == ".json":
            text = json.dumps(json.loads(text), indent=4, sort_keys=True)
        path.write_text(text + " \n\n", encoding="utf-8-sig", newline="\r\n")
    assert cli("replay", saved, "--games-dir", games_dir).stdout == clean


@pytest.mark.parametrize(
    ("route", "fault"),
    [
        ([RIGHT], "level 1, action 1 (ACTION4): the last action does not clear"),
        ([RIGHT] * 3, "level 1, action 2 (ACTION4): clears the level before"),
        ([RIGHT, Action(1)], "action 2 (ACTION1): the game does not offer"),
        ([RESET, RIGHT, RIGHT], "action 1 (RESET): restarts the whole game"),
    ],
)
def test_the_first_step_that_diverges_is_named(write_game, games_dir, tmp_path, route, fault):
    path = save_solution(tmp_path, Solution.blank(write_game(), levels=[Level(actions=route)]))
    assert fault in planner.replay(path, games_dir)[0].fault


def test_a_changed_frame_fails_the_command(cli, saved, games_dir):
    data = json.loads(saved.read_text())
    data["levels"][1]["frames"][1] = "0" * 16
    saved.write_text(json.dumps(data))
    done = cli("replay", saved, "--games-dir", games_dir, code=1)
    assert "walk-v1: level 2, action 2 (ACTION4): the frame differs" in done.stderr


def test_other_source_or_version_is_a_mismatch(saved, write_game, games_dir):
    write_game(on_step="move *= 2")
    assert "version mismatch" in planner.replay(saved, games_dir)[0].fault
    write_game("walk-v2")
    (games_dir / "walk/v1/metadata.json").unlink()
    assert "wanted walk-v1, but found walk-v2" in planner.replay(saved, games_dir)[0].fault


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "should hold a JSON object"),
        ('{"format": 2}', "upgrade arc-planner"),
        ('{"game_id": "../up", "levels": []}', "damaged at game_id"),
        ('{"game_id": "a", "levels": [{"actions": [{"id": 6, "x": 64, "y": 0}]}]}', "0 to 63"),
        (" " * (SOLUTION_LIMIT_MB * 2**20 + 1), "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_named_in_one_line(tmp_path, text, cause):
    path = tmp_path / "solution.json"
    path.write_text(text)
    with pytest.raises(PlannerError, match=cause) as raised:
        planner.load_solution(path)
    assert "\n" not in str(raised.value)


cells = st.integers(0, 63)
actions = st.sampled_from([0, 1, 5, 7]).map(Action) | st.builds(Action, st.just(6), cells, cells)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(actions, min_size=1)), st.text())
def test_a_solution_reads_back_as_it_was_written(tmp_path_factory, routes, title):
    solution = Solution(
        game_id="a-1", planner_version="1", title=title, levels=[Level(actions=r) for r in routes]
    )
    path = save_solution(tmp_path_factory.getbasetemp() / "round trip", solution)
    assert planner.load_solution(path) == solution


def test_a_hash_of_the_main_file_alone_does_not_keep_a_run_from_replaying(
    write_game, games_dir, tmp_path
):
    game = write_game(on_step="from rules import PACE; move *= PACE")
    alone = source_hash(game)
    game.source.with_name("rules.py").write_text("PACE = 1")
    path = save_run(tmp_path / "run", game, [keys("RR")])
    save_solution(tmp_path / "run", planner.load_solution(path).but(source_hash=alone))
    assert alone != source_hash(game) and planner.replay(path, games_dir)[0].fault is None
    game.source.with_name("rules.py").write_text("PACE = 3")
    assert "version mismatch" in planner.replay(path, games_dir)[0].fault
