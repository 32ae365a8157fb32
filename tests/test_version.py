import runpy
import shutil
import subprocess
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest

from planner.live.wheels import pack_self
from planner.results.solution import Solution
from planner.version import PACKAGE, VERSION, source_files
from planner.worlds.catalog import source
from planner.worlds.toolkit import LocalSession


def version_in(folder):
    """As the build reads it."""
    return runpy.run_path(str(folder / "planner/version.py"))["VERSION"]


@pytest.mark.parametrize(
    ("file", "is_code"),
    [
        ("actions.py", True),
        ("worlds/kernel.c", True),
        ("worlds/kernel.h", True),
        ("results/report/assets/main.js", True),
        ("worlds/kernel.so", False),
        ("actions.py~", False),
        (".#actions.py", False),
        ("__pycache__/index.json", False),
    ],
)
def test_the_version_changes_with_the_code_alone(tmp_path, file, is_code):
    copy = shutil.copytree(PACKAGE, tmp_path / "planner", ignore=shutil.ignore_patterns("__pyc*"))
    assert version_in(tmp_path) == VERSION
    (copy / file).parent.mkdir(exist_ok=True)
    with (copy / file).open("a") as edited:
        edited.write("\n")
    assert (version_in(tmp_path) != VERSION) == is_code


def test_every_file_in_git_counts_as_code():
    if not (PACKAGE.parent / ".git").exists():
        pytest.skip("not a git checkout")
    listed = subprocess.check_output(["git", "ls-files", "planner"], cwd=PACKAGE.parent, text=True)
    assert set(listed.splitlines()) - set(source_files()) == set(), "add to version.SUFFIXES"


def test_the_command_and_the_kaggle_wheel_give_that_version(cli, tmp_path):
    assert cli("--version").stdout == f"arc-planner {VERSION}\n"
    with zipfile.ZipFile(pack_self(tmp_path)) as wheel:
        metadata = message_from_bytes(wheel.read(f"arc_planner-{VERSION}.dist-info/METADATA"))
        wheel.extractall(tmp_path)
    assert Path(wheel.filename).name == f"arc_planner-{VERSION}-py3-none-any.whl"
    assert metadata["Version"] == version_in(tmp_path) == VERSION


def test_a_result_names_the_code_that_ran_and_not_the_install(write_game):
    assert Solution.blank(write_game()).planner_version == VERSION


def test_the_toolkit_still_calls_the_private_method_that_we_override(write_game, monkeypatch):
    """This must pass before the limit on arc-agi in pyproject.toml is raised."""
    game, made = write_game(), []

    def instantiate(*arguments):
        made.append(source.instantiate(*arguments))
        return made[-1]

    monkeypatch.setattr("planner.worlds.toolkit.instantiate", instantiate)
    assert [LocalSession(game).env._game] == made
