"""Distances, best actions and fatal actions, against brute force on the unmodified games."""

import json
from itertools import chain

import numpy as np
import pytest
from brute_force import BruteForce, judge_advice
from pars import PAR_ROUTES, keys

import planner
from planner.actions import Action
from planner.engine.analysis.adviser import Adviser

SHOVE = keys("URDR")


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_exact_advice_agrees_with_brute_force(name):
    judged = set(judge_advice(name, 0, count=2, longest=5, steps=400_000))
    assert ("exact", True) in judged <= {("exact", True), ("dead end", True)}


@pytest.fixture
def shoved(tmp_path, cli):
    """A play of push that wedges its crate, starts again and clears the level."""
    actions = [action.id for action in chain(SHOVE, [Action(0)], PAR_ROUTES["push-v1"][0])]
    route = [{"id": number, "reasoning": f"<b>thought {n}</b>"} for n, number in enumerate(actions)]
    (tmp_path / "play.json").write_text(json.dumps(route))
    cli("import", "play.json", "--game", "push", "--agent", "mine", "--out", "run")
    return tmp_path / "run"


def test_a_play_gets_its_fatal_action_and_its_losses(shoved):
    [level] = planner.analyse(shoved).levels
    brute = BruteForce("push-v1")
    fatal = next(n for n in range(9) if not brute.distance(brute.after(brute.start, *SHOVE[:n])))
    assert (level.fatal_action, level.is_fatal_proved) == (fatal, True)
    assert sum(position.lost for position in level.positions) == len(SHOVE) + 1


def test_one_position_can_be_asked_for(shoved, cli):
    done = cli("analyse", shoved, "--level", 1, "--step", 0, "--format", "json")
    [position] = json.loads(done.stdout)["levels"][0]["positions"]
    assert (position["distance"], position["certainty"]) == (6, "exact")
    assert "no position" in cli("analyse", shoved, "--level", 1, "--step", 99, code=1).stderr


def test_a_game_that_allows_no_proof_gets_upper_bounds(write_game):
    game, left = write_game(on_step="import time; time.time()"), Action(3)
    advice = Adviser(game, 0).advise([], [(), (Action(4), left)], [], 4000)
    assert [(each.certainty, each.distance) for each in advice] == [("upper bound", 2)] * 2


def test_waste_lists_its_steps(shoved, cli):
    rows = cli("waste", shoved, "--list", "--format", "csv").stdout.splitlines()
    assert [row.split(",")[3] for row in rows] == ["step", *map(str, range(1, len(SHOVE) + 2))]
    assert not planner.waste(shoved, against=str(shoved)).problems


def test_a_training_set_has_several_routes_and_labelled_states(shoved, tmp_path, cli):
    cli("dataset", shoved, "--out", "data", "--states", 40, "--routes", 3)
    data = np.load(tmp_path / "data/push-v1.dataset.npz")
    routes = np.split(data["route_actions"], data["route_offsets"][1:-1])
    assert len({route.tobytes() for route in routes}) == 3
    for route in routes:
        game = planner.Simulator("push")
        assert [game.step(action).levels for action in route][-1] == 1
    assert {*data["certainty"]} == {"exact", "dead end"} and not data["on_route"].all()
    assert data["distance"][data["on_route"]].tolist() == [6, 5, 4, 3, 2, 1]
    assert ((data["distance"] < 0) == (np.diff(data["best_offsets"]) == 0)).all()
