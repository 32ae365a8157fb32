import numpy as np
import pytest
from pars import PAR_ROUTES, clicks, keys

from planner.actions import RESET, Status
from planner.results.solution import Level, Solution
from planner.results.verify import verify
from planner.worlds.catalog.lookup import BUNDLED, find_game
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession, arc_agi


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


def fewest_actions(stage):
    """Breadth first, on the frame less its bars, and on the one hidden flag."""
    lamps = getattr(stage.game, "lamps", [])
    actions = clicks(*((lamp.x + 5, lamp.y + 5) for lamp in lamps)) or keys("UDLR")
    queue, met = [(stage.save(), 0)], set()
    for snapshot, depth in queue:
        for action in actions:
            stage.load(snapshot)
            seen = stage.step(action)
            if seen.levels > stage.start.levels:
                return depth + 1
            key = (seen.grid[1:63].tobytes(), getattr(stage.game, "locked", None))
            if seen.status is Status.PLAYING and key not in met:
                met.add(key)
                queue.append((stage.save(), depth + 1))


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_no_route_beats_par(name):
    game, routes = find_game(name), PAR_ROUTES[name]
    world = SnapshotWorld(game)
    fewest = tuple(fewest_actions(world.enter(routes[:level])) for level in range(len(routes)))
    assert fewest == game.baselines


def test_the_toolkit_loads_them_by_itself(monkeypatch):
    monkeypatch.delenv("OPERATION_MODE", raising=False)  # It could override OFFLINE.
    arcade = arc_agi.Arcade(
        operation_mode=arc_agi.OperationMode.OFFLINE, environments_dir=str(BUNDLED)
    )
    levels = {name: arcade.make(name).observation_space.win_levels for name in PAR_ROUTES}
    assert levels == {name: len(routes) for name, routes in PAR_ROUTES.items()}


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
