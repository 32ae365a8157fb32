"""The Gymnasium environments, against the toolkit."""

import pickle
import random
from itertools import chain

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pars import PAR_ROUTES

from planner import PlannerError
from planner.actions import RESET, Status
from planner.learning.environment import GameEnv, GameVectorEnv, action_number
from planner.worlds.catalog.lookup import find_game
from planner.worlds.simulator.selfcheck import random_action
from planner.worlds.toolkit import LocalSession


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["maze", "lamp"])
def test_it_passes_the_checker(name):
    check_env(gymnasium.make("ArcGame-v0", game=name).unwrapped)


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_it_goes_from_level_to_level_with_the_toolkits_frames(name):
    env, session, total = GameEnv(name), LocalSession(find_game(name)), 0
    assert (env.reset()[0] == session.last.grid).all()
    for action in chain(*PAR_ROUTES[name]):
        assert env.action_masks()[action_number(action)]
        frame, reward, ended, _, _ = env.step(action_number(action))
        total += reward
        assert (frame == session.step(action).grid).all()
    assert (total, ended) == (len(PAR_ROUTES[name]), True)


@pytest.mark.parametrize(
    "on_step", ["", "if me.x == 2: import time; time.time()", "1 / (me.x + move + 1)"]
)
def test_random_play_matches_the_toolkit_whatever_runs_it(write_game, on_step):
    game, chance = write_game(on_step=on_step), random.Random(1)
    env, session = GameEnv(game), LocalSession(game)
    while session.last.status is not Status.WON:
        action = RESET if chance.random() < 0.03 else random_action(session.last, chance)
        frame, *_, info = env.step(action_number(action))
        assert (frame == session.step(action).grid).all() and info["levels"] == session.last.levels


def test_it_is_saved_restored_and_pickled():
    env, (first, second, *_) = GameEnv("maze"), PAR_ROUTES["maze-v1"]
    for action in first:
        env.step(action_number(action))
    saved, twin = env.save(), pickle.loads(pickle.dumps(env))
    frames = [env.step(action_number(action))[0] for action in second]
    for other, mark in (env, saved), (twin, pickle.loads(pickle.dumps(saved))):
        other.restore(mark)
        assert np.array_equal([other.step(action_number(a))[0] for a in second], frames)


def test_the_vector_environment_matches_workers_of_the_single_one():
    ours, chance = GameVectorEnv("push", 2), np.random.default_rng(0)
    workers = gymnasium.make_vec("ArcGame-v0", 2, "async", game="push")
    assert np.array_equal(ours.reset()[0], workers.reset()[0])
    endings = 0
    for actions in chance.integers(1, 5, (300, 2)):
        *found, info = ours.step(actions)
        *expected, their_info = workers.step(actions)
        assert all(map(np.array_equal, found, expected))
        assert np.array_equal(info["action_mask"], their_info["action_mask"])
        endings += found[2].sum()
    workers.close()
    assert endings


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_plays_that_share_a_machine_each_match_the_toolkit(name):
    env, chance = GameVectorEnv(name, 3), random.Random(name)
    sessions = [LocalSession(find_game(name)) for _ in range(3)]
    for _ in range(300):
        actions = [
            RESET if chance.random() < 0.03 else random_action(each.last, chance)
            for each in sessions
        ]
        if chance.random() < 0.1:
            saved = env.save()
            env.step([1, 2, 3])
            env.restore(saved)
        frames = env.step([*map(action_number, actions)])[0]
        for index, action in enumerate(actions):
            if sessions[index].last.status in (Status.DEAD, Status.WON):
                sessions[index] = LocalSession(find_game(name))
            else:
                sessions[index].step(action)
        assert np.array_equal(frames, [each.last.grid for each in sessions])


def test_an_action_that_never_ends_is_left_out(write_game):
    env = GameVectorEnv(write_game(on_step="while me.x == 1 and move < 0: pass"), 2)
    before = env.step([4, 4])[0]
    with pytest.warns(UserWarning, match="left out"):
        after, rewards, *_ = env.step([3, 4])
    assert np.array_equal(before[0], after[0]) and list(rewards) == [0, 1]


@pytest.mark.parametrize("action", [-1, 4104, 1.5, "up"])
def test_a_bad_action_gets_one_line(action):
    with pytest.raises(PlannerError, match="from 0 to 4103"):
        GameEnv("maze").step(action)
