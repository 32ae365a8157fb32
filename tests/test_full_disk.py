"""Every writer, when a file cannot grow: it says so, and leaves the earlier files whole."""

import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from par_runs import save_first_contact, save_par
from pars import keys

import planner
from planner import Access, PlannerError, Settings
from planner.compiler.own_library import LINUX, build_for
from planner.live.wheels import pack_self
from planner.results.exports import ExportFormat
from planner.runs.attempt import open_world
from planner.worlds.catalog.lookup import find_game

CAUSE = "File too large"


@contextmanager
def files_up_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        # Python would keep byte code that was cut short, and fail on it in later tests.
        with (
            patch.dict(os.environ, PYTHONDONTWRITEBYTECODE="1"),
            patch("sys.dont_write_bytecode", True),
        ):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != ".lock")
    return {file: file.read_bytes() for file in files}


@pytest.mark.parametrize("format", list(ExportFormat))
def test_an_export_fails_at_its_last_bytes(tmp_path, format):
    save_par(tmp_path / "run", "lamp-v1", levels=1)
    [file] = planner.export(tmp_path / "run", format, tmp_path / "out").files
    before = contents(tmp_path)
    with files_up_to(len(before[file]) - 20):
        written = planner.export(tmp_path / "run", format, tmp_path / "out")
    assert [line.removeprefix("lamp-v1: ") for line in written.problems] == [
        f"cannot write {file}: {CAUSE}"
    ]
    assert contents(tmp_path) == before


WRITERS = {
    "solve": lambda: planner.solve(["lamp"], out="run", settings=Settings(steps=50), jobs=1),
    "play": lambda: planner.play(["lamp"], out="met", max_actions=5, jobs=1),
    "import": lambda: planner.import_recordings("recordings", out="imported"),
    "merge": lambda: planner.merge(["other"], out="run"),
    "report": lambda: planner.report("run", "report.html"),
    "wheel": lambda: pack_self(Path()),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_writer_names_the_cause_and_changes_nothing(tmp_path, monkeypatch, writer):
    monkeypatch.chdir(tmp_path)
    save_par(Path("run"), "lamp-v1", levels=1)
    save_first_contact(Path("other"))
    planner.export("run", "recording", "recordings")
    Path("report.html").write_text("<title>arc-planner report</title>")
    build_for(LINUX)  # The wheel carries it, and the limit is not meant for the C compiler.
    before = contents(tmp_path)
    with files_up_to(200):
        try:
            [problem] = WRITERS[writer]().problems
        except PlannerError as error:
            problem = str(error)
    assert "cannot write" in problem and problem.endswith(CAUSE)
    assert contents(tmp_path) == before


def test_a_recording_of_the_exploration_is_not_cut_in_silence(tmp_path):
    stage = open_world(find_game("maze"), Settings(Access.API, record=tmp_path)).enter([])
    with files_up_to(20_000), pytest.raises(PlannerError, match=f"cannot record .*: {CAUSE}"):
        stage.step(*keys("R"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs /dev/full")
def test_a_full_stdout_gets_one_line():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "planner", "games"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "planner: cannot write the output: No space left on device\n"
