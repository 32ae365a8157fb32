"""Distances, best actions and fatal actions, against brute force on the unmodified games."""

import copy
import json
import random
from itertools import chain

import numpy as np
import pytest
from pars import PAR_ROUTES, keys

import planner
from planner.actions import CLICK, UNDO, Action
from planner.analysis.adviser import Adviser
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.worlds.catalog.lookup import find_game

SHOVE = keys("URDR")


class BruteForce:
    """Over the sprites, which are all the state that these games have."""

    def __init__(self, game, routes):
        self.entry, self.known = EnteredLevel(game, 0, tuple(routes)), {}
        offered = FreshPlay(self.entry).game._available_actions
        self.moves = [Action(number) for number in offered if number not in (CLICK, UNDO.id)]
        cells = (14, 31, 48)
        self.moves += [Action(CLICK, x, y) for x in cells for y in cells if CLICK in offered]

    def after(self, play, *actions):
        play = copy.deepcopy(play)
        for action in actions:
            play.step(action)
        return play

    def distance(self, play):
        layer, seen, depth = [play], set(), 0
        while layer and not any(each.game._score > self.entry.index for each in layer):
            fresh = {self.key(each): each for each in layer if not each.lost}
            layer = [
                self.after(e, move)
                for k, e in fresh.items()
                if k not in seen
                for move in self.moves
            ]
            seen, depth = seen | fresh.keys(), depth + 1
        return depth if layer else None

    def key(self, play):
        sprites = play.game.current_level.get_sprites()
        return tuple((s.x, s.y, s.is_visible, s.pixels.tobytes()) for s in sprites)


@pytest.mark.parametrize("name", ["floe-v1", "lamp-v1", "maze-v1", "push-v1"])
def test_exact_advice_agrees_with_brute_force(name):
    game, chance = find_game(name), random.Random(0)
    brute, start = BruteForce(game, []), FreshPlay(EnteredLevel(game, 0))
    walks = [tuple(chance.choices(brute.moves, k=length)) for length in (0, 2, 5)]
    walks = [
        walk
        for walk in walks
        if not (end := brute.after(start, *walk)).game._score and not end.lost
    ]
    for walk, advice in zip(walks, Adviser(game, 0).advise([], walks, [], 400_000), strict=True):
        here = brute.after(start, *walk)
        assert advice.is_proved and advice.distance == brute.distance(here)
        for action in advice.best:
            assert brute.distance(brute.after(here, action)) == advice.distance - 1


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
    brute, start = BruteForce(find_game("push"), []), FreshPlay(EnteredLevel(find_game("push"), 0))
    fatal = next(n for n in range(9) if not brute.distance(brute.after(start, *SHOVE[:n])))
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
