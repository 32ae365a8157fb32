"""Games whose rules lie in other modules, wherever those are imported from."""

import sys

import pytest
from conftest import CORRIDOR

import planner
from planner.actions import Action
from planner.worlds.catalog.files import files_of, own_files
from planner.worlds.catalog.lookup import source_hash
from planner.worlds.catalog.loose import toolkit_warning
from planner.worlds.simulator.world import SnapshotWorld

RIGHT = Action(4)
BASE = CORRIDOR.format(name="Corridor", id="walk", on_step="")
HEIR = "from shared.base import Corridor\nclass Walk(Corridor):\n    pass\n"


@pytest.fixture
def support(tmp_path, monkeypatch):
    """A folder away from the game, with its base class in it."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    (package := tmp_path / "support/shared").mkdir(parents=True)
    (package / "base.py").write_text(BASE)
    return package.parent


def assert_runs_compiled(game):
    stage = (world := SnapshotWorld(game)).enter([])
    assert stage.native and not world.notes
    assert [stage.step(RIGHT).levels for _ in range(2)] == [0, 1]


def test_a_base_class_on_the_path_is_compiled_and_proved(write_game, support):
    sys.path.append(str(support))
    game = write_game(source=HEIR)
    assert own_files(game) == [game.source, support / "shared/base.py"]
    assert toolkit_warning(game) is None
    found = planner.check(game, steps=20_000)
    assert [(v.verdict, len(v.path), v.crashes) for v in found.levels] == [
        ("shortest", length, []) for length in (2, 3, 4)
    ]


def test_a_game_may_extend_the_path_itself(write_game, support):
    game = write_game(source=f"import sys\nsys.path.insert(0, {str(support)!r})\n{HEIR}")
    assert own_files(game) == [game.source, support / "shared/base.py"]
    assert str(support) not in sys.path
    assert_runs_compiled(game)


def test_a_module_that_importlib_loads_is_compiled_and_hashed(write_game, support):
    base = support / "shared/base.py"
    game = write_game(
        source=f"""
        import importlib.util
        spec = importlib.util.spec_from_file_location("base", {str(base)!r})
        spec.loader.exec_module(base := importlib.util.module_from_spec(spec))
        class Walk(base.Corridor):
            pass
        """
    )
    assert_runs_compiled(game)
    assert files_of(game).data == (base,)


def test_an_installed_package_is_the_games_own_only_if_it_builds_on_the_engine(write_game, support):
    (support / "shared-1.dist-info").mkdir()
    (support / "tally_kit.py").write_text(
        "class Tally:\n    def __init__(self): self.count = 0\n"
        "    def add(self, n):\n        self.count += n\n        return self.count\n"
    )
    (support / "shared/base.py").write_text(
        "import tally_kit\n" + BASE.replace("me.x + move", "me.x + tally_kit.Tally().add(move)")
    )
    sys.path.append(str(support))
    game = write_game(source=HEIR)
    assert own_files(game) == [game.source, support / "shared/base.py"]
    assert_runs_compiled(game)


def test_the_hash_covers_helpers_and_data_but_not_line_ends(write_game):
    game = write_game(source="import rules\n" + BASE.replace("Corridor", "Walk"))
    rules, data = game.source.with_name("rules.py"), game.source.with_name("map1.txt")
    text = b"import pathlib\nMAP = pathlib.Path(__file__).with_name(f'map{1}.txt').read_text()\n"
    rules.write_bytes(text), data.write_bytes(b"#.\n")
    first = source_hash(game)
    assert files_of(game) == ((game.source, rules), (data,))
    for file, saved in (rules, text), (data, b"#.\n"):
        file.write_bytes(saved + b"#")
        assert source_hash(game) != first
        file.write_bytes(b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n"))
        assert source_hash(game) == first


def test_a_fault_of_the_translator_is_named_as_ours(write_game, monkeypatch, tmp_path):
    monkeypatch.setattr("planner.compiler.build.translate", lambda *_: [][0])
    world = SnapshotWorld(write_game(on_step=f"unseen = {str(tmp_path)!r}"))
    assert not world.enter([]).native
    assert "a fault in arc-planner's translator (IndexError" in world.notes[0]
