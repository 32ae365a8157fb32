"""The cache of compiled code, and machines on which little can be written or run."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile

import pytest

from planner.compiler.own_library import build_for, carried, this_target
from planner.compiler.toolchain import Toolchain, cached
from planner.files import cache_folder
from planner.version import PACKAGE
from planner.worlds.simulator.compiled import build_game
from planner.worlds.simulator.world import SnapshotWorld

FORK = multiprocessing.get_context("fork")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANNER_CACHE", str(tmp_path / "cache"))


def test_a_game_is_built_again_only_when_its_text_changes(write_game, monkeypatch):
    first = build_game(write_game()).path
    assert build_game(write_game(on_step="move *= 1")).path != first
    monkeypatch.setattr(Toolchain, "_run", lambda *_: pytest.fail("the compiler ran"))
    assert build_game(write_game()).path == first


def test_of_several_processes_one_builds_and_all_get_the_whole_file(empty_cache, tmp_path):
    def make(target):
        with open(tmp_path / "builds", "a") as log, open(target, "w") as file:
            log.write("x")
            file.writelines("line\n" for _ in range(100_000))

    def read():
        os._exit(len(cached("thing", make).read_text()) != 500_000)

    readers = [FORK.Process(target=read) for _ in range(4)]
    for start_or_join in (FORK.Process.start, FORK.Process.join):
        list(map(start_or_join, readers))
    assert [reader.exitcode for reader in readers] == [0] * 4
    assert (tmp_path / "builds").read_text() == "x"


def test_a_killed_build_leaves_neither_half_a_file_nor_a_lock(empty_cache):
    def die(target):
        target.write_text("half")
        os.kill(os.getpid(), signal.SIGKILL)

    builder = FORK.Process(target=cached, args=("thing", die))
    builder.start()
    builder.join()
    assert cached("thing", lambda target: target.write_text("whole")).read_text() == "whole"


def test_without_a_home_the_cache_is_among_the_temporary_files(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    for name in ("PLANNER_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "file/home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert cache_folder("compiled") == tmp_path / f"arc-planner-{os.getuid()}/compiled"


def test_no_compiler_on_the_path_is_needed(write_game, tmp_path, monkeypatch):
    monkeypatch.delenv("PLANNER_CC", raising=False)
    monkeypatch.setenv("PATH", "")
    world = SnapshotWorld(write_game(on_step=f"unseen = {os.urandom(8)}"))
    assert world.enter([]).native and not world.notes


def test_a_compiler_that_fails_leaves_the_interpreter(write_game, empty_cache, monkeypatch):
    monkeypatch.setenv("PLANNER_CC", "false")
    world = SnapshotWorld(write_game())
    assert not world.enter([]).native
    assert world.notes == [
        "the game does not compile, so it runs in the interpreter: the C compiler failed: 1"
    ]


def test_play_needs_no_compiler_where_the_package_carries_its_library(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "planner", ignore=shutil.ignore_patterns("*.pyc"))
    (copy / carried(this_target()).relative_to(PACKAGE)).write_bytes(build_for(this_target()))
    env = os.environ | {"PLANNER_CC": "false", "PLANNER_CACHE": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "planner", "play", "floe", "--max-actions", "50"]
    subprocess.run(command, cwd=tmp_path, env=env | {"PYTHONPATH": str(tmp_path)}, check=True)
    assert not (tmp_path / "cache/compiled").exists()


RENAMED = """
import importlib.metadata, sys
import arcengine
version = importlib.metadata.version
importlib.metadata.version = lambda name: "0.9.99" if name == "arcengine" else version(name)
del arcengine.Camera._raw_render
from planner.worlds.catalog.lookup import find_game
from planner.worlds.simulator.world import SnapshotWorld
print(*SnapshotWorld(find_game("maze"), compiled=False).notes)
"""


def test_an_unknown_engine_without_a_private_method_gets_one_note():
    said = subprocess.check_output([sys.executable, "-c", RENAMED], text=True)
    assert said == "arcengine 0.9.99 is not known to this release, so steps are slower\n"
