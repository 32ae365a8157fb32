"""Games as authors keep them: one .py file, perhaps with modules and data beside it."""

import json
import logging
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from conftest import CORRIDOR

from planner.actions import Action, Status
from planner.errors import PlannerError
from planner.files import replacing
from planner.worlds.catalog.lookup import find_game, list_games
from planner.worlds.catalog.loose import toolkit_warning
from planner.worlds.toolkit import LocalSession, arc_agi

RIGHT = Action(4)
WALK = CORRIDOR.format(name="Walk", id="walk", on_step="")


def wins(game, steps=9):
    session = LocalSession(game)
    return [session.step(RIGHT).status for _ in range(steps)][-1] is Status.WON


def test_a_path_names_the_game_in_it(games_dir):
    (games_dir / "my first-game.py").write_text(WALK)
    (games_dir / "notes.py").write_text("raise SystemExit")
    game = find_game(str(games_dir / "my first-game.py"))
    assert (game.id, game.class_name) == ("my_first_game", "Walk")
    assert list_games(games_dir) == list_games(game.source) == [game]
    assert wins(game)
    assert "no metadata.json" in toolkit_warning(game)


def test_a_path_keeps_the_metadata_beside_it(write_game):
    game = write_game()
    assert find_game(str(game.source)) == game
    assert list_games(game.source.parent) == [game]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 1", "defines no class"),
        ("def (", "SyntaxError"),
        (WALK + "class Run(ARCBaseGame): pass", "several games"),
        (None, "No such file"),
    ],
)
def test_a_file_with_no_one_game_gets_a_line(games_dir, text, cause):
    if text:
        (games_dir / "g.py").write_text(text)
    with pytest.raises(PlannerError, match=cause):
        find_game(str(games_dir / "g.py"))


def test_each_instance_has_its_own_siblings_and_finds_its_data(write_game):
    step = """
        import tally
        from lib.data import stride
        tally.count += 1
        move *= stride if tally.count < 11 else 0
    """
    game = write_game(on_step=step)
    folder = game.source.parent
    (folder / "lib").mkdir()
    (folder / "tally.py").write_text("count = 0")
    (folder / "lib" / "stride.txt").write_text("1")
    (folder / "lib" / "place.py").write_text("import os\nHERE = os.path.dirname(__file__)")
    (folder / "lib" / "data.py").write_text(
        "from . import place\nwith open(place.HERE + '/stride.txt') as f: stride = int(f.read())"
    )
    assert wins(game) and wins(game)
    assert "tally" not in sys.modules


@pytest.mark.parametrize(
    "source", [WALK, "\ufeff" + WALK, "HERE = __file__\n" + WALK, "import tally\n" + WALK]
)
def test_the_warning_agrees_with_the_toolkit(write_game, source):
    game = write_game(source=source)
    game.source.with_name("tally.py").write_text("")
    info = arc_agi.EnvironmentInfo(game_id=game.id, local_dir=str(game.source.parent))
    wrapper = arc_agi.LocalEnvironmentWrapper(info, logging.Logger("quiet", 100), "card")
    assert wins(game)
    assert (toolkit_warning(game) is None) == (wrapper.observation_space is not None)


def test_a_level_can_be_entered_directly(write_game):
    assert wins(replace(write_game(), start_level=2), steps=4)


def test_games_prints_json(write_game, games_dir, cli):
    write_game()
    (games_dir / "loose.py").write_text(WALK)
    (games_dir / "torn.py").write_text(WALK + "def (")
    data = json.loads(cli("games", "--games-dir", games_dir, "--json", code=1).stdout)
    assert [(g["game_id"], bool(g["warning"])) for g in data["games"]] == [
        ("loose", True),
        ("walk-v1", False),
    ]
    assert "torn.py" in data["problems"][0]


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "result").write_text("old")
    with pytest.raises(PlannerError, match="No space"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, os.strerror(28))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_output_to_a_full_disk_fails_in_one_line():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "planner", "games"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
