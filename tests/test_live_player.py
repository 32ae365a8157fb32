import numpy as np
import pytest

from planner.actions import CLICK, RESET, SIZE, Action, Observation, Status
from planner.explore.states import Lens
from planner.guess.goals.learner import GoalLearner
from planner.guess.models.model import Transition
from planner.guess.parts import MODELS
from planner.live.bars import Bars
from planner.live.ensemble import Ensemble
from planner.live.graph import Inverses
from planner.live.level import Knowledge, LevelPlay
from planner.live.options import ActionPrior
from planner.live.player import Player
from planner.live.policy import RandomPolicy
from planner.live.trials import FIRST_ACTIONS, Trials
from planner.results.verify import verify
from planner.runs.play import Rules, play_local
from planner.vision.inks import Inks
from planner.vision.objects import find_objects

BAR, FLOOR = 11, 5
RING = [(y, 20) for y in (20, 26, 32)] + [(32, 26), (32, 32), (26, 32), (20, 32), (20, 26)]


def blank():
    return np.full((SIZE, SIZE), FLOOR, np.int8)


def with_bar(spent):
    grid = blank()
    grid[-1, spent:] = BAR
    return grid


def room(me, goal):
    grid = blank()
    for (y, x), colour in (goal, 14), (me, 9):
        grid[y : y + 4, x : x + 4] = colour
    return grid


def carousel(turns):
    """Eight tokens in a ring, two buttons, and four marks of colour 8 round the first slot."""
    grid = blank()
    for (y, x), colour in zip(RING, np.roll([8, 9, 10, 11, 12, 13, 14, 15], turns), strict=True):
        grid[y : y + 3, x : x + 3] = colour
    grid[np.ix_([19, 23], [19, 23])] = 8
    grid[50:55, 10:15], grid[50:55, 40:45] = 6, 7
    return grid


def playing(grid, *available):
    return Observation(grid, Status.PLAYING, 0, available)


@pytest.mark.parametrize(("spent", "ran_out"), [(3, False), (30, False), (SIZE, True)])
def test_a_death_is_put_down_to_the_bar_only_when_it_is_empty(spent, ran_out):
    bars = Bars()
    bars.begin_level(with_bar(0))
    assert bars.watch(with_bar(1))
    assert bars.ran_out(with_bar(spent)) is ran_out


@pytest.mark.parametrize("seed", range(3))
def test_it_walks_to_a_goal_without_searching_the_room(seed):
    moves = {1: (-4, 0), 2: (4, 0), 3: (0, -4), 4: (0, 4)}
    player, me, goal, sent = Player(seed), (12, 12), (44, 48), 0
    while me != goal and sent < 100:
        me = tuple(np.add(me, moves[player.choose(playing(room(me, goal), *moves)).id]))
        sent += 1
    assert sent <= 17 + 4  # The shortest way, and two presses that may go the wrong way.


@pytest.mark.parametrize("seed", range(3))
def test_it_turns_a_token_to_its_marked_slot(seed):
    player, turns, sent = Player(seed), 4, 0
    while turns % 8 and sent < 100:
        grid = carousel(turns)
        action = player.choose(playing(grid, CLICK))
        turns = 4 if action == RESET else turns + {6: 1, 7: -1}.get(grid[action.y, action.x], 0)
        sent += 1
    assert sent <= 25


def test_a_fatal_key_is_remembered_when_the_step_bar_is_found_afterwards():
    player, spent, deaths, seen = Player(), 0, 0, playing(with_bar(0), 1, 2, 3, 5)
    fatal = player.choose(seen)
    seen = seen._replace(status=Status.DEAD)
    for _ in range(12):
        action = player.choose(seen)
        spent = 0 if action == RESET else spent + 1
        deaths += action == fatal
        seen = playing(with_bar(spent), 1, 2, 3, 5)
        if spent == 3:  # Every other key has been tried, and the bar has ticked.
            break
    assert (spent, deaths) == (3, 0)


def test_each_object_is_clicked_before_any_is_clicked_twice():
    grid, player = blank(), Player()
    for i, colour in enumerate(range(8, 14)):
        grid[10:14, 8 * i + 4 : 8 * i + 8] = colour
    clicks = [player.choose(playing(grid, CLICK)) for _ in range(8)]
    colours = [grid[click.y, click.x] for click in clicks]
    assert sorted(colour for colour in colours if colour != FLOOR) == list(range(8, 14))


@pytest.mark.parametrize("everywhere", [True, False], ids=["cursor", "selection"])
def test_a_mark_is_an_ink_only_if_it_follows_clicks_on_bare_ground(everywhere):
    start = before = room((12, 12), (44, 48))
    inks, clicks = Inks(), [Action(CLICK, 13, 13), Action(CLICK, 49, 45)]
    inks.begin_level(start)
    while click := clicks.pop() if clicks else inks.probe():
        after = start.copy()
        if everywhere or start[click.y, click.x] != FLOOR:
            after[click.y, click.x] = 3
        inks.watch(click, before, before := after)
    assert np.flatnonzero(inks.colours).tolist() == [3] * everywhere
    assert np.array_equal(inks.wipe(before), start)


def test_trials_come_late_go_on_from_the_last_and_repeat_none():
    one, two, five = Action(1), Action(2), Action(5)

    class Guesser:
        begin_level = learn = staticmethod(lambda *_: None)
        plans = staticmethod(lambda *_: iter([(five,), (one,), None, (one, two), (one,), (two,)]))

    trials, grid, routes = Trials([Guesser()]), blank(), []
    trials.begin_level(grid, (1, 2, 5))
    for _ in range(FIRST_ACTIONS):
        assert not trials.route()
        trials.learn(Transition(grid, five, grid))
    while route := trials.route():
        routes.append(route)
        for action in route:
            trials.restart() if action == RESET else trials.learn(Transition(grid, action, grid))
    assert routes == [(RESET, one), (two,), (RESET, two)]


def test_a_game_that_never_responds_is_never_reset():
    player = Player()
    sent = {player.choose(playing(blank(), 1, 2, 5)) for _ in range(50)}
    assert sent == {Action(1), Action(2), Action(5)}


def test_it_clears_more_bundled_levels_than_chance_and_each_play_replays(bundled, tmp_path):
    cleared = dict.fromkeys((Player, RandomPolicy), 0)
    for policy in cleared:
        for game in bundled:
            solution = play_local(game, tmp_path, Rules(50, policy=policy))
            assert verify(game, solution).fault is None
            cleared[policy] += len(solution.levels)
    assert cleared[Player] > cleared[RandomPolicy]


def test_a_bar_away_from_the_rim_is_found_in_spite_of_a_false_tick_there():
    def shown(spent):
        grid = blank()
        grid[50, spent:] = BAR
        grid[-2, 20:24] = 9 if spent % 2 else FLOOR
        return grid

    bars = Bars()
    bars.begin_level(shown(0))
    for spent in range(1, 20):
        bars.watch(shown(spent))
    assert bars.mask[50].all()


def test_deaths_at_one_age_are_no_step_budget_if_the_player_has_lived_longer():
    bars = Bars()
    bars.begin_level(with_bar(0))
    for spent in range(1, 50):
        bars.watch(with_bar(spent))
    assert [bars.ran_out(with_bar(30)) for _ in range(2)] == [False, False]


@pytest.mark.parametrize("deceives", [True, False])
def test_a_key_is_suspected_when_what_follows_depends_on_where_it_was_pressed(deceives):
    known = Knowledge(ActionPrior(0), Inverses(), GoalLearner({}), Ensemble({}), Trials([]))
    start = playing(room((12, 0), (44, 48)), 4, 5)
    play = LevelPlay(start, Lens(np.zeros((SIZE, SIZE), bool)), lambda grid: grid, known)
    for walk in range(1, 6):
        for place in range(1, walk + 1):
            play.moved(Action(4), playing(room((12, 4 * place), (44, 48)), 4, 5))
        play.moved(Action(5), playing(room((20, 0), (44, 48)), 4, 5))
        play.moved(Action(4), playing(room((20, 4), (44, 48 - walk * deceives)), 4, 5))
        play.jumped(start, afresh=True)
    assert play.aliases.deceiving_keys() == ({5} if deceives else set())


def test_clicks_that_never_respond_grow_dearer_whatever_they_are_on():
    chance, prior, grid = np.random.default_rng(0), ActionPrior(0), blank()
    grid[30:60:2, 4:60:2] = chance.integers(6, 16, (15, 28))
    options = prior.options(grid, find_objects(grid), (5, CLICK), grid, RESET)
    for index in range(1, 101):
        prior.learn(options, index, 0.0)
    grid = room((12, 12), (44, 48))
    key, *clicks = prior.efforts(prior.options(grid, find_objects(grid), (5, CLICK), grid, RESET))
    assert key < 2 and min(clicks) > 30


class Greedy:
    """A model that always has an experiment to offer, and never gets anywhere."""

    begin_level = learn = predict = staticmethod(lambda *_: None)

    def plans(self, grid, goal):
        yield (Action(1),) * 3


def test_a_model_that_misreads_a_level_does_not_keep_it(monkeypatch):
    monkeypatch.setitem(MODELS, "greedy", Greedy)
    player, place, lamp, sent = Player(0, frozenset(MODELS) - {"greedy"}), 0, 0, 0
    while place < 40 and sent < 400:
        grid = room((12, place), (12, 56))
        grid[40, 40] = 6 + lamp
        action, sent = player.choose(playing(grid, 1, 5)), sent + 1
        place, lamp = place + (action.id == 5), lamp ^ (action.id == 1)
        place, lamp = (0, 0) if action == RESET else (place, lamp)
    assert place == 40
