"""Building on stored routes: merge, shorten, and solve with --from, --level and --prefix."""

import json

import pytest
from par_runs import save_run
from pars import keys

import planner
from planner import Access, Action, PlannerError, Settings
from planner.results.solution import Kind, load_clears
from planner.runs.hints import parse_prefix

QUICK = {"seconds": None, "steps": 1500}
CARRIES = """
if self.level_index == 0 and move < 0:
    self.warmed_up = True
if self.level_index == 1 and not hasattr(self, "warmed_up"):
    move = 0
"""
"""Level 2 can be cleared only after a step to the left in level 1."""


@pytest.fixture
def save(write_game, tmp_path):
    def save(run, *routes, on_step="", **fields):
        save_run(tmp_path / run, write_game(on_step=on_step), [*map(keys, routes)], **fields)
        return tmp_path / run

    return save


@pytest.fixture
def merged(games_dir, tmp_path):
    def merged(*runs):
        run = planner.merge(runs, out=tmp_path / "best", games_dir=games_dir)
        assert run.problems == []
        assert planner.replay(tmp_path / "best", games_dir)[0].fault is None
        return run.solutions[0]

    return merged


@pytest.fixture
def solve(games_dir, tmp_path):
    def solve(start_from=None, **settings):
        settings, out = Settings(**QUICK | settings), tmp_path / "out"
        return planner.solve(out=out, games_dir=games_dir, settings=settings, start_from=start_from)

    return solve


def lengths(solution):
    return list(map(len, solution.routes))


def test_merge_takes_each_levels_best_and_the_widest_access_used(save, merged, tmp_path):
    first = save("a", "RR", "LLRRR", access=Access.API)
    second = save("b", "LRR", "RRR", "RRRR", access=Access.FRAMES)
    unused = save("c", "RR", access=Access.ENGINE)
    best = merged(unused, first, second)
    assert (lengths(best), best.access, best.stop) == ([2, 3, 4], "frames", "won")
    assert all(c.graph.route for c in load_clears(tmp_path / "best/walk-v1/solution.json", best))
    assert merged(first).routes == best.routes


def test_merge_says_why_a_shorter_route_was_left_out(save, merged):
    best = merged(save("a", "RR", on_step=CARRIES), save("b", "LRR", "RRR", on_step=CARRIES))
    assert lengths(best) == [3, 3]
    [note] = best.notes
    assert note.startswith("level 1: the 2 actions in") and "do not replay together" in note


def test_merge_drops_a_plays_waste_and_remembers_an_import(save, merged):
    play = save("a", "RLRR", "R.LLRRR", kind=Kind.IMPORTED, access=Access.API)
    best = merged(play)
    assert (lengths(best), best.kind) == ([2, 3], "replayed")
    assert "imported" in best.provenance[0]


def test_merge_refuses_other_game_seeds_and_never_mixes_access(save, games_dir, tmp_path):
    runs = [save("a", "LRR"), save("b", "RR", seed=1), save("c", "RR", access=Access.ENGINE)]
    [problem] = planner.merge(runs[:2], out=tmp_path / "best", games_dir=games_dir).problems
    assert "different game seeds" in problem
    with pytest.raises(PlannerError, match="never mix"):
        planner.merge(runs[2:], out=runs[0], games_dir=games_dir)


def test_solve_starts_from_another_runs_levels(save, solve):
    source = save("a", "RR", "RRR", kind=Kind.IMPORTED, access=Access.API)
    [found] = solve(source).solutions
    assert (lengths(found), found.access) == ([2, 3, 4], "engine")
    assert [level.cleared_at is not None for level in found.levels] == [False, False, True]
    [resumed] = solve().solutions
    assert resumed.provenance == found.provenance != ()
    assert resumed.levels[2].cleared_at == found.levels[2].cleared_at


def test_solve_never_hides_a_wider_access(save, solve):
    [problem] = solve(save("a", "RR", access=Access.ENGINE), access=Access.FRAMES).problems
    assert problem.endswith("give --access engine")


def test_unfinished_actions_are_set_aside_with_a_note(save, solve):
    run = save("out", "RR", unfinished=keys("L"))
    [found] = solve().solutions
    assert "unfinished" in found.notes[0] and "rejected-1.json" in found.notes[0]
    assert json.loads((run / "walk-v1/rejected-1.json").read_text())["unfinished"] == [{"id": 3}]


def test_a_level_out_of_reach_is_refused_and_changes_nothing(save, solve):
    path = save("out", "RR") / "walk-v1/solution.json"
    before = path.read_text()
    assert "needs a route through level 2" in solve(level=3).problems[0]
    assert path.read_text() == before


@pytest.mark.parametrize("text", ["1 6(12,40) 4", "action1,ACTION6(12, 40),4", "[1,[6,12,40],4]"])
def test_a_prefix_is_read_as_people_type_it(text):
    assert parse_prefix(text) == (Action(1), Action(6, 12, 40), Action(4))


@pytest.mark.parametrize("text", ["up", "6 1", "-1", "1.5", "0", "8", "6 64 0"])
def test_a_senseless_prefix_is_refused(text, solve):
    with pytest.raises(PlannerError, match="--prefix"):
        solve(prefix=parse_prefix(text))


def test_waste_stands_beside_the_shortest_route_known(save, cli, games_dir, tmp_path):
    play = save("a", "LRLRR", kind=Kind.FIRST_CONTACT, access=Access.API, unfinished=keys("R."))
    arguments = ("--against", save("b", "RR", "RRR"), "--games-dir", games_dir, "--format", "csv")
    assert cli("waste", play, *arguments).stdout.splitlines() == [
        "game_id,play,level,cleared,actions,no_effect,loop,failed_attempt,shortest,"
        "detour,lost,to_go,is_floor,is_analysed",
        "walk-v1,1,1,1,5,1,2,0,2,0,3,0,0,0",
        "walk-v1,1,2,0,2,0,0,2,3,0,2,3,0,0",
    ]
