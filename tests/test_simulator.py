import random

import numpy as np
import pytest

from planner.actions import RESET, Action, Status
from planner.worlds.simulator.reference import Reference
from planner.worlds.simulator.selfcheck import first_difference, take_walk
from planner.worlds.simulator.stage import SimulatorStage, Tier
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession

LEFT, RIGHT = Action(3), Action(4)
FIRST = (RIGHT, RIGHT)

OVERLAY = """
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay, Sprite
import itertools

class Overlay(RenderableUserDisplay):
    def __init__(self):
        self.count, self.drawn, self.ticks = 0, [], itertools.count()

    def render_interface(self, frame):
        {draw}
        return frame

class Wide(Sprite):
    {sprite}

class Walk(ARCBaseGame):
    def __init__(self):
        self.phase = 0
        super().__init__("walk", [Level()], Camera(interfaces=[Overlay()]), available_actions=[3])

    def step(self):
        self.phase += 1
        if self.phase % 3 == 0:
            self.complete_action()
"""


both_ways = pytest.mark.parametrize("compiled", [True, False], ids=["compiled", "interpreted"])


def assert_faithful(games, frames, compiled=True):
    for game in games:
        world = SnapshotWorld(game, compiled=compiled)
        stage, rng = world.enter([]), random.Random(1)
        assert (bool(stage.native), world.notes) == (compiled, []), game.id
        walk = take_walk(game, 0, [], rng, frames)
        assert first_difference(stage, walk, rng) is None, game.id


@both_ways
def test_bundled_games_match_the_engine(bundled, compiled):
    assert_faithful(bundled, 400, compiled)


def test_public_games_match_the_engine(public_games):
    assert_faithful(public_games, 60)


def test_community_games_match_the_engine(community_games):
    assert_faithful(community_games[::4], 60)


@pytest.mark.parametrize("tier", Tier)
def test_every_tier_enters_steps_and_restarts(write_game, tier):
    game = write_game()
    session = LocalSession(game)
    for action in FIRST:
        session.step(action)
    stage = SimulatorStage(game, routes=[FIRST], tier=tier)
    assert stage.start.levels == 1 and np.array_equal(stage.start.grid, session.last.grid)
    assert (stage.save() is None) == (tier is Tier.REPLAY)
    for _ in range(2):
        assert [stage.step(RIGHT).levels for _ in range(3)] == [1, 1, 2]
        stage.restart()
    assert stage.steps == (10 if tier is Tier.REPLAY else 6)


@both_ways
def test_stages_of_one_world_do_not_disturb_each_other(write_game, compiled):
    world = SnapshotWorld(write_game(), compiled=compiled)
    one, two = world.enter([]), world.enter([FIRST])
    one.step(RIGHT)
    halfway = one.save()
    assert [two.step(RIGHT).levels, one.step(LEFT).levels] == [1, 0]
    one.load(halfway)
    assert [one.step(RIGHT).levels, two.step(RIGHT).levels] == [1, 1]


@both_ways
def test_an_exception_is_a_status_and_can_be_rewound(write_game, compiled):
    game = write_game(on_step="if move < 0: me.move(0, 3); raise KeyError")
    stage = SnapshotWorld(game, compiled=compiled).enter([])
    expected = stage.step(RIGHT)
    stage.restart()
    assert stage.step(LEFT).status is Status.RAISED
    stage.restart()
    assert np.array_equal(stage.step(RIGHT).grid, expected.grid)


@pytest.mark.parametrize("tier", Tier)
def test_a_clear_with_a_death_is_a_death(write_game, tier):
    game = write_game(on_step="if me.x + move == goal.x: self.lose()")
    stage = SimulatorStage(game, tier=tier)
    last = [stage.step(action) for action in FIRST][-1]
    assert (last.status, last.levels) == (Status.DEAD, 0)
    assert not SnapshotWorld(game).confirm([FIRST])


@both_ways
def test_an_endless_animation_raises(write_game, compiled):
    stage = SnapshotWorld(write_game(on_step="if move < 0: return"), compiled=compiled).enter([])
    assert stage.step(LEFT).status is Status.RAISED


def test_the_reset_variable_is_ignored(write_game, monkeypatch):
    monkeypatch.setenv("ONLY_RESET_LEVELS", "true")
    assert SimulatorStage(write_game(), routes=[FIRST]).step(RESET).levels == 0


@pytest.mark.parametrize(
    ("draw", "sprite", "tier"),
    [
        ("self.count += 1; frame[0, 0] = self.count % 16", "pass", Tier.FAST),
        ("self.drawn[:0] = [0]; frame[0, 0] = len(self.drawn) % 16", "pass", Tier.EVERY_FRAME),
        ("pass", "width = 3", Tier.FAST),
        ("frame[0, 0] = next(self.ticks) % 16", "pass", Tier.REPLAY),
    ],
)
@both_ways
def test_the_self_check_finds_a_tier_that_is_exact(write_game, draw, sprite, tier, compiled):
    game = write_game(source=OVERLAY.format(draw=draw, sprite=sprite))
    world = SnapshotWorld(game, compiled=compiled)
    stage, session = world.enter([]), LocalSession(game)
    assert compiled or world.tier is tier
    assert compiled or bool(world.notes) == (tier is Tier.REPLAY)
    for _ in range(3):
        ours, theirs = stage.step(LEFT), session.step(LEFT)
        assert np.array_equal(ours.grid, theirs.grid) and ours.frames == theirs.frames


@pytest.mark.parametrize("seeded", [True, False])
def test_a_global_generator_is_rewound_and_named_when_unseeded(write_game, seeded):
    seed = "if not move: random.seed(5)" if seeded else ""
    code = f"import random\n{seed}\nme.pixels[0, 0] = random.randrange(16)\nmove = 0"
    world = SnapshotWorld(write_game(on_step=code))
    stage = world.enter([])
    plays = []
    for _ in range(2):
        plays.append([stage.step(RIGHT).grid[0, 0] for _ in range(10)])
        stage.restart()
    assert plays[0] == plays[1]
    assert any("unseeded" in note for note in world.notes) != seeded


def test_the_reference_plays_on_with_the_global_generator_as_the_game_left_it(write_game):
    seed = "if not (self.level_index or me.x): random.seed(5)"
    game = write_game(on_step=f"import random\n{seed}\nme.pixels[0, 0] = random.randrange(16)")
    routes, reference = [FIRST, (RIGHT,), (LEFT,), (RIGHT,)], Reference(game, 0)
    sessions = set()
    for count in range(2, len(routes) + 1):
        sessions.add(session := reference.after(routes[:count]))
        fresh = Reference(game, 0).after(routes[:count])
        assert np.array_equal(session.last.grid, fresh.last.grid)
        random.seed(count)
    assert len(sessions) == 1


def test_a_path_that_does_not_replay_drops_a_tier(write_game):
    world = SnapshotWorld(write_game())
    world.enter([])
    assert world.confirm([FIRST]) and not world.notes
    assert not world.confirm([(*FIRST, RIGHT)])
    assert world.tier is Tier.EVERY_FRAME and "did not replay" in world.notes[0]


def test_a_path_found_after_other_routes_costs_no_tier(write_game):
    world = SnapshotWorld(write_game())
    world.enter([(LEFT, *FIRST)])
    assert not world.confirm([FIRST, (RIGHT,)])
    assert (world.tier, world.notes) == (Tier.FAST, [])
