"""`planner kaggle`. The test on the real starter needs ARC_KAGGLE_STARTER and ARC_AGENTS."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import zipfile

import pytest
from framework import checkout

from planner.errors import PlannerError
from planner.runs.kaggle import AGENT, BUILDER, KERNEL, NO_USER, AgentOptions, write_submission
from planner.runs.wheels import pack_self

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


def test_the_wheel_installs(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "site", pack_self(tmp_path)], check=True)
    assert (tmp_path / "site/planner/live/agent.py").is_file()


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
