"""The parts of the search that no whole-game test singles out."""

from itertools import islice, repeat

import drawing
import pytest
from planner.search.portfolio import Entry, Portfolio
from planner.search.rollouts import play, roam
from planner.search.states import Cleared

from planner.actions import CLICK, Action
from planner.findings import Access, Settings
from planner.runs.attempt import open_world
from planner.search.context import GameContext
from planner.search.diagnosis import offered_clicks
from planner.search.level import LevelSearch
from planner.search.meter import Meter

REFILL = (
    """
ACTIONS = [3, 4, 5]
START = 0, 14

def play(state, action, data):
    place, left = state
    if action == 5 and left:
        return place, 14 if place == 9 else left - 1
    return (max(0, place + (1 if action == 4 else -1)), left - 1) if left else state

def draw(grid, state):
    grid[30:33, 3 * state[0] : 3 * state[0] + 3] = 9
    grid[63, :56] = 3
    grid[63, : 4 * state[1]] = 7

def won(state):
    return state[0] == 20
"""
    + drawing.PAINTED
)
"""The goal is 20 steps away and the bar lasts 14. Key 5 refills it in one place."""


@pytest.fixture
def begin(write_game):
    def search(source=None, access=Access.FRAMES, without=()):
        settings = Settings(access, without=frozenset(without))
        stage = open_world(write_game("toy-v1", source), settings).enter([])
        return LevelSearch(stage, GameContext(settings, Meter(steps=20_000)))

    return search


def test_work_is_shared_by_weight_and_a_record_earns_more(begin):
    explorer, turns = begin().explorer, dict.fromkeys("abc", 0)

    def strategy(name, record):
        for _ in repeat(None):
            turns[name] += 1
            explorer.meter.think(50)
            yield record

    portfolio = Portfolio(explorer, Entry("a", "", strategy("a", None), 1))
    portfolio.entries.append(Entry("b", "", strategy("b", None), 3))
    portfolio.entries.append(Entry("c", "", strategy("c", explorer.root), 1))
    assert all(portfolio.run_slice() for _ in range(60))
    assert turns["b"] / turns["a"] == pytest.approx(3, rel=0.3) and turns["c"] > 2 * turns["a"]


def test_an_action_that_is_not_on_offer_never_enters_a_route(begin):
    explorer = begin(REFILL).explorer
    right, unoffered = Action(4), Action(1)
    assert not explorer.walk(explorer.root, (unoffered,))
    play(explorer, (right, unoffered, right))
    assert explorer.states.visit.route() == (right, right)


def test_roaming_clears_a_corridor_without_going_back(begin):
    explorer = begin(access=Access.API).explorer
    with pytest.raises(Cleared):
        list(islice(roam(explorer), 50))
    assert "reset" not in explorer.meter.cost.backtracks


def test_the_same_picture_with_a_refilled_bar_is_a_better_state(begin):
    search = begin(REFILL)
    assert Action(5) in search.work(20_000)
    assert search.explorer.states.refills


def test_a_diagnosis_tells_which_clicks_of_a_route_were_candidates(write_game):
    world = open_world(write_game("toy-v1", drawing.NEEDLE), Settings())
    assert offered_clicks(world.enter([]), (Action(CLICK, 0, 0), Action(CLICK, 41, 23)))[0]
    assert offered_clicks(world.enter([]), (Action(CLICK, 41, 23),)) == [False]
