"""Whole games on compiled code: snapshots, the exact hash, and each way back to the interpreter."""

import os
import random
import signal

import numpy as np
import pytest
from searching import search

import planner
from planner.actions import RESET, UNDO, Action, Status
from planner.findings import Access, Settings, Stop
from planner.worlds.simulator.selfcheck import random_action
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession

LEFT, RIGHT = Action(3), Action(4)
BOTH = [Access.FRAMES, Access.ENGINE]

GROWING = """
import random
if not hasattr(self, "log"):
    self.log, self.table, self.rng = [[0, {0}]], {}, random.Random(3)
elif move:
    self.squares = getattr(self, "squares", None) or (n * n for n in range(10**6))
    self.log.append([self.rng.random(), {next(self.squares)}])
    self.table[self.rng.randrange(9)] = self.log.pop(0) if move < 0 else self.log[-1]
me.pixels[0, 0] = (len(self.log) + sum(self.table) + sum(self.log[-1][1])) % 16
move = 0
"""
"""Each step makes, shares and drops objects, draws a number, and resumes a generator."""


@pytest.mark.parametrize("seed", range(3))
def test_any_snapshot_goes_on_as_a_fresh_game_would(write_game, seed):
    game, chance = write_game(on_step=GROWING), random.Random(seed)
    stage = SnapshotWorld(game).enter([])
    assert stage.native
    saved = [(stage.save(), ())]
    for _ in range(60):
        snapshot, route = chance.choice(saved)
        stage.load(snapshot)
        more = chance.choices([LEFT, RIGHT, RIGHT], k=chance.randint(1, 4))
        fresh = LocalSession(game)
        expected = [fresh.step(action) for action in (*route, *more)][-1]
        assert np.array_equal([stage.step(action) for action in more][-1].grid, expected.grid)
        saved.append((stage.save(), (*route, *more)))
        if chance.random() < 0.3:
            del saved[chance.randrange(len(saved))]


def test_random_play_keeps_the_heap_small(bundled):
    stage, chance = SnapshotWorld(bundled[0]).enter([]), random.Random(0)
    seen = stage.start
    for _ in range(5000):
        seen = stage.step(random_action(seen, chance))
        if seen.status is not Status.PLAYING or seen.levels:
            stage.restart()
            seen = stage.start
    assert stage.save().__sizeof__() < 10_000


@pytest.mark.parametrize("access", BOTH)
def test_a_line_that_is_not_covered_costs_one_note_and_no_level(write_game, access):
    game = write_game(on_step="import time\nif goal.x == 3 and me.x == 2: time.time()")
    routes, outcome = search(game, 20_000, access=access)
    assert (list(map(len, routes)), outcome.stop) == ([2, 3, 4], Stop.WON)
    [note] = [note for note in outcome.notes if not note.startswith("no proof")]
    assert "time.time() (walk.py, line 19)" in note


def test_a_line_that_no_step_runs_costs_nothing(write_game):
    assert search(write_game(on_step="if move > 1: open('x')"), 5000)[1].notes == ()


def test_an_endless_step_is_a_dead_end(write_game):
    game = write_game(on_step="while goal.x == 4 and me.x == 3 and move < 0: pass")
    routes, outcome = search(game, 5000)
    assert list(map(len, routes)) == [2, 3, 4]
    assert "a step that does not end (walk.py, line 18)" in outcome.notes[0]


def test_a_helper_module_and_a_data_file_are_compiled_too(write_game, games_dir):
    folder = games_dir / "walk/v1"
    folder.mkdir(parents=True)
    (folder / "stride.json").write_text("[1]")
    (folder / "rules.py").write_text(
        "import json, pathlib\n"
        "STRIDE = json.loads(pathlib.Path(__file__).with_name('stride.json').read_text())\n"
        "def scaled(move): return move * STRIDE[0]\n"
    )
    source = write_game(on_step="move = scaled(move)").read().decode()
    world = SnapshotWorld(write_game(source="from rules import scaled\n" + source))
    stage = world.enter([])
    assert stage.native and not world.notes
    assert [stage.step(RIGHT).levels for _ in range(2)] == [0, 1]


def test_a_fault_in_native_code_hands_the_game_to_the_interpreter(write_game, games_dir, tmp_path):
    def crash_once(frame):
        if not (tmp_path / "crashed").exists():
            (tmp_path / "crashed").touch()
            os.kill(os.getpid(), signal.SIGSEGV)
        return 0

    write_game()
    settings = Settings(steps=5000, heuristic=crash_once)
    [solution] = planner.solve(out=tmp_path, games_dir=games_dir, settings=settings).solutions
    assert solution.stop is Stop.WON and "the interpreter took over" in solution.notes[0]


def test_inspect_says_whether_a_game_compiles_and_why_not(cli, write_game, games_dir):
    write_game()
    assert "runs        compiled" in cli("inspect", "walk", "--games-dir", games_dir).stdout
    write_game(on_step="import time; time.time()")
    lines = cli("inspect", "walk", "--games-dir", games_dir).stdout
    assert "in the interpreter" in lines and "time.time() (walk.py, line 18)" in lines


def test_without_the_compiler_nothing_is_built(write_game, monkeypatch):
    monkeypatch.setattr("planner.worlds.simulator.world.build_game", pytest.fail)
    for access in BOTH:
        assert search(write_game(), 5000, "compiler", access=access)[1].stop is Stop.WON


COSTLY = """
def remember():
    self.history = [[[n] for n in range(9000)], getattr(self, "history", None)]
def paint():
    me.pixels[0, 0] = sum(n % 3 for n in range(9000 + 2 * me.x + 2 * move)) % 16
remember(), paint()
"""


def test_only_the_costly_work_that_makes_no_difference_is_skipped(write_game):
    def play():
        stage.restart()
        effort = stage.effort
        return [stage.step(action).grid.tobytes() for action in route], stage.effort - effort

    stage, route = SnapshotWorld(write_game(on_step=COSTLY)).enter([]), (RIGHT, LEFT, LEFT, RIGHT)
    frames, effort = play()
    assert stage.skip_needless_work([route])
    assert play()[0] == frames and effort / 3 < play()[1] < effort * 0.9
    assert stage.step(UNDO).status is Status.RAISED
    assert not stage.skip_needless_work([])
    assert play() == (frames, effort)


RARELY_FELT = """
def remember():
    self.history = [[n] for n in range(9000)]
def bump():
    if sum(n % 3 for n in range(9000)) and me.x + move < 0:
        me.pixels[0, 0] = 2
remember(), bump()
"""


def test_work_that_only_a_short_route_needs_is_not_skipped(write_game):
    stage = SnapshotWorld(write_game(on_step=RARELY_FELT)).enter([])
    bumped = stage.step(LEFT).grid
    assert stage.skip_needless_work([(RIGHT, LEFT)] * 8 + [(LEFT,)])
    stage.restart()
    assert np.array_equal(stage.step(LEFT).grid, bumped)


def test_a_reset_and_a_games_own_perform_action_stay_compiled(write_game):
    own = "\n    def perform_action(self, *a, **k): return super().perform_action(*a, **k)\n"
    game = write_game(source=write_game().read().decode() + own)
    stage, session = SnapshotWorld(game).enter([]), LocalSession(game)
    assert stage.native
    for action in RIGHT, RESET, RESET, RIGHT:
        assert np.array_equal(stage.step(action).grid, session.step(action).grid)
