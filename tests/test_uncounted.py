"""A level that ends by `win()` keeps its route, which counts in no figure."""

import csv
import json

import numpy as np
import pytest
from par_runs import save_run
from pars import keys

import planner
from planner.results.solution import UncountedLevel, save_solution

ENDS_BY_WIN = "if self.level_index == 2 and me.x + move == 3: self.win()"
ROUTES = [keys("RR"), keys("RRR")]


@pytest.fixture
def saved(write_game, tmp_path):
    game = write_game(on_step=ENDS_BY_WIN)

    def save(run, ending="RRR"):
        last = UncountedLevel(level=3, actions=keys(ending))
        return save_run(tmp_path / run, game, ROUTES, uncounted=last, stop="won")

    return save


def test_it_replays_and_is_shown_apart(saved, games_dir, cli, tmp_path):
    saved("run")
    [game] = planner.compare(tmp_path / "run").games
    assert (game.cleared, game.actions, game.levels[2].uncounted_actions) == (2, 5, 3)
    for command in ("compare", "replay"):
        shown = cli(command, "run", "--games-dir", games_dir).stdout
        assert "2 of 3 levels" in shown and "level 3: won in 3 actions but not counted" in shown


def test_one_that_does_not_win_is_a_fault(saved, games_dir, tmp_path):
    solution = planner.load_solution(saved("run"))
    save_solution(tmp_path, solution.but(uncounted=solution.uncounted.but(actions=keys("RR"))))
    [replayed] = planner.replay(tmp_path / "walk-v1", games_dir)
    assert replayed.fault.startswith("level 3, action 2")
    assert (len(replayed.solution.levels), replayed.solution.uncounted) == (2, None)


def test_exports_hold_it_and_mark_it(saved, games_dir, tmp_path):
    run = saved("run")
    [paths], [arrays], [recording] = (
        planner.export(run, format, tmp_path / "out", games_dir).files
        for format in ("csv", "npz", "recording")
    )
    rows = list(csv.DictReader(paths.read_text().splitlines()))
    assert [(row["length"], row["counted"]) for row in rows] == [("2", "1"), ("3", "1"), ("3", "0")]
    assert np.load(arrays)["counted"].tolist() == [True] * 5 + [False] * 3
    assert json.loads(recording.read_text().splitlines()[-1])["data"]["state"] == "WIN"


def test_a_merge_takes_the_shortest_from_searches_and_plays(saved, games_dir, tmp_path):
    saved("long", "LLRRR")
    (file := tmp_path / "play.json").write_text(json.dumps([4] * 5 + [4, 0, 3, 4, 4, 4]))
    planner.import_recordings(file, out=tmp_path / "play", game="walk", games_dir=games_dir)
    runs = [tmp_path / "long", tmp_path / "play"]
    [best] = planner.merge(runs, out=tmp_path / "best", games_dir=games_dir).solutions
    assert (best.routes, best.uncounted.actions, best.stop) == (ROUTES, keys("LRRR"), "won")
    assert "imported plays" in best.provenance[0]


def test_a_search_keeps_the_route_through_every_resume(write_game, games_dir, tmp_path):
    write_game(on_step=ENDS_BY_WIN)
    for steps in (5000, 1, 5000):
        settings = planner.Settings(seconds=None, steps=steps)
        run = planner.solve(out=tmp_path / "run", games_dir=games_dir, settings=settings, jobs=1)
        [found] = run.solutions
        assert (found.routes, found.uncounted.actions, found.stop) == (ROUTES, keys("RRR"), "won")


def test_a_level_that_is_entered_directly_may_end_so(write_game, games_dir, tmp_path):
    write_game(on_step=ENDS_BY_WIN)
    settings = planner.Settings(seconds=None, steps=5000, level=3, direct=True)
    for _ in range(2):
        run = planner.solve(out=tmp_path / "run", games_dir=games_dir, settings=settings, jobs=1)
        assert [level.actions for level in run.solutions[0].direct_levels] == [keys("RRR")]
