import os
import subprocess
import sys

import pytest

import planner
from planner.cli.app import COMMANDS
from planner.explore.meter import Meter
from planner.explore.parallel import Forks


@pytest.mark.parametrize("option", ["--version", "--help"])
def test_the_version_and_the_help_import_nothing_heavy(option):
    command = [sys.executable, "-X", "importtime", "-m", "planner", option]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"numpy", "numba", "arc_agi"}


def test_the_help_sums_up_each_command_in_its_own_words(cli):
    listed = " ".join(cli("--help").stdout.replace("│", " ").split())
    for name in COMMANDS[0], "import", COMMANDS[-1]:
        summary = cli(name, "--help").stdout.split("\n")[3].split()[:4]
        assert summary and " ".join([name, *summary]) in listed


def test_the_package_gives_its_names_on_demand():
    names = {}
    exec("from planner import *", names)
    assert names["solve"] is planner.solve and "Settings" in dir(planner)
    assert not hasattr(planner, "no_such_name")


def test_a_fork_that_fails_to_begin_exits(tmp_path):
    leader = os.getpid()
    try:
        forks = Forks([1], Meter(), lambda index, seed: 1 / 0, lambda: None)
    finally:
        if os.getpid() != leader:
            (tmp_path / "escaped").touch()
            os._exit(0)
    os.waitid(os.P_PID, forks._pids[0], os.WEXITED | os.WNOWAIT)
    assert forks.listen() is None and not (tmp_path / "escaped").exists()
    forks.stop()
