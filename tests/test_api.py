"""The public Python API, and the examples in the docs."""

import random
import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest
from pars import PAR_ROUTES, keys

import planner
from planner import Action, PlannerError, Simulator
from planner.worlds.catalog.lookup import find_game
from planner.worlds.toolkit import LocalSession

DOCS = Path(__file__).parents[1] / "docs"


def examples(page):
    return re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_examples_of_the_api_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(text for _, text in examples("api.md")), made := {"__name__": "example"})
    assert made["summary"].groups[0].overall.repeats == 2


def test_the_examples_on_agents_run(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    blocks, made, said = examples("agents.md"), {"__name__": "example"}, ""
    assert blocks[0][1] in (DOCS / "random_agent.py").read_text()
    Path("my.py").write_text(blocks[0][1])
    for language, text in blocks:
        if language == "python":
            exec(text, made)
        elif language == "sh":
            said += "".join(cli(*shlex.split(line)[1:]).stdout for line in text.splitlines())
    assert "Side by side" in said and made["run"].solutions[0].scorecard.actions
    assert len(made["frames"]) == len(made["masks"]) > 0 and Path("figure.svg").exists()


def test_the_study_runs(tmp_path, capsys):
    runpy.run_path(DOCS / "study.py")["main"](tmp_path)
    assert "best: 4 levels, score 100.0" in capsys.readouterr().out
    assert np.load(tmp_path / "data/floe-v1.npz")["level"].max() == 4


@pytest.mark.parametrize("access", ["api", "frames", "engine"])
def test_a_restored_simulator_goes_on_as_a_fresh_game_would(access):
    before, chance = PAR_ROUTES["floe-v1"][:1], random.Random(0)
    level = Simulator("floe", before, access=access)
    saved = [level.save()]
    for _ in range(25):
        level.restore(chance.choice(saved))
        if not level.over:
            level.step(chance.choice(level.actions()))
            saved.append(level.save())
        fresh = LocalSession(find_game("floe"))
        for action in (*before[0], *level.route):
            fresh.step(action)
        assert level.cleared or np.array_equal(level.observation.grid, fresh.last.grid)


def test_the_key_leaves_out_the_step_bar():
    level = Simulator("maze")
    start, keys_seen = level.observation.grid, [level.key()]
    for action in keys("RL"):
        level.step(action)
        keys_seen.append(level.key())
    assert keys_seen[0] == keys_seen[2] != keys_seen[1]
    assert not np.array_equal(start, level.observation.grid)


def test_misuse_of_the_simulator_gets_one_line():
    level = Simulator("floe")
    with pytest.raises(PlannerError, match="not among the actions"):
        level.step(Action(6, 1, 1))
    with pytest.raises(PlannerError, match="another simulator"):
        level.restore(Simulator("floe").save())
    level.step(*keys("D"))
    with pytest.raises(PlannerError, match="level is over"):
        level.step(*keys("D"))
    with pytest.raises(PlannerError, match="does not clear the level"):
        Simulator("floe", [keys("R")])
    with pytest.raises(PlannerError, match="no level follows"):
        Simulator("floe", PAR_ROUTES["floe-v1"])


def test_a_heuristic_that_raises_is_named(write_game, games_dir, tmp_path):
    write_game()
    settings = planner.Settings(steps=500, heuristic=lambda frame: 1 / 0)
    [solution] = planner.solve(out=tmp_path, games_dir=games_dir, settings=settings).solutions
    assert solution.stop == "failed" and "ZeroDivisionError" in solution.detail


def test_a_search_of_the_users_reaches_the_worker(tmp_path):
    def idle(graph):
        (tmp_path / "ran").touch()
        yield

    def broken(graph):
        yield 1 / 0

    def solve(search):
        out, settings = tmp_path / search.__name__, planner.Settings("frames", None, 3000)
        return planner.solve(["maze"], out=out, settings=settings, searches={"trick": search})

    assert solve(idle).solutions[0].provenance == ("searched with the user's own trick",)
    assert (tmp_path / "ran").exists() and "ZeroDivisionError" in solve(broken).solutions[0].detail
    with pytest.raises(PlannerError, match="function of a graph that yields"):
        solve(len)


def test_the_simulator_takes_ids_and_gives_frames_that_may_be_written_to():
    level = Simulator("maze", [[action.id for action in PAR_ROUTES["maze-v1"][0]]])
    start = level.observation.grid.copy()
    level.observation.grid[:] = 0
    level.step(np.int64(4))
    level.restart()
    assert np.array_equal(level.observation.grid, start)


@pytest.mark.parametrize("routes", [[[9]], [[(6, 70, 1)]], [["left"]], [[]], [4, 4], [[6]]])
def test_a_bad_route_gets_one_line(routes):
    with pytest.raises(PlannerError, match=r"^[^\n]+$"):
        Simulator("maze", routes)


def test_the_simulators_first_clicks_are_those_that_do_something():
    level = Simulator("lamp", level=2)
    start, key, changes = level.save(), level.key(), []
    for action in level.actions():
        level.restore(start)
        level.step(action)
        changes.append(level.key() != key)
    assert all(changes[:4]) and not changes[-1]
