"""Workers that hang, eat memory or die, and commands that are interrupted or killed."""

import signal
import subprocess
import sys

import psutil
import pytest
import unruly
from unruly import alive, wait_until

import planner
from planner import Settings, Stop

FAULTS = {
    "hang-v1": (unruly.HANGS, "the game hangs"),
    "eats-v1": (unruly.EATS_MEMORY, "out of memory"),
    "kids-v1": (unruly.EATS_MEMORY_IN_A_CHILD, "out of memory"),
    "gone-v1": (unruly.VANISHES, "exited with code 7"),
    "boom-v1": (unruly.CRASHES, "died of signal 6"),
}


def test_each_fault_is_named_and_costs_no_level(write_game, games_dir, tmp_path):
    write_game()
    for game_id, (code, _) in FAULTS.items():
        write_game(game_id, on_step=code)
    before = psutil.Process().children(recursive=True)
    settings = Settings(seconds=3, memory_mb=600)
    run = planner.solve(out=tmp_path, games_dir=games_dir, settings=settings, jobs=2)

    *failed, solved = run.solutions
    assert (solved.stop, len(failed), run.problems) == (Stop.WON, len(FAULTS), [])
    for solution in failed:
        assert FAULTS[solution.game_id][1] in solution.detail
        assert (solution.stop, len(solution.levels)) == (Stop.FAILED, 1)
        assert planner.load_solution(tmp_path / solution.game_id / "solution.json") == solution
    assert psutil.Process().children(recursive=True) == before


@pytest.mark.parametrize("access", ["api", "frames"])
def test_sys_exit_is_named(write_game, games_dir, tmp_path, access):
    write_game(on_step=unruly.EXITS)
    settings = Settings(access=access, steps=500)
    (solution,) = planner.solve(out=tmp_path, games_dir=games_dir, settings=settings).solutions
    assert len(solution.levels) == 1
    assert "the game called sys.exit(3)" in " ".join([solution.detail, *solution.notes])


def test_a_worker_makes_no_full_collection_outside_the_search(write_game, games_dir, tmp_path):
    write_game(on_step=unruly.DIES_IN_A_FULL_COLLECTION)
    for _ in ("solve", "verify what was saved"):
        run = planner.solve(out=tmp_path, games_dir=games_dir, settings=Settings(steps=500))
        assert run.solutions[0].stop is Stop.WON


@pytest.fixture
def stuck(write_game, games_dir, tmp_path):
    """Start `solve`, and wait until it has saved level 1 and is at work on level 2."""
    started = []

    def start(on_step):
        write_game("busy-v1", on_step=on_step)
        write_game()
        arguments = ["solve", "--games-dir", games_dir, "--out", tmp_path, "--jobs", "1"]
        command = psutil.Popen(
            [sys.executable, "-m", "planner", *arguments],
            stdout=subprocess.PIPE,
            text=True,
            # Tests run as a shell's background job would hand down an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(command)
        path = tmp_path / "busy-v1/solution.json"
        wait_until(lambda: path.exists() and planner.load_solution(path).levels)
        return command, command.children(recursive=True), path

    yield start
    for command in filter(alive, started):
        command.kill()


def test_ctrl_c_keeps_every_level(stuck):
    command, workers, path = stuck(unruly.IS_ENDLESS)
    command.send_signal(signal.SIGINT)
    output, _ = command.communicate(timeout=60)
    solution = planner.load_solution(path)
    assert (command.returncode, solution.stop, len(solution.levels)) == (130, Stop.INTERRUPTED, 1)
    assert "1 of 3 levels" in output
    assert not any(map(alive, workers))


def test_no_worker_outlives_a_killed_command(stuck):
    command, workers, path = stuck(unruly.HANGS)
    assert len(workers) >= 2
    command.kill()
    command.communicate(timeout=60)
    wait_until(lambda: not any(map(alive, workers)), seconds=20)
    assert len(planner.load_solution(path).levels) == 1


def test_a_killed_supervisor_costs_only_its_game(stuck):
    command, workers, _ = stuck(unruly.HANGS)
    command.children()[0].kill()
    output, _ = command.communicate(timeout=120)
    assert "supervisor died of signal 9" in output
    assert "4 of 6 levels" in output
    assert not any(map(alive, workers))
