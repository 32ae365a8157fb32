"""The parts of the search that no whole-game test singles out."""

from collections import Counter
from dataclasses import replace
from itertools import repeat

import drawing
import pytest
from searching import Heard, first_level, search

from planner.actions import CLICK, Action
from planner.explore.context import GameContext
from planner.explore.diagnosis import offered_clicks
from planner.explore.meter import Meter
from planner.explore.searches.alternation import Alternation, Entry
from planner.explore.searches.queues import Queue, Script
from planner.explore.states import Lens
from planner.explore.structures import ROOT, Family
from planner.findings import Access, Clear, Settings, Stop
from planner.guess.models.toggles import ToggleModel
from planner.runs.attempt import attempt, open_world
from planner.worlds.catalog.lookup import find_game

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


LEVER = (
    drawing.WIDE
    + """
ACTIONS, draw_pieces, move = [1, 2, 3, 4, 5, 6], draw, play

def draw(grid, state):
    grid[20:24, 60:64] = 14
    draw_pieces(grid, state)

def play(state, key, data):
    if key != 6:
        return move(state, key, data)
    is_armed = max(y for y, _ in state[1]) > 40
    return (9, state[1]) if is_armed and data["x"] >= 60 and 20 <= data["y"] < 24 else state

def won(state):
    return state[0] == 9
"""
)
"""A graph that never runs dry, and a button that works only once some piece is far down."""


SPELL = (
    """
ACTIONS = [1, 2, 3, 4]
START = 0, ()

def play(state, action, data):
    casts, keys = state[0], (*state[1], action)[-5:]
    return (casts + 1, ()) if keys == (3, 1, 4, 4, 2) else (casts, keys)

def draw(grid, state):
    grid[10:14, : 2 * state[0]] = 9
    for index, key in enumerate(state[1]):
        grid[30:34, 8 * index : 8 * index + 4] = 10 + key

def won(state):
    return state[0] == 25
"""
    + drawing.PAINTED
)
"""One sequence of five keys, out of 1,024, must be found and then used 25 times."""


def test_borrowing_uses_again_what_has_once_been_found(toy):
    def steps(**options):
        graph = first_level(toy(SPELL), access=Access.FRAMES).graph
        began = graph.meter.budget.steps
        Queue(graph, "novelty", 0, Family.AMOUNT | Family.TILE, **options).run(1e7)
        assert graph.route
        return graph.meter.budget.steps - began

    spell = tuple(map(Action, (3, 1, 4, 4, 2)))
    assert steps(borrows=True, only=spell * 4) < steps(borrows=True) < steps() / 2


TRAIL = (
    """
ACTIONS, START = [6], 0

def play(state, action, data):
    return state + ((data["x"], data["y"]) == (2 + 5 * state, 1 + 3 * state))

def draw(grid, state):
    grid[63, :state] = 9

def won(state):
    return state == 12
"""
    + drawing.PAINTED
)
"""Twelve cells in a slanted line must be clicked, and none of them shows."""


def test_borrowing_goes_on_with_a_line_of_clicks(toy):
    graph = first_level(toy(TRAIL), access=Access.FRAMES).graph
    trail = tuple(Action(CLICK, 2 + 5 * i, 1 + 3 * i) for i in range(12))
    queue = Queue(graph, "novelty", 0, Family.AMOUNT, borrows=True)
    queue.offer(graph.walk(ROOT, trail[:2]))
    queue.run(3000)
    assert graph.route == trail


@pytest.mark.parametrize(("doubts_check", "ratio"), [(False, 3), (True, 16)])
def test_an_unguided_search_gains_once_no_record_has_come_for_long(write_game, doubts_check, ratio):
    graph, turns = first_level(write_game()).graph, Counter()

    def entry(name):
        def pauses():
            graph.head.records += 1
            while True:
                turns[name] += 1
                yield graph.meter.think(500)

        return Entry(name, Script(graph, pauses()), is_unguided=name == "unguided")

    alternation = Alternation(graph, entry("guided"), Counter())
    alternation.add([entry("unguided")])
    alternation.doubts_check = doubts_check
    for _ in range(2):
        turns.clear()
        assert all(alternation.take_turn() for _ in range(1000))
    assert turns["unguided"] / turns["guided"] == pytest.approx(ratio, rel=0.1)


def test_a_search_gains_while_it_finds_new_poses_and_for_a_while_after(write_game):
    graph, turns, is_new = first_level(write_game()).graph, Counter(), True

    def entry(name):
        def pauses():
            while True:
                turns[name] += 1
                graph.head.sightings += is_new and name == "scout"
                yield graph.meter.think(500)

        return Entry(name, Script(graph, pauses()))

    def scouts_share(count):
        turns.clear()
        assert all(alternation.take_turn() for _ in range(count))
        return turns["scout"] / count

    alternation = Alternation(graph, entry("other"), Counter())
    alternation.add([entry("scout")])
    assert scouts_share(200) > 0.8
    is_new = False
    assert scouts_share(300) > 0.8
    scouts_share(200)
    assert scouts_share(200) == pytest.approx(0.5, abs=0.02)


def test_work_is_shared_by_weight_and_a_record_earns_more(write_game):
    graph, turns = first_level(write_game()).graph, Counter()

    def entry(name, weight, records=0):
        def pauses():
            for _ in repeat(None):
                turns[name] += 1
                graph.meter.think(500)
                graph.head.records += records * (turns[name] < 10)
                yield None

        return Entry(name, Script(graph, pauses()), weight)

    alternation = Alternation(graph, entry("a", 1), Counter())
    alternation.add([entry("b", 3), entry("c", 1, records=1)])
    assert all(alternation.take_turn() for _ in range(100))
    assert turns["b"] / turns["a"] == pytest.approx(3, rel=0.2) and turns["c"] > 2 * turns["a"]

    turns.clear()
    alternation = Alternation(graph, entry("a", 1), Counter())
    alternation.add([entry("b", 3), replace(entry("c", 1), lead=2000)])
    assert all(alternation.take_turn() for _ in range(4))
    assert turns == {"c": 4}


@pytest.mark.parametrize("access", [Access.FRAMES, Access.ENGINE])
def test_no_search_starves(toy, access):
    source = drawing.PIECES.replace("(56, 50)", "(57, 51)")  # Off the lattice, so out of reach.
    shares = search(toy(source), 100_000, access=access)[1].unsolved.best.cost.steps_by_search
    assert min(shares[name] for name in ("breadth", "beam", "events", "sweeps", "blind")) > 200


def test_a_run_says_which_search_won_each_level():
    heard = Heard()
    attempt(find_game("maze"), Settings(seconds=None, steps=20_000), [], heard)
    assert len(heard.levels) == 4
    for level in heard.levels:
        assert level.cost.won_by.split(" by ")[0] in level.cost.steps_by_search
        assert 0 < sum(level.cost.steps_by_search.values()) <= level.cost.steps


def test_a_pruned_click_is_tried_again_though_the_graph_never_runs_dry(toy):
    (route,), _ = search(toy(LEVER), 100_000, "shortening")
    assert route[-1].id == CLICK


def test_what_was_learned_about_clicks_serves_the_next_level(toy):
    inert = LEVER.replace("[1, 2, 3, 4, 5, 6]", "[2, 6]").replace("> 40", "> 99")
    first = first_level(toy(inert))
    steps = []
    for graph in first.graph, first._context.new_graph(first.graph.stage, first.graph.lens):
        graph.restart()
        before = graph.meter.budget.steps
        Queue(graph, "breadth").run(1e6)
        steps.append(graph.meter.budget.steps - before)
        first._context.ranker.doubt()
    assert steps[1] < 0.8 * steps[0]


def test_an_old_level_leaves_the_models_to_the_level_in_hand(write_game, monkeypatch):
    begun = []
    monkeypatch.setattr(ToggleModel, "begin_level", lambda _, grid, __: begun.append(grid))
    game = write_game(on_step="if goal.x == 3: move = min(move, 1 - me.x)")
    detour = (Action(4), Action(3), Action(4), Action(4))
    routes, _ = search(game, 40_000, "blind", known=[Clear(detour)])
    assert routes == [detour[2:]]
    assert begun and all((grid == begun[0]).all() for grid in begun)


def test_a_small_budget_for_a_late_level_goes_to_that_level(toy):
    source = drawing.PIECES.replace("[level]", "[level, level.clone(), level.clone()]")
    source = source.replace("if won(self.state)", "if won(self.state) and self.level_index < 2")
    known = [Clear(route) for route in search(toy(source), 60_000, "shortening")[0]]
    _, outcome = search(toy(source), 1500, known=known, level=3)
    assert outcome.stop is Stop.OUT_OF_STEPS and outcome.unsolved.best.cost.steps == 1500


def test_an_action_that_is_not_on_offer_never_enters_a_route(toy):
    graph, right, unoffered = first_level(toy(REFILL)).graph, Action(4), Action(1)
    assert graph.route_to(graph.play((right, unoffered, right))) == (right, right)


def test_roaming_clears_a_corridor_without_going_back(write_game):
    graph = first_level(write_game(), access=Access.API).graph
    Queue(graph, "roam").run(1e5)
    assert graph.route and "reset" not in graph.meter.reading().backtracks


def test_the_same_picture_with_a_refilled_bar_is_a_better_state(toy):
    assert Action(5) in first_level(toy(REFILL)).work(2e6)


def test_a_diagnosis_tells_which_clicks_of_a_route_were_candidates(write_game):
    world = open_world(write_game("toy-v1", drawing.NEEDLE), Settings())
    route = Action(CLICK, 0, 0), Action(CLICK, 41, 23)
    assert offered_clicks(world.enter([]), route) == [True, False]


def test_the_clicks_that_python_ranks_are_those_that_the_search_tries(toy):
    source = drawing.NEEDLE.replace(
        "grid[2:5, 2:5] = 9", "grid[2:5, 2:5], grid[9, 9 + state] = 9, 8"
    )
    source = source.replace('(data["x"], data["y"]) == (41, 23)', 'state + (data["y"] == 3)')
    search = first_level(toy(source.replace("return state\n", "return False\n")))
    graph, ranker, useful = search.graph, search._context.ranker, Action(CLICK, 3, 3)
    assert len(ranker.rank(graph.grid(ROOT), graph.lens.mask)) > 50
    for count in range(20):
        graph.expand(graph.play((useful,) * count))
    learned = ranker.rank(graph.grid(ROOT), graph.lens.mask)
    assert learned[0] == useful and len(learned) < 20


GHOSTS = (
    drawing.PAINTED
    + """
ACTIONS, START = [3, 4, 5], (0, ())

def play(state, action, data):
    place, ghosts = state
    if action == 5:
        return 0, () if ghosts else (place,)
    return min(3, max(0, place + (1 if action == 4 else -1))), ghosts

def draw(grid, state):
    grid[10, 10 + state[0]], grid[20, 10] = 9, len(state[1])

def won(state):
    return False
"""
)


@pytest.mark.parametrize("is_timed", [False, True])
def test_a_hidden_past_is_forgotten_at_a_restart_unless_the_graph_is_timed(toy, is_timed):
    level = first_level(toy(GHOSTS))
    lens = Lens(drawing.NO_MASK, frozenset({5}), is_timed=is_timed)
    graph = GameContext(Settings(), Meter()).new_graph(level.graph.stage, lens)
    right, ghost = Action(4), Action(5)
    assert graph.play((right, ghost)) != graph.play((right, right, ghost))
    assert (graph.play((right, ghost, ghost)) == ROOT) != is_timed


def test_a_model_that_has_won_a_level_starts_early_on_the_next(toy):
    twice = toy(drawing.LIGHTS.replace("[level]", "[level, level.clone()]"))
    heard, without = Heard(), frozenset({"shortening", "encore", "borrowing"})
    attempt(twice, Settings(Access.ENGINE, None, steps=200_000, without=without), (), heard)
    first, second = (level.cost for level in heard.levels)
    assert first.won_by == second.won_by == "toggles"
    assert second.steps < 0.7 * first.steps


def test_api_access_goes_back_by_the_opposite_arrow_key(toy):
    graph = first_level(toy(drawing.PIECES), access=Access.API).graph
    node = graph.walk(ROOT, (Action(2), Action(4)) * 5)[-1]
    before = graph.meter.reading()
    graph.expand(node)
    cost = graph.meter.reading(before)
    assert cost.backtracks == {"walk": 4}
    assert cost.steps == 5 + 4


@pytest.mark.parametrize("access", [Access.API, Access.FRAMES])
def test_beams_run_only_where_there_are_snapshots(toy, access):
    entries = first_level(toy(drawing.PIECES), access=access).lineup.alternation.entries
    methods = {entry.method for entry in entries}
    assert {"breadth", "regions"} <= methods
    assert ("beam" in methods) == (access is Access.FRAMES)


def test_without_snapshots_no_walk_back_spends_a_bar_that_can_be_refilled(toy):
    graph = first_level(toy(REFILL), access=Access.API, steps=10**6).graph
    Queue(graph, "roam", families=Family.TILE).run(50_000)
    assert len(graph) > 20
    for node in reversed(graph.nodes):
        assert graph.reach(node) and graph.head.gauge >= graph[node].gauge
