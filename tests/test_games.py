import numpy as np
import pytest
from pars import PAR_ROUTES, clicks, keys

from planner.actions import RESET, Status
from planner.results.solution import Level, Solution
from planner.results.verify import verify
from planner.worlds.catalog import find_game
from planner.worlds.toolkit import LocalSession


def play(name, actions):
    """The first observation, and the one after each action."""
    session = LocalSession(find_game(name))
    return [session.last, *map(session.step, actions)]


def test_every_bundled_game_has_routes_and_calls_its_counts_par(bundled):
    assert {game.id: game.baseline_kind for game in bundled} == dict.fromkeys(PAR_ROUTES, "par")


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_every_par_is_reachable(name):
    game = find_game(name)
    levels = [Level(actions=route) for route in PAR_ROUTES[name]]
    verdict = verify(game, Solution.blank(game, levels=levels))
    assert verdict.fault is None
    assert verdict.solution.level_count == len(levels)
    assert verdict.solution.scorecard.level_actions == game.baselines
    assert verdict.solution.scorecard.score == 100


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_a_reset_gives_back_the_first_frame(name):
    first, *_, moved, reset = play(name, [*PAR_ROUTES[name][0][:-1], RESET])
    assert not np.array_equal(first.grid, moved.grid)
    assert np.array_equal(first.grid, reset.grid)


@pytest.mark.parametrize(
    ("name", "idle"),
    [("maze", keys("U") * 64), ("push", keys("L") * 64), ("lamp", clicks((0, 0)) * 32)],
)
def test_the_step_bar_runs_out(name, idle):
    *alive, last = play(name, idle)
    assert len({seen.grid.tobytes() for seen in alive}) == len(idle)
    assert {seen.status for seen in alive} == {Status.PLAYING}
    assert last.status is Status.DEAD


def test_undo_restores_the_board_but_not_the_bar():
    first, _, undone = play("push", keys("RZ"))
    rows, _ = np.nonzero(first.grid != undone.grid)
    assert list(rows) == [0, 0]


def test_slides_are_animated_and_holes_kill():
    assert play("floe", keys("R"))[-1].frames == 4
    assert play("floe", keys("D"))[-1].status is Status.DEAD


def test_two_states_look_alike_and_only_one_opens_the_gate():
    *_, unlocked, through = play("hush", keys("RRRR"))
    *_, locked, stopped = play("hush", keys("RRRLRR"))
    assert np.array_equal(unlocked.grid, locked.grid)
    assert (through.levels, stopped.levels) == (1, 0)
