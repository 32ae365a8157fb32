"""Work on one level, from the command to the report: hints, resumes, and shortening."""

import json
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from par_runs import save_run
from pars import keys
from PIL import Image

import planner
from planner import Action, Settings, Stop
from planner.results.solution import Kind, load_solution, load_unsolved
from planner.runs.attempt import attempt

CODE = (2, 4, 1, 1, 3, 2, 4, 3, 1, 2)
SAFE = f"""
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Safe(ARCBaseGame):
    '''Each key is shown in its own colour. One code in a million opens the level.'''

    def __init__(self):
        levels = [Level([Sprite([[0] * 10], name="typed", x=3, y=8)], grid_size=(16, 16))]
        camera = Camera(width=16, height=16)
        super().__init__("safe", levels, camera, available_actions=[1, 2, 3, 4])

    def step(self):
        typed = self.current_level.get_sprites_by_name("typed")[0].pixels[0]
        typed[(typed > 0).sum()] = self.action.id.value
        if tuple(typed) == {CODE}:
            self.next_level()
        elif typed.all():
            self.lose()
        self.complete_action()
"""
ROUTE = tuple(map(Action, CODE))
STEPS = 1500


@pytest.fixture
def safe(write_game):
    return write_game("safe-v1", SAFE, baseline_actions=[10])


def search(game, unsolved=None, **settings):
    listener = SimpleNamespace(cleared=lambda levels: None, progress=lambda level, cost: None)
    return attempt(game, Settings(seconds=None, steps=STEPS, **settings), [], listener, unsolved)


def wrong_keys(frame):
    return 10 - np.cumprod(frame[32, 12:52:4] == CODE).sum()


@pytest.mark.parametrize("hint", [{"prefix": ROUTE[:8]}, {"heuristic": wrong_keys}])
def test_a_hint_clears_what_the_budget_alone_does_not(safe, hint):
    assert search(safe, **hint).stop is Stop.WON


@pytest.mark.parametrize("prefix", [keys("U") * 30, (Action(6, 1, 1),), ROUTE * 2])
def test_a_prefix_may_die_or_not_be_on_offer_or_run_on(safe, prefix):
    assert search(safe, prefix=prefix, heuristic=wrong_keys).stop is Stop.WON


def test_a_resume_expands_other_states(safe):
    first = search(safe).unsolved
    second = search(safe, first).unsolved
    assert len(set(second.frontier) - set(first.frontier)) > len(second.frontier) / 2


def test_an_uncleared_level_reaches_inspect_the_graph_and_the_report(
    cli, safe, games_dir, tmp_path
):
    run, games = tmp_path / "run", ("--games-dir", games_dir)
    limits = "--access", "frames", "--level", 1, "--steps", STEPS
    cli("solve", *limits, "--prefix", "4", "--out", run, *games)
    path = run / "safe-v1/solution.json"
    solution = load_solution(path)
    best = load_unsolved(path, solution).best
    assert (solution.routes, solution.budget.prefix) == ([], keys("R"))
    assert "level 1 was given the prefix ACTION4" in cli("compare", run).stdout

    lines = cli("inspect", "safe", "--run", run, *games).stdout
    assert f"variables   {best.variables[0]}" in lines
    assert f"best state  after {len(best.route)} actions" in lines
    start, there = (Image.open(tmp_path / f"safe-v1-level-1{end}.png") for end in ("", "-best"))
    assert not np.array_equal(np.array(start)[40:540, :520], np.array(there)[40:540, :520])

    graph = planner.state_graph(run, "safe", 1, games_dir=games_dir)
    typed = graph.nodes[graph.graph["best_node"]]["frame"][32, 12:52:4]
    assert tuple(map(Action, typed[typed > 0])) == best.route
    [exported] = planner.export(run, "graphml", tmp_path / "graphs").files
    assert len(nx.read_graphml(exported)) == len(graph) <= graph.graph["states_explored"]
    assert len(graph) > 100

    assert planner.report(run, tmp_path / "report.html", games_dir).problems == []
    assert '"searched":true' in (tmp_path / "report.html").read_text()


def test_level_stops_there_and_a_second_solve_times_the_rest(write_game, games_dir, tmp_path):
    write_game()
    [first], [second] = (
        planner.solve(out=tmp_path, games_dir=games_dir, settings=settings).solutions
        for settings in (Settings(steps=2000, level=1), Settings(steps=2000))
    )
    assert (len(first.levels), first.stop, second.stop) == (1, Stop.DONE, Stop.WON)
    moments = [level.cleared_at.steps for level in second.levels]
    assert moments[0] <= first.cost.steps < moments[1] < moments[2] <= second.cost.steps


def test_shorten_improves_an_imported_play_and_clears_no_more(cli, write_game, games_dir, tmp_path):
    routes = [keys("LLRLRLLRR"), keys("RRLRR")]
    save_run(tmp_path / "play", write_game(), routes, sidecar=False, kind=Kind.IMPORTED)
    cli("shorten", "play", "--out", "short", "--steps", 2000, "--games-dir", games_dir)
    [game] = json.loads(cli("compare", "short", "--format", "json").stdout)["games"]
    assert [level["actions"] for level in game["levels"]] == [2, 3, None]
    assert "not the planner's own" in game["notes"][0]


def test_solve_shortens_the_stored_routes_of_a_won_game(write_game, games_dir, tmp_path):
    routes = [keys("LLRLRLLRR"), keys("RRR"), keys("RRRLRR")]
    save_run(tmp_path, write_game(), routes, sidecar=False)
    [won] = planner.solve(
        out=tmp_path, games_dir=games_dir, settings=Settings(steps=2000)
    ).solutions
    assert ([len(route) for route in won.routes], won.stop) == ([2, 3, 4], Stop.WON)


def test_a_prefix_that_is_abandoned_is_named(safe):
    kept, left = (search(safe, prefix=p, heuristic=wrong_keys) for p in (ROUTE[:3], keys("U") * 30))
    assert [any("prefix" in note for note in each.notes) for each in (kept, left)] == [False, True]


def test_shorten_keeps_the_games_seed(write_game, games_dir, tmp_path):
    save_run(tmp_path / "a", write_game(), [keys("LLRR")], seed=7)
    settings = Settings(seconds=None, steps=STEPS)
    run = planner.shorten(
        tmp_path / "a", out=tmp_path / "b", games_dir=games_dir, settings=settings
    )
    assert [(each.seed, each.routes) for each in run.solutions] == [(7, [keys("RR")])]
