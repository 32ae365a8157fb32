"""What becomes of a stored solution when `solve` or `merge` writes over it."""

import pytest
from loopback import real_server
from par_runs import save_run
from pars import keys

import planner
from planner import Access, Settings, Stop
from planner.findings import Clear, Cost, Outcome, Unsolved
from planner.results.solution import Budget, Level, Moment, load_unsolved, save_unsolved
from planner.runs.batch import Watcher
from planner.runs.remote import solve_remote
from planner.worlds.remote.client import Server

MIRRORED = "move = -move"
DETOUR_PAYS = """
if self.level_index == 0 and move < 0:
    self.warmed_up = True
if self.level_index == 1 and move and not hasattr(self, "warmed_up"):
    self.warmed_up, move = True, 0
"""
"""Level 2 takes an action more, unless level 1 had a step to the left."""


@pytest.fixture
def save(write_game, tmp_path):
    def save(run, *routes, on_step="", **fields):
        return save_run(tmp_path / run, write_game(on_step=on_step), [*map(keys, routes)], **fields)

    return save


@pytest.fixture
def merge(games_dir, tmp_path):
    def merge(*runs):
        return planner.merge(
            [tmp_path / r for r in runs], out=tmp_path / "out", games_dir=games_dir
        )

    return merge


@pytest.fixture
def solve_on_server(games_dir, tmp_path):
    def solve(steps=100):
        settings = Settings(seconds=None, steps=steps)
        with real_server(games_dir) as (url, _):
            return solve_remote((), Server(url), tmp_path / "out", settings, Watcher())

    return solve


@pytest.fixture(params=["solve", "merge"])
def write(request, save, merge, games_dir, tmp_path):
    """Write a won game over what `out` holds."""
    save("new", "RR", "RRR", "RRRR")
    if request.param == "merge":
        return lambda: merge("new")
    options = {"games_dir": games_dir, "settings": Settings(seconds=None, steps=50)}
    return lambda: planner.solve(out=tmp_path / "out", start_from=tmp_path / "new", **options)


def alter(path, **changes):
    altered = planner.load_solution(path).but(**changes)
    path.write_text(altered.model_dump_json())
    return path.read_text()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"unfinished": keys("L")}, "unfinished actions"),
        ({"levels": [Level(actions=keys("LL"))]}, "level 1 did not replay"),
    ],
)
def test_what_cannot_be_taken_over_is_copied_once(write, save, changes, cause):
    path = save("out", "RR")
    before = alter(path, **changes)
    [written] = write().solutions
    assert len(written.levels) == 3
    assert cause in written.notes[0] and "rejected-1.json" in written.notes[0]
    write()
    assert [copy.read_text() for copy in path.parent.glob("rejected*")] == [before]


@pytest.mark.parametrize("changes", [{"seed": 1}, {"game_id": "other-v1"}])
def test_a_file_for_another_game_or_seed_is_left(write, save, changes):
    path = save("out", "RR")
    before = alter(path, **changes)
    [problem] = write().problems
    assert problem.endswith("choose another --out") and path.read_text() == before


def test_provenance_outlives_the_route(write, save):
    save("out", "LRR", provenance=["a prefix"])
    [written] = write().solutions
    assert (len(written.routes[0]), written.provenance) == (2, ("a prefix",))


def test_a_merge_into_itself_copies_unfinished_actions(save, merge):
    path = save("out", "RR", unfinished=keys("L"))
    assert merge("out").problems == []
    assert planner.load_solution(path.with_name("rejected-1.json")).unfinished == keys("L")


def test_a_merge_copies_a_solution_for_other_source(save, merge):
    path = save("out", "LL", on_step=MIRRORED)
    before = path.read_text()
    save("new", "RR")
    run = merge("new")
    assert (run.problems, run.solutions[0].routes) == ([], [keys("RR")])
    assert path.with_name("rejected-1.json").read_text() == before


def test_a_merge_never_leaves_fewer_levels(save, merge):
    path = save("out", "LL", "LLL", on_step=MIRRORED)
    before = path.read_text()
    save("new", "RR")
    [problem] = merge("new").problems
    assert "version mismatch" in problem and path.read_text() == before


def test_a_run_for_other_source_is_a_problem_if_it_loses_a_level(save, merge, write_game, tmp_path):
    save("old", "LL", on_step=MIRRORED)
    save("good", "RR", on_step="# Only this comment has gone since.")
    write_game()
    [problem] = merge("old").problems
    assert "level 1 does not replay; version mismatch" in problem
    assert not (tmp_path / "out/walk-v1").exists()
    run = merge("old", "good")
    assert (run.problems, run.solutions[0].routes) == ([problem], [keys("RR")])


def test_a_merge_of_which_nothing_replays_is_a_problem(save, merge):
    alter(save("wrong", "RR"), levels=[Level(actions=keys("LL"))])
    run = merge("wrong")
    assert run.problems[0].endswith("does not replay") and not run.solutions


def test_a_merge_keeps_the_folders_own_search_of_the_open_level(save, merge, tmp_path):
    about = {"stop": Stop.OUT_OF_STEPS, "detail": "level 2: far", "budget": Budget(steps=9)}
    for run, best, fields in (("out", "RR", about), ("new", "L", {})):
        solution = planner.load_solution(save(run, "RR", **fields))
        save_unsolved(tmp_path / run, solution, Unsolved(Clear(keys(best))))
    [merged] = merge("new").solutions
    assert {name: getattr(merged, name) for name in about} == about
    assert load_unsolved(tmp_path / "out/walk-v1/solution.json", merged).best.route == keys("RR")


def test_a_merge_never_lowers_the_score(save, merge):
    stored = planner.load_solution(save("out", "LLRR", "RRR", on_step=DETOUR_PAYS))
    save("new", "RR", "RRRR", on_step=DETOUR_PAYS)
    [merged] = merge("new").solutions
    assert (merged.routes, merged.scorecard) == (stored.routes, stored.scorecard)
    assert "would lower the score" in merged.notes[0]


def test_a_solve_on_a_server_keeps_what_the_file_held(save, solve_on_server):
    path = save("out", "LRR", access=Access.API, provenance=["a prefix"], cost=Cost(steps=5000))
    level = Level(actions=keys("LRR"), cleared_at=Moment(steps=7, seconds=1))
    before = alter(path, levels=[level], unfinished=keys("L"))
    [written] = solve_on_server(1500).solutions
    assert written.routes[0] == keys("RR") and written.cost.steps > 5000
    assert (written.provenance, written.levels[0].cleared_at) == (("a prefix",), level.cleared_at)
    assert "rejected-1.json" in written.notes[0]
    assert path.with_name("rejected-1.json").read_text() == before


@pytest.mark.parametrize(
    "changes", [{"seed": 1}, {"game_id": "other-v1"}, {"levels": [Level(actions=keys("LL"))]}]
)
def test_a_solve_on_a_server_leaves_a_file_that_is_not_for_it(save, solve_on_server, changes):
    path = save("out", "RR", access=Access.API)
    before = alter(path, **changes)
    [problem] = solve_on_server().problems
    assert problem.endswith("choose another --out") and path.read_text() == before


@pytest.mark.parametrize("second", ["RRR", "RRRR"], ids=["loses a level", "scores less"])
def test_a_solve_on_a_server_never_ends_worse(save, solve_on_server, monkeypatch, second):
    def shorten(world, settings, known, listener):
        listener.cleared([Clear(keys("RR")), Clear(keys(second))])
        return Outcome(Stop.OUT_OF_STEPS)

    monkeypatch.setattr("planner.runs.remote.search", shorten)
    path = save("out", "LLRR", "RRR", on_step=DETOUR_PAYS, access=Access.API)
    stored = planner.load_solution(path)
    solve_on_server()
    written = planner.load_solution(path)
    assert (written.routes, written.scorecard.score) == (stored.routes, stored.scorecard.score)
