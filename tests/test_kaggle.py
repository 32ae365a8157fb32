"""`planner kaggle`. The test on the real starter needs ARC_KAGGLE_STARTER and ARC_AGENTS."""

import importlib.metadata
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from framework import checkout

from planner.errors import PlannerError
from planner.live.kaggle import AGENT, BUILDER, KERNEL, NO_USER, AgentOptions, write_submission
from planner.version import VERSION

ENTRY = AgentOptions(max_actions=100, seconds=3600, seed=0)
SMALL_BUILDER = """\
ACCELERATOR = "t4"
code_cell = lambda source: {"source": source}
def build():
    install_cell = code_cell(
        "!pip install arc-agi"
    )
    return {"cells": [install_cell]}
"""


@pytest.fixture
def starter(tmp_path):
    kernel = json.dumps({"id": f"{NO_USER}/entry", "dataset_sources": ["a/b"], "is_private": True})
    for file, text in {AGENT: "mine", BUILDER: SMALL_BUILDER, KERNEL: kernel}.items():
        (tmp_path / file).parent.mkdir()
        (tmp_path / file).write_text(text)
    return tmp_path


def install_commands(starter):
    cells = runpy.run_path(str(starter / BUILDER))["build"]()["cells"]
    return next(c["source"] for c in cells if "pip install" in c["source"]).split("\n!")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_writing_twice_changes_nothing_and_loses_nothing(starter, encoding, newline):
    for file in (starter / BUILDER, starter / KERNEL):
        file.write_text(file.read_text(), encoding, newline=newline)
    kept = write_submission(starter, "ada", ENTRY, pythons=())
    assert kept[0].read_text() == "mine"
    assert write_submission(starter, None, ENTRY, pythons=()) == []
    dataset = json.loads((starter / "wheels/dataset-metadata.json").read_text())["id"]
    wanted = {"id": "ada/entry", "dataset_sources": ["a/b", dataset], "is_private": True}
    assert json.loads((starter / KERNEL).read_text()) == wanted
    _, ours = install_commands(starter)
    assert dataset in ours and "--no-index" in ours


def test_a_refusal_leaves_the_starter_alone(starter, monkeypatch):
    with pytest.raises(PlannerError, match="--user"):
        write_submission(starter, None, ENTRY, ())
    with pytest.raises(PlannerError, match="is not the Kaggle starter"):
        write_submission(starter / "agent", "ada", ENTRY, ())
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(PlannerError, match=r"cannot download the wheels for Python 3\.12"):
        write_submission(starter, "ada", ENTRY, ["3.12"])
    assert (starter / AGENT).read_text() == "mine"


@pytest.fixture
def notebook(starter, tmp_path):
    """A Python like Kaggle's: it has our dependencies, but neither this package nor ziglang."""
    home = tmp_path / "notebook"
    venv.create(home)
    (site,) = home.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.search("planner|ziglang|__pycache__", entry.name):
            (site / entry.name).symlink_to(entry)
    return home


def run(notebook, *arguments):
    alone = {"PYTHONPATH": "", "PIP_CONFIG_FILE": os.devnull}
    command, env = [notebook / "bin/python", *arguments], os.environ | alone
    return subprocess.run(command, cwd=notebook, env=env, capture_output=True, text=True)


def run_install_cell(starter, notebook):
    """As Jupyter does, which goes on after a `!` command fails."""
    pip, *rest = install_commands(starter)[-1].splitlines()
    pip = pip.replace("/kaggle/input/arc-planner-wheels", str(starter / "wheels"))
    run(notebook, "-m", *pip.split(), "--isolated", "--no-compile")
    return run(notebook, "-c", "\n".join(rest))


@pytest.fixture
def needs_ziglang(monkeypatch, tmp_path):
    """The installed package's metadata, with ziglang in it and a limit that no toolkit meets."""
    real, info = importlib.metadata.distribution("arc-planner"), tmp_path / "installed"
    extra = "Requires-Dist: ziglang>=0.13\nRequires-Dist: arc-agi<=0.9.0,>=0.8\nRequires-Dist:"
    info.mkdir()
    (info / "METADATA").write_text(real.read_text("METADATA").replace("Requires-Dist:", extra, 1))
    monkeypatch.setattr(
        importlib.metadata, "distribution", lambda _: importlib.metadata.Distribution.at(info)
    )


def test_the_wheel_installs_and_plays_without_ziglang(starter, notebook, needs_ziglang):
    write_submission(starter, "ada", ENTRY, pythons=())
    done = run_install_cell(starter, notebook)
    assert done.returncode == 0, done.stderr
    assert "No module named 'ziglang'" in run(notebook, "-c", "import ziglang").stderr
    played = run(notebook, "-m", "planner", "play", "maze", "--max-actions", "30")
    assert played.returncode == 0 and "in 30 actions" in played.stdout, played.stderr


@pytest.mark.parametrize(
    ("gone", "cause"), [("wheels/*.whl", "planner"), ("notebook/lib/*/*/xxhash", "xxhash")]
)
def test_a_broken_install_stops_the_notebook(starter, notebook, gone, cause):
    write_submission(starter, "ada", ENTRY, pythons=())
    next(starter.glob(gone)).unlink()
    done = run_install_cell(starter, notebook)
    assert done.returncode == 1
    assert f"arc-planner {VERSION} did not install" in done.stderr
    assert f"No module named '{cause}'" in done.stderr


def test_the_starters_own_runner_plays_from_the_wheel(write_game, games_dir, tmp_path):
    ignore = shutil.ignore_patterns(".*", "vendor")
    starter = shutil.copytree(checkout("ARC_KAGGLE_STARTER"), tmp_path / "starter", ignore=ignore)
    shutil.copytree(checkout("ARC_AGENTS") / "agents", starter / "vendor/ARC-AGI-3-Agents/agents")
    write_game()
    write_submission(starter, "ada", ENTRY, pythons=())
    assert "arc-planner" in install_commands(starter)[-1]
    zipfile.ZipFile(next(starter.glob("wheels/*.whl"))).extractall(tmp_path / "site")
    offline = {"OPERATION_MODE": "offline", "ENVIRONMENTS_DIR": str(games_dir)}
    for script in ("slim_framework", "play_local"):
        output = subprocess.check_output(
            [sys.executable, f"scripts/{script}.py"],
            cwd=starter,
            env=os.environ | offline | {"PYTHONPATH": str(tmp_path / "site")},
            stderr=subprocess.STDOUT,
            text=True,
        )
    assert "GameState.WIN, levels_completed=3" in output
