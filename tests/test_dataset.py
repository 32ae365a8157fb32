"""Training sets, held against the environment that they are for."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import planner
from planner import PlannerError
from planner.learning.environment import GameEnv

RELEASED = Path(__file__).with_name("released_runs")
OLD_SET = RELEASED / "c971d23.dataset.npz"


def write(out, game="lamp", **amounts):
    return planner.dataset(RELEASED / f"c971d23/{game}-v1", out, steps=20_000, **amounts)


def frames_along(env, numbers):
    return [env.reset()[0], *(env.step(number)[0] for number in numbers)]


@pytest.fixture(scope="module")
def new_set(tmp_path_factory):
    return write(tmp_path_factory.mktemp("data"), states=10, routes=5).files[0]


@pytest.mark.parametrize("is_old", [False, True])
def test_its_clicks_are_the_environments_numbers(new_set, is_old):
    data, env = planner.load_dataset(OLD_SET if is_old else new_set), GameEnv("lamp")
    assert len(data) > 2 and (data.action_mask is None) == is_old
    for index, path in enumerate(data.paths):
        assert np.array_equal(frames_along(env, path)[-1], data.frames[index])
        assert is_old or np.array_equal(env.action_masks(), data.action_mask[index])
        assert data.distance[index] != 1 or env.step(data.best[index][0])[1] == 1
    for route in data.routes:
        env.reset()
        assert [env.step(number)[1] for number in route][-1] == 1


def test_the_documented_formula_does_not_overflow(new_set):
    arrays = np.load(new_set)
    _, x, y = arrays["route_actions"].T
    assert np.array_equal(8 + 64 * y + x, arrays["route_numbers"])


def test_different_routes_differ_in_their_frames(new_set):
    env, routes = GameEnv("lamp"), planner.load_dataset(new_set).routes
    assert (
        len({np.array(frames_along(env, route)).tobytes() for route in routes}) == len(routes) == 5
    )


def test_it_says_when_it_finds_less_than_was_asked_for(cli):
    run = RELEASED / "c971d23/maze-v1"
    said = cli("dataset", run, "--out", "data", "--states", 500, "--steps", 20_000).stdout
    assert "maze-v1: level 1: found only" in said and "of 500 states off the route" in said


def test_it_replaces_a_training_set_and_no_other_archive(tmp_path):
    path = shutil.copy(OLD_SET, tmp_path / "lamp-v1.dataset.npz")
    for _ in "old", "new":
        assert write(tmp_path, states=1).files == [path]
    np.savez(path, mine=[1, 2])
    [problem] = write(tmp_path, states=1).problems
    assert "left as it is" in problem and list(np.load(path)) == ["mine"]


def test_a_file_that_is_no_training_set_gets_one_line(tmp_path):
    (tmp_path / "cut.npz").write_bytes(OLD_SET.read_bytes()[:900])
    np.savez(tmp_path / "other.npz", frames=[1])
    np.savez(tmp_path / "newer.npz", format=3)
    causes = {"cut": "not a whole", "other": "game_id", "newer": "upgrade", "none": "cannot read"}
    for name, cause in causes.items():
        with pytest.raises(PlannerError, match=cause):
            planner.load_dataset(tmp_path / f"{name}.npz")
