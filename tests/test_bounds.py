"""`solve` says which paths are proven shortest, and enters levels behind a wall."""

import csv
import json

import pytest
from pars import PAR_ROUTES

from planner import Access, Action, PlannerError, Settings, Simulator, export, merge, solve
from planner.engine.insight.world import EngineWorld
from planner.results.solution import BY_HAND, Level, Solution, save_solution

LEFT, RIGHT = Action(3), Action(4)
WALL = "if self.level_index == 1 and me.x == 1 and not OPEN: move = min(move, 0)"
HIDDEN_SHORTCUT = (
    "if self.action.data.get('x') == 61 and self.action.data.get('y') == 2: move = goal.x - me.x"
)


def run(out, games_dir=None, game="walk", access=Access.ENGINE, steps=60_000, **more):
    found = solve(
        [game], out=out, games_dir=games_dir, settings=Settings(access, None, steps, **more)
    )
    assert not found.problems
    return found.solutions[0]


def walled(write_game, is_open):
    source = write_game(on_step=WALL).read().decode()
    return write_game(source=f"OPEN = {is_open}\n{source}")


def test_engine_access_proves_the_par_routes_shortest(tmp_path, cli):
    levels = run(tmp_path / "run", game="maze", steps=400_000).levels
    assert [level.lower_bound for level in levels] == [*map(len, PAR_ROUTES["maze-v1"])]
    assert "4 routes proven shortest" in cli("compare", "run").stdout
    [file] = export(tmp_path / "run", "csv", tmp_path).files
    assert {row["proven_shortest"] for row in csv.DictReader(file.open())} == {"1"}


def test_a_proof_whose_last_layer_is_empty_needs_no_more_search(write_game):
    proof = EngineWorld(write_game()).prover.prove([(RIGHT,) * 2, (RIGHT,) * 3], (RIGHT,) * 4)
    while not proof.is_searched(4):
        proof.search()
    assert proof.work_needed(4) == 0


def test_frames_access_says_nothing(write_game, games_dir, tmp_path):
    write_game()
    levels = run(tmp_path, games_dir, access=Access.FRAMES).levels
    assert [level.lower_bound for level in levels] == [None] * 3


def test_a_proof_finds_the_click_that_the_search_does_not_try(write_game, games_dir, tmp_path):
    write_game(
        source=write_game(on_step=HIDDEN_SHORTCUT).read().decode().replace("[3, 4]", "[4, 6]")
    )
    levels = run(tmp_path, games_dir, steps=200_000).levels
    assert [(level.actions, level.lower_bound) for level in levels] == [
        ((Action(6, 61, 2),), 1)
    ] * 3


def test_a_bound_goes_when_the_game_or_an_earlier_route_changes(write_game, games_dir, tmp_path):
    game = write_game()
    routes = (LEFT, RIGHT, RIGHT), (RIGHT,) * 3
    proved = [
        Level(actions=route, lower_bound=bound) for route, bound in zip(routes, (2, 3), strict=True)
    ]
    save_solution(tmp_path / "a", Solution.blank(game, access="engine", levels=proved))
    save_solution(
        tmp_path / "b", Solution.blank(game, access="engine", levels=[Level(actions=(RIGHT,) * 2)])
    )
    [merged] = merge(
        [tmp_path / "a", tmp_path / "b"], out=tmp_path / "c", games_dir=games_dir
    ).solutions
    assert [level.lower_bound for level in merged.levels] == [2, None]
    write_game(on_step="pass")
    resumed = run(tmp_path / "a", games_dir, without=frozenset({"proofs"}))
    assert [level.lower_bound for level in resumed.levels] == [None] * 3


def test_a_path_behind_a_wall_counts_only_once_the_wall_has_fallen(
    write_game, games_dir, tmp_path, cli
):
    walled(write_game, False)
    stuck = run(tmp_path / "run", games_dir, past_walls=True)
    assert (len(stuck.levels), stuck.scorecard.actions) == (1, 2)
    assert [(each.level, each.actions) for each in stuck.direct_levels] == [(3, (RIGHT,) * 4)]
    assert "entered directly, so not counted: level 3 in 4" in cli("compare", "run").stdout
    cli("export", "run", "--format", "json", "--out", ".")
    paths = json.loads((tmp_path / "paths.json").read_text())["paths"]
    assert [(path["level"], path["entered"]) for path in paths] == [(1, "by play"), (3, "directly")]
    walled(write_game, True)
    won = run(tmp_path / "run", games_dir)
    assert (len(won.levels), won.direct_levels) == (3, ())


def test_one_level_is_entered_directly(write_game, games_dir, tmp_path, cli):
    game = write_game()
    cli(
        "solve",
        "walk",
        "--games-dir",
        games_dir,
        "--level",
        3,
        "--direct",
        "--steps",
        5000,
        "--out",
        "run",
    )
    assert "level 3 in 4" in cli("compare", "run").stdout
    assert (
        "level 3, entered directly" in cli("inspect", game.source, "--level", 3, "--direct").stdout
    )
    simulator = Simulator(game, level=3)
    assert [simulator.step(4).levels for _ in range(4)] == [2, 2, 2, 3] and simulator.cleared
    with pytest.raises(PlannerError, match="the last is 3"):
        Simulator(game, level=4)


def test_routes_written_by_hand_say_so(write_game, games_dir, tmp_path):
    write_game()
    (hand := tmp_path / "solution.json").write_text(
        json.dumps({"game_id": "walk-v1", "levels": [{"actions": [{"id": 4}] * 2}]})
    )
    assert merge(str(hand), out=tmp_path / "run", games_dir=games_dir).solutions[0].provenance == (
        BY_HAND,
    )
