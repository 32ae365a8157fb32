"""What `planner check` stores and measures, and the games that it must load."""

import json
import re
from pathlib import Path

import pytest

from planner import check, load_solution
from planner.checking.outputs import Results

TRAP = "if me.x == 1 and move < 0: me.set_position(6, 0)\nif me.x == 6: move = 0"
WALL = "if self.level_index == 1 and me.x == 1: move = min(move, 0)"
UNPROVABLE = "import time; time.time()"


@pytest.fixture(autouse=True)
def short_hunts(monkeypatch):
    monkeypatch.setattr("planner.checking.crashes.LONGEST_PLAY", 150)
    monkeypatch.setattr("planner.checking.crashes.FRUITLESS_BURSTS", 10)


def test_a_budget_in_steps_repeats(write_game):
    game = write_game(on_step=TRAP)
    first, second = (Results([check(game, steps=30_000)], {}).as_data(True) for _ in range(2))
    assert first == second and first["steps"] == 30_000


def test_a_level_gets_measures_of_difficulty(write_game):
    [level] = check(write_game(on_step=TRAP), steps=200_000, level=1).levels
    states, is_whole, dead_ends, random_wins, *_ = level.difficulty
    assert (states, is_whole, dead_ends) == (3, True, pytest.approx(1 / 3))
    assert random_wins == pytest.approx(0.5, abs=0.15)


def test_the_paths_become_a_run_and_those_behind_a_wall_stay_apart(
    write_game, games_dir, tmp_path, cli
):
    write_game(on_step=WALL)
    cli("check", games_dir, "--steps", 100_000, "--out", "run", code=3)
    solution = load_solution(tmp_path / "run/walk-v1/solution.json")
    assert (solution.access, [level.is_shortest for level in solution.levels]) == ("engine", [True])
    assert [(each.level, len(each.actions)) for each in solution.direct_levels] == [(3, 4)]
    cli("replay", "run", "--games-dir", games_dir)


def test_par_keeps_all_other_figures_odd_text_and_links(write_game, games_dir, tmp_path, cli):
    game = write_game(on_step=UNPROVABLE, human_baseline_actions=[20, 30], note="cut \ud83d")
    link = game.source.with_name("metadata.json")
    link.symlink_to(link.rename(tmp_path / "kept.json"))
    done = cli("check", games_dir, "--steps", 20_000, "--write-par")
    stored = json.loads((tmp_path / "kept.json").read_text())
    assert link.is_symlink() and stored["note"] == "cut \ud83d"
    assert (stored["baseline_actions"], stored["unproven_par_levels"]) == ([2, 3, 4], [1, 2, 3])
    assert stored["human_baseline_actions"] == [20, 30] and [4, 3, 2] in stored.values()
    assert "not proven shortest for level 1, 2, 3" in done.stderr


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("mine.py", ["check", "maze", "--junit", "mine.py"]),
        ("mine.html", ["report", "run", "--out", "mine.html"]),
        ("mine.png", ["inspect", "maze", "--out", "mine.png"]),
        ("mine.svg", ["compare", "run", "--figure", "mine.svg"]),
        ("paths.csv", ["export", "run", "--format", "csv", "--out", "."]),
        ("maze-v1.gif", ["export", "run", "--format", "gif", "--out", "."]),
        ("maze-v1.dataset.npz", ["dataset", "run", "--out", "."]),
    ],
)
def test_no_option_replaces_a_file_of_another_kind(tmp_path, cli, name, command):
    (tmp_path / name).write_text("my work")
    (tmp_path / "run").mkdir()
    route = [{"id": number} for number in (4, 4, 2, 2, 4, 4, 1, 1)]
    solution = {"game_id": "maze-v1", "levels": [{"actions": route}]}
    (tmp_path / "run/solution.json").write_text(json.dumps(solution))
    assert "left as it is" in cli(*command, code=1).stderr
    assert (tmp_path / name).read_text() == "my work"


def test_a_game_in_a_package_loads_with_it(write_game, tmp_path, cli):
    source = write_game(on_step="move *= STRIDE * ALSO").read().decode()
    (hall := tmp_path / "puzzles/hall").mkdir(parents=True)
    (hall.parent / "__init__.py").touch()
    (hall.parent / "common.py").write_text("ALSO = 1")
    (hall / "__init__.py").touch()
    (hall / "rooms.py").write_text("STRIDE = 1")
    imports = "from puzzles.hall.rooms import STRIDE\nfrom ..common import ALSO\n"
    (hall / "game.py").write_text(imports + source)
    done = cli("check", "puzzles/hall/game.py", "--steps", 20_000, "--level", 1, "--json")
    assert json.loads(done.stdout)["levels"][0]["verdict"] == "shortest"


def test_a_dataclass_with_postponed_annotations_loads_and_is_flagged(write_game):
    top = "from __future__ import annotations\nfrom dataclasses import dataclass\n"
    source = f"{top}@dataclass\nclass Note:\n    text: str\n{write_game().read().decode()}"
    found = check(write_game(source=source), steps=20_000, level=1)
    assert found.levels[0].path and "postponed annotations" in found.notes[0]


def test_metadata_without_a_class_name_is_used_and_flagged(write_game):
    game = write_game("walkway-v1")
    found = check(str(game.source), steps=20_000, level=1)
    assert found.levels[0].baseline == 4 and "class_name" in found.notes[0]


def test_a_game_that_ends_by_win_is_flagged_and_stops_the_search(write_game, games_dir, cli):
    write_game(on_step="if self.level_index == 2 and me.x == 1: self.win()")
    assert "ends the game by win()" in cli("check", games_dir, "--steps", 60_000, code=3).stdout
    assert "level 3" in (out := cli("solve", "--games-dir", games_dir, "--steps", 50_000).stdout)
    assert "ends by win()" in out


def test_the_workflow_in_the_docs_fails_a_stale_par(cli, write_game, games_dir, tmp_path):
    page = (Path(__file__).parents[1] / "docs/checking.md").read_text(encoding="utf-8")
    [command] = re.findall(r"- run: planner (.+)", page)
    (tmp_path / "games").symlink_to(games_dir)
    write_game(baseline_actions=[2, 3, 5], baseline_kind="par")
    cli(*command.split(), code=3)
    assert 'message="par above a path"' in (tmp_path / "check.xml").read_text()
    cli("check", "games", "--write-par", "--steps", 20_000)
    cli(*command.split())
