"""The report's contents. `test_report_page*.py` open it in a browser."""

import base64
import json
import os
import re
import zlib
from dataclasses import replace
from pathlib import Path

import drawing
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from par_runs import comb, save_first_contact, save_par
from pars import keys
from report_runs import save_lost_route, save_stuck_maze

from planner import PlannerError, Settings, compare, export, report, solve
from planner.actions import Action, Status
from planner.explore.searches import frugal, table
from planner.findings import EXCERPT_LIMIT, Access, Clear, Cost, GraphExcerpt
from planner.guess.parts import MODELS, PLAY_ONLY
from planner.results.exports.footage import Shot, Take
from planner.results.report import REELS_LIMIT
from planner.results.report.branches import BRANCH_LIMIT, lay_out
from planner.results.report.content import describe_game
from planner.results.report.entry import ReportedGame
from planner.results.report.names import NAME_LIMIT, list_names
from planner.results.report.reel import Reel, fit
from planner.results.report.searches import MEANINGS
from planner.results.solution import Level, Moment, Solution, load_solution, save_solution


def data_of(file):
    return json.loads(re.search(r'id="data">(.*?)</script>', file.read_text("utf-8"))[1])


def noise(actions, frames_each, seed=0):
    """A take that does not compress."""
    shape = (actions + 1, frames_each, 64, 64)
    first, *rest = np.random.default_rng(seed).integers(16, size=shape, dtype=np.int8)
    shots = [Shot(Action(1), tuple(frames), Status.PLAYING) for frames in rest]
    return Take(1, first[0], shots, True, first[0])


def random_graph(nodes, route_length, seed, degree=4):
    rng = np.random.default_rng(seed)
    pairs = rng.integers(nodes, size=(degree * nodes, 2)).tolist()
    edges = tuple((source, Action(1), target) for source, target in pairs)
    route = tuple(rng.integers(nodes, size=route_length).tolist())
    return GraphExcerpt((0,) * nodes, ("playing",) * nodes, edges, route)


def frames_of(reel):
    data = zlib.decompress(base64.b64decode(reel.to_json()["packed"]))[reel.actions * 5 :]
    return np.bitwise_xor.accumulate(np.frombuffer(data, np.int8).reshape(-1, 64, 64))


def test_its_figures_are_those_of_compare(tmp_path):
    save_par(tmp_path, "lamp-v1")
    save_par(tmp_path, "push-v1", levels=2)
    report(tmp_path, tmp_path / "report.html")
    [total] = data_of(tmp_path / "report.html")["totals"]
    assert total["score"] == compare(tmp_path).totals[0].score == pytest.approx(65)
    assert (total["cleared"], total["level_count"]) == (6, 8)


def test_a_level_that_does_not_replay_is_not_counted(tmp_path):
    path = save_par(tmp_path, "lamp-v1")
    path.write_text(path.read_text().replace('"x":31,"y":31', '"x":0,"y":0'))
    [problem] = report(tmp_path, tmp_path / "report.html").problems
    [game] = data_of(tmp_path / "report.html")["games"]
    assert "level 2, action 1" in problem
    assert (game["cleared"], game["score"], game["won"]) == (1, pytest.approx(10), False)


def test_a_bare_solution_file_gets_its_figures_from_the_game(tmp_path):
    bare = {"game_id": "hush-v1", "levels": [{"actions": [{"id": 4}] * 4}]}
    (tmp_path / "mine.json").write_text(json.dumps(bare, indent=2), "utf-8-sig", newline="\r\n")
    assert report(tmp_path / "mine.json", tmp_path / "report.html").problems == []
    [game] = data_of(tmp_path / "report.html")["games"]
    assert (game["title"], game["baseline_kind"], game["ratio"]) == ("Hush", "par", 1)


def test_a_real_search_gives_a_mask_clicks_and_a_graph(tmp_path):
    solve(["lamp"], out=tmp_path, settings=Settings(seconds=None, steps=3000))
    assert report(tmp_path, tmp_path / "report.html").problems == []
    first = data_of(tmp_path / "report.html")["games"][0]["levels"][0]
    assert {cell // 64 for cell in first["mask"]} == {63}
    assert [14, 31] in first["clicks"]
    assert first["graph"]["spots"][first["actions"]][:3] == [2, 0, "cleared"]
    graph = nx.read_graphml(export(tmp_path, "graphml", tmp_path / "out").files[0])
    assert sum(on_route for *_, on_route in graph.edges(data="on_route")) == 2


def first_game(run, games_dir=None):
    assert report(run, run / "report.html", games_dir).problems == []
    return data_of(run / "report.html")["games"][0]


def test_every_route_in_a_public_game_is_drawn_to_its_clear(tmp_path, public_games):
    """With this seed a plan clears level 3, and leaves edges for 1 of its 23 actions."""
    games_dir = Path(os.environ["ARC_PUBLIC_GAMES"])
    settings = Settings(Access.ENGINE, seconds=None, steps=5000, seed=1)
    solve(["tr87"], out=tmp_path, games_dir=games_dir, settings=settings, jobs=1)
    levels = [level for level in first_game(tmp_path, games_dir)["levels"] if level["cleared"]]
    assert len(levels) >= 3
    for level in levels:
        route = [kind for _, row, kind, _ in level["graph"]["spots"] if not row]
        assert route == ["playing"] * level["actions"] + ["cleared"]


@pytest.mark.parametrize("kept", [0, 1, 7])
def test_a_stored_graph_that_lost_its_route_is_drawn_to_the_clear(tmp_path, kept):
    save_lost_route(tmp_path, kept)
    graph = first_game(tmp_path)["levels"][0]["graph"]
    assert [kind for _, row, kind, _ in graph["spots"] if not row] == ["playing"] * 8 + ["cleared"]
    assert (graph["states"], graph["added"]) == (kept + 1, 8 - kept)


@pytest.mark.parametrize("wrong", [(0, 1, 5), (0, 1, 3), (0, 1, 2, 1)])
def test_a_route_that_an_edge_leads_to_the_wrong_end_is_completed(wrong):
    route = keys("RRD")
    graph = replace(comb(route), route=wrong).completed(route, cleared=True)
    assert [graph.kinds[node] for node in graph.route] == ["playing"] * 3 + ["cleared"]
    assert set(zip(graph.route, route, graph.route[1:], strict=False)) <= set(graph.edges)
    assert graph.completed(route, cleared=True) == graph


def test_a_levels_states_are_its_own_count_and_never_the_size_of_its_excerpt(tmp_path):
    solution = load_solution(save_par(tmp_path, "maze-v1", levels=1))
    [route] = solution.routes
    save_solution(tmp_path, solution, [Clear(route, Cost(states=5), graph=comb(route))])
    level = first_game(tmp_path)["levels"][0]
    assert (level["states"], level["graph"]["states"]) == (5, 8)


@pytest.mark.parametrize("solves", [1, 2])
def test_an_uncleared_levels_states_and_depth_are_those_of_compare(
    tmp_path, write_game, games_dir, solves
):
    write_game("toy-v1", drawing.WIDE)
    run, settings = tmp_path / "run", Settings(seconds=None, steps=700)
    for _ in range(solves):
        solve(["toy"], out=run, games_dir=games_dir, settings=settings, jobs=1)
    game, [compared] = first_game(run, games_dir), compare(run).games
    level = game["levels"][0]
    states, depth = re.search(r"(\d+) states seen, to depth (\d+)", compared.detail).groups()
    assert level["graph"]["states"] <= level["states"] == int(states)
    assert level["depth"] <= min(int(depth), level["reel"]["actions"])
    assert level["states"] <= game["cost"]["states"]


def test_parts_of_one_condition_share_an_entry_and_the_rest_are_counted():
    parts = [f"a == b (g.py, line 9, item {item})" for item in (4, 1, 10)]
    assert list_names([*parts, "c (g.py, line 12, item 2)", "plain"])["shown"] == [
        "a == b (g.py, line 9, items 1, 4, 10)",
        "c (g.py, line 12, item 2)",
        "plain",
    ]
    long = list_names([*map(str, range(NAME_LIMIT + 1)), *parts])
    assert (long["count"], len(long["shown"]), long["more"]) == (NAME_LIMIT + 4, NAME_LIMIT, 4)


def test_a_plays_waste_is_summed_over_its_levels(tmp_path):
    save_first_contact(tmp_path, idle=4)
    game = first_game(tmp_path)
    accounts = [level["account"] for level in game["levels"][:2]]
    assert accounts[0]["by_cause"]["failed attempt"] == 2
    assert sum(account["actions"] for account in accounts) == game["spent"] == 9


def test_a_best_state_that_does_not_replay_is_named_and_costs_no_level(tmp_path):
    save_stuck_maze(tmp_path, route=(Action(6, 1, 1),))
    [problem] = report(tmp_path, tmp_path / "report.html").problems
    [game] = data_of(tmp_path / "report.html")["games"]
    assert "the way to the best state does not replay" in problem
    assert (game["cleared"], game["levels"][3]["reel"]["actions"]) == (3, 0)


def test_the_plot_uses_the_stored_moments_and_a_counted_plays_actions(tmp_path):
    lamp = load_solution(save_par(tmp_path, "lamp-v1", levels=2))
    moments = [Moment(steps=steps, seconds=1) for steps in (40, 700)]
    levels = [level.but(cleared_at=at) for level, at in zip(lamp.levels, moments, strict=True)]
    save_solution(tmp_path, lamp.but(levels=levels))
    save_first_contact(tmp_path, idle=4)
    report(tmp_path, tmp_path / "report.html")
    floe, lamp = data_of(tmp_path / "report.html")["games"]
    assert (lamp["cleared_at"], lamp["estimated"]) == ([40, 700], False)
    assert (floe["cleared_at"], floe["spent"]) == ([5], 9)


def test_the_shortest_route_known_may_be_the_play_without_its_waste(tmp_path):
    save_first_contact(tmp_path)
    report(tmp_path, tmp_path / "report.html")
    first = data_of(tmp_path / "report.html")["games"][0]["levels"][0]
    assert (first["account"]["lost"], first["account"]["shortest"]) == (2, 3)


def test_runs_of_one_name_are_told_apart_and_one_given_twice_counts_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for run in ("a b/frames", "c/frames"):
        save_par(Path(run), "lamp-v1", levels=1)
    report(["a b/frames", "c/frames", "c/../c/frames"], "report.html")
    data = data_of(Path("report.html"))
    assert [total["run"] for total in data["totals"]] == ["a b/frames", "c/frames"]
    assert [game["address"] for game in data["games"]] == ["lamp-v1", "lamp-v1~1"]
    assert "--out 'a b/frames' --level 2" in data["games"][0]["command"]


def test_it_never_overwrites_a_solution(tmp_path):
    path = save_par(tmp_path, "lamp-v1")
    for out in (path, tmp_path):
        with pytest.raises(PlannerError, match="name a file such as"):
            report(tmp_path, out)


def test_the_largest_reel_loses_its_animations_then_its_first_actions():
    take = noise(actions=30, frames_each=3)
    small, large = Reel.of(noise(2, 2)), Reel.of(take)
    ends = [take.start, *(shot.frames[-1] for shot in take.shots)]
    fit([small, large], 100_000)
    assert np.array_equal(frames_of(large), ends)
    fit([small, large], 50_000)
    assert len(small.packed) + len(large.packed) <= 50_000
    assert large.skipped == 30 - large.actions > 0
    assert np.array_equal(frames_of(large), ends[large.skipped :])
    assert len(frames_of(small)) == 5
    fit([small, large], 0)
    assert np.array_equal(frames_of(large), ends[-1:])


def test_a_reel_that_is_cut_keeps_its_worst_step():
    take = noise(actions=30, frames_each=1)
    reel = replace(Reel.of(take), must_show=12)
    fit([reel], 25_000)
    assert reel.skipped <= 12 < reel.skipped + reel.actions < reel.total
    assert np.array_equal(frames_of(reel)[12 - reel.skipped], take.shots[11].frames[-1])


def test_each_search_that_a_run_may_name_is_explained():
    names = {row.name for row in (*table.SEARCHES, *frugal.SEARCHES)} | MODELS.keys() - PLAY_ONLY
    assert names <= MEANINGS.keys(), "add a sentence to planner/results/report/searches.py"


def test_183_levels_with_the_largest_graphs_fit_beside_the_frames_in_10_mb():
    route = (Action(1),) * 60
    clicks = tuple(Action(6, x, y) for x in range(64) for y in range(64))
    graph = random_graph(EXCERPT_LIMIT, len(route) + 1, seed=0, degree=20)
    names = tuple(f"the place of object {n}" for n in range(1000))
    parts = tuple(f"{'x' * 160} (game.py, line {n}, item 1)" for n in range(1000))
    clear = Clear(route, Cost(), tuple(range(3840, 4096)), clicks, graph, names, parts)
    solution = Solution(game_id="one", levels=[Level(actions=route)])
    entry = ReportedGame(Path(), solution, [clear], None, [lay_out(graph)])
    per_level = len(json.dumps(describe_game(entry), separators=(",", ":")))
    assert 183 * per_level + REELS_LIMIT * 4 / 3 < 9_900_000


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 2000), st.integers(1, 80), st.integers(0, 99))
def test_no_two_states_share_a_spot_and_each_hangs_on_its_parent(nodes, length, seed):
    spots, shortcuts, *_ = lay_out(random_graph(nodes, length, seed))
    assert [spot[:2] for spot in spots[:length]] == [(column, 0) for column in range(length)]
    assert len({spot[:2] for spot in spots}) == len(spots) <= length + BRANCH_LIMIT
    assert all(spots[spot.parent].column == spot.column - 1 for spot in spots[1:])
    assert all(a < b < len(spots) for a, b in shortcuts)


def test_the_command_writes_what_it_can_and_names_the_rest(tmp_path, cli):
    save_par(tmp_path / "run", "lamp-v1")
    save_par(tmp_path / "run", "hush-v1").write_text("{")
    done = cli("report", "run", "--out", "new/report.html", code=1)
    assert "is not valid JSON" in done.stderr
    assert [game["game_id"] for game in data_of(tmp_path / "new/report.html")["games"]] == [
        "lamp-v1"
    ]
