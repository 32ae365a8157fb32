"""The one way in which commands run game code."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
import unruly

from planner.actions import Action
from planner.errors import PlannerError
from planner.results.solution import Level, Solution, save_solution
from planner.worlds.supervision import Hung, Limits, keep, supervise_each, supervised
from planner.worlds.toolkit import LocalSession

RIGHT = Action(4)
SLEEPS = unruly.on_level_two("__import__('time').sleep(9999)")
LOOPS = unruly.on_level_two("while True: pass")
HASTY = Limits(patience=0.6)


def play_through(game):
    session = LocalSession(game)
    for _ in range(9):
        keep(session.step(RIGHT).levels)
    return session.last.status.value


@pytest.mark.parametrize(
    ("fault", "line"),
    [
        (SLEEPS, r"the game hangs \(walk.py, line \d+\)"),
        (LOOPS, r"the game hangs \(walk.py, line \d+\)"),
        (unruly.HANGS, "the game hangs: killed"),
        (unruly.EXITS, r"sys.exit\(3\) \(walk.py, line \d+\)"),
        (unruly.VANISHES, "exited with code 7"),
    ],
)
def test_a_fault_ends_in_one_line(write_game, monkeypatch, fault, line):
    monkeypatch.setattr("planner.worlds.supervision.GRACE", 0.5)
    game = write_game(on_step=fault)
    with pytest.raises(PlannerError, match=line):
        supervised(lambda: play_through(game), HASTY)


@pytest.mark.parametrize("fault", [unruly.EATS_MEMORY, unruly.EATS_MEMORY_IN_A_CHILD])
def test_memory_is_capped_and_the_other_games_go_on(write_game, fault):
    games = [write_game("hogs-v1", on_step=fault), write_game()]
    limits = Limits(memory_mb=psutil.Process().memory_info().rss // 2**20 + 100)
    ends = {end.item: end for end in supervise_each(play_through, games, 2, limits)}
    hog, sound = map(ends.get, games)
    assert "out of memory" in hog.problem
    assert hog.result == 1
    assert (sound.result, sound.problem) == ("won", None)


def test_long_work_of_short_calls_is_no_hang(write_game):
    game = write_game(on_step="__import__('time').sleep(0.2)")
    assert supervised(lambda: play_through(game), Limits(patience=1)) == "won"


def test_work_may_outlive_a_hang(write_game):
    def work():
        with pytest.raises(Hung):
            play_through(sleeper)
        return play_through(sound)

    sleeper, sound = write_game("naps-v1", on_step=SLEEPS), write_game()
    assert supervised(work, HASTY) == "won"


def test_prints_are_dropped(write_game, capfd):
    game = write_game(on_step=unruly.PRINTS)
    assert supervised(lambda: play_through(game)) == "won"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("delay", [0, 0.5])
def test_an_interrupt_lets_the_work_hand_in_what_it_has(request, monkeypatch, delay):
    """With a delay, it comes while the supervisor is still starting the process."""
    fork = os.fork
    monkeypatch.setattr(os, "fork", lambda: (pid := fork()) and (time.sleep(delay) or pid))
    # A shell's background jobs ignore SIGINT.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def work(item):
        try:
            os.kill(os.getppid(), signal.SIGINT)
            time.sleep(600)
        except KeyboardInterrupt:
            return item

    ends = []
    with pytest.raises(KeyboardInterrupt):
        ends += supervise_each(work, "ab")
    assert [(end.result, end.problem) for end in ends] == [("a", None)]


def test_the_work_dies_with_a_command_that_is_killed():
    script = "from planner.worlds.supervision import *; supervised(lambda: sum(range(10**18)))"
    with subprocess.Popen([sys.executable, "-c", script]) as command:
        [child] = unruly.wait_until(psutil.Process(command.pid).children)
        unruly.wait_until(lambda: child.cpu_times().user > 0.1)
        command.kill()
    unruly.wait_until(lambda: not unruly.alive(child))


@pytest.mark.parametrize(
    "command",
    [
        ("replay", "run"),
        ("report", "run", "--out", "report.html"),
        ("export", "run", "--format", "npz", "--out", "arrays"),
        ("inspect", "walk", "--run", "run"),
    ],
)
def test_no_command_trusts_the_game(write_game, games_dir, tmp_path, cli, command):
    game = write_game(on_step=f"{unruly.PRINTS}\n{unruly.VANISHES}")
    levels = [Level(actions=(RIGHT,) * count) for count in (2, 3)]
    save_solution(tmp_path / "run", Solution.blank(game).but(levels=levels))
    done = cli(*command, "--games-dir", games_dir, code=1)
    assert "chatter" not in done.stdout
    [line] = done.stderr.strip().splitlines()
    assert "exited with code 7" in line
