"""The Gymnasium environments, against the toolkit."""

import pickle
import random
from itertools import chain

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pars import PAR_ROUTES
from test_competition_rules import LOSES_OR_RESTARTS
from test_validation import DOOR, OPERATIONS, planted  # noqa: F401

from planner import PlannerError, Simulator
from planner.actions import RESET, Status
from planner.learning.environment import GameEnv, GameVectorEnv, action_number
from planner.worlds.catalog.lookup import find_game
from planner.worlds.competition import CompetitionSession
from planner.worlds.simulator.selfcheck import random_action


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["maze", "lamp"])
def test_it_passes_the_checker(name):
    check_env(gymnasium.make("ArcGame-v0", game=name).unwrapped)


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_it_goes_from_level_to_level_with_the_toolkits_frames(name):
    env, session, total = GameEnv(name), CompetitionSession(find_game(name)), 0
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
    game, chance = write_game(on_step=LOSES_OR_RESTARTS + on_step), random.Random(1)
    env, session = GameEnv(game), CompetitionSession(game)
    while session.last.status is not Status.WON:
        action = RESET if chance.random() < 0.2 else random_action(session.last, chance)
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


@pytest.mark.parametrize("options", [{}, {"retry": True, "max_episode_steps": 70}])
def test_the_vector_environment_matches_workers_of_the_single_one(options):
    ours = gymnasium.make_vec("ArcGame-v0", 2, game="push", **options)
    workers = gymnasium.make_vec("ArcGame-v0", 2, "async", game="push", **options)
    chance = np.random.default_rng(0)
    assert np.array_equal(ours.reset()[0], workers.reset()[0])
    endings = 0
    for actions in chance.integers(1, 5, (300, 2)):
        *found, info = ours.step(actions)
        *expected, their_info = workers.step(actions)
        assert all(map(np.array_equal, found, expected))
        assert all(np.array_equal(info[name], their_info[name]) for name in their_info)
        endings += found[3 if options else 2].sum()
    workers.close()
    assert endings


@pytest.mark.parametrize("name", PAR_ROUTES)
def test_plays_that_share_a_machine_each_match_the_toolkit(name):
    env, chance = GameVectorEnv(name, 3), random.Random(name)
    sessions = [CompetitionSession(find_game(name)) for _ in range(3)]
    for _ in range(300):
        actions = [
            RESET if chance.random() < 0.2 else random_action(each.last, chance)
            for each in sessions
        ]
        if chance.random() < 0.1:
            saved = env.save()
            env.step([1, 2, 3])
            env.restore(saved)
        frames = env.step([*map(action_number, actions)])[0]
        for index, action in enumerate(actions):
            if sessions[index].last.status in (Status.DEAD, Status.WON):
                sessions[index] = CompetitionSession(find_game(name))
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


def test_no_reset_leaves_the_level_that_was_asked_for():
    env = GameVectorEnv("maze", 4, level=3)
    env.action_space.seed(0)
    info = env.reset()[1]
    for _ in range(200):
        _, rewards, *_, info = env.step(env.action_space.sample(tuple(info["action_mask"])))
        assert rewards.min() >= 0 and info["levels"].min() >= 2


def test_reset_chooses_the_level_and_the_game():
    env = GameEnv(["maze", "lamp"])
    frame, info = env.reset(options={"game": "lamp", "level": 2})
    assert (info["game"], info["levels"]) == ("lamp-v1", 1)
    assert np.array_equal(frame, GameEnv("lamp", level=2).reset()[0])
    saved = pickle.loads(pickle.dumps(env.save()))
    drawn = [env.reset(seed=seed)[1] for seed in range(8)]
    assert {(each["game"], each["levels"]) for each in drawn} == {("maze-v1", 0), ("lamp-v1", 0)}
    assert np.array_equal(env.restore(saved)[0], frame)


def test_each_lane_keeps_its_level_when_its_episode_is_cut():
    env = gymnasium.make_vec(
        "ArcGame-v0", 2, game="maze", max_episode_steps=2, render_mode="rgb_array"
    )
    first, info = env.reset(options={"level": [1, 3]})
    assert [env.step([4, 4])[3].tolist() for _ in range(2)] == [[False] * 2, [True] * 2]
    for each in env, pickle.loads(pickle.dumps(env)):
        frames, _, _, is_cut, info = each.step([4, 4])
        assert np.array_equal(frames, first) and not is_cut.any()
        assert info["levels"].tolist() == [0, 2]
    assert np.shape(env.render()) == (2, 256, 256, 3)


def test_a_level_is_tried_again_after_a_death(write_game):
    env = GameEnv(write_game(on_step=LOSES_OR_RESTARTS), retry=True)
    start = [env.step(4)[0] for _ in range(2)][-1]
    *_, ended, _, info = env.step(3)
    assert (ended, info["lost"], info["action_mask"].nonzero()[0].tolist()) == (False, True, [0])
    assert np.array_equal(env.step(4)[0], start)
    *_, ended, _, info = [env.step(4) for _ in range(7)][-1]
    assert (ended, info["won"], info["lost"]) == (True, True, False)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"levle": 2}, "not 'levle'"),
        ({"level": 9}, "cannot be entered"),
        ({"level": "2"}, "counted from 1"),
        ({"game": "lamp"}, "has no game lamp"),
        ({"level": [1, 2, 3]}, "one for each of 2"),
    ],
)
def test_a_bad_option_gets_one_line(options, cause):
    with pytest.raises(PlannerError, match=cause):
        GameVectorEnv("maze", 2).reset(options=options)


def test_wrong_compiled_code_shows_in_no_lane_and_no_simulator(planted, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PLANTED", "add")
    env, level = GameVectorEnv(planted, 3), Simulator(planted)
    with pytest.warns(UserWarning, match=r"differs from CPython in Walk\.key"):
        rewards = sum(env.step([4, 4, 3 if step < 2 else 4])[1] for step in range(DOOR))
    assert rewards.tolist() == [1, 1, 0] and [env.step([4] * 3)[1][2] for _ in range(2)] == [0, 1]
    assert [level.step(4).levels for _ in range(DOOR)][-1] == 1


def test_an_unseeded_game_differs_in_each_lane_and_episode(write_game):
    on_step = "import random; goal.set_position(random.randrange(4, 8), random.randrange(8))"
    env, plays = GameVectorEnv(write_game(on_step=on_step), 2), set()
    for _ in range(3):
        env.reset()
        plays |= {each.tobytes() for each in np.stack([env.step([3, 3])[0] for _ in range(8)], 1)}
    assert len(plays) == 6


def test_the_callers_generators_are_left_alone(write_game):
    game = write_game(on_step="import random, time; random.seed(time.time() > 0); random.random()")
    before = random.getstate()
    env, level = GameEnv(game), Simulator(game, [[4, 4]])
    saved = level.save()
    env.step(4), env.reset(), level.step(4), level.restore(saved)
    assert random.getstate() == before


def test_a_play_that_outgrows_its_lane_stays_compiled(write_game):
    on_step = "import numpy\nif move < 0: self.kept = getattr(self, 'kept', 0), numpy.zeros(99_999)"
    env = GameVectorEnv(write_game(on_step=on_step), 32)
    for _ in range(18):
        env.step([3] + [1] * 31)
    assert [env.step([4] * 32)[1].sum() for _ in range(2)] == [0, 32]
    first, second, *_ = env._episodes.plays
    assert first.is_compiled and first.lane.machine != second.lane.machine


def test_a_lane_returns_to_compiled_code_with_its_next_episode(write_game):
    env = GameEnv(write_game(on_step="if self.level_index == 2: import time; time.time()"))
    [play] = env._episodes.plays
    assert sum(env.step(4)[1] for _ in range(9)) == 3 and not play.is_compiled
    env.reset()
    assert play.is_compiled
