"""The whole search on the real engine, within budgets of steps."""

import os
import random

import drawing
import psutil
import pytest
from pars import PAR_ROUTES
from searching import Heard, first_level, search

from planner.actions import Action
from planner.explore import level, memory
from planner.explore.account import describe_clear
from planner.explore.memory import Memory
from planner.explore.meter import Meter
from planner.explore.parallel import Forks
from planner.explore.searches.lineup import FRAME_FACTS
from planner.explore.searches.queues import Queue
from planner.explore.shortening import Shortener
from planner.explore.structures import ROOT, WIDEST
from planner.findings import Access, Clear, Cost, Settings, Stop
from planner.guess.parts import MODELS
from planner.runs.attempt import attempt
from planner.worlds.catalog.lookup import find_game

GUIDED = {"beam", "events", "sweeps"}


@pytest.mark.parametrize("access", Access)
@pytest.mark.parametrize("name", ["floe", "lamp", "maze", "push"])
def test_every_access_wins_the_bundled_games_at_par(name, access):
    game = find_game(name)
    routes, outcome = search(game, 60_000, access=access)
    assert outcome.stop is Stop.WON
    assert tuple(map(len, routes)) == game.baselines


@pytest.mark.parametrize("access", Access)
def test_every_access_wins_a_game_with_hidden_state(access):
    """Not always at par: states that look alike can hide the shortest way."""
    assert search(find_game("hush"), 12_000, "shortening", access=access)[1].stop is Stop.WON


@pytest.mark.parametrize(
    ("source", "mechanism", "steps"),
    [
        (drawing.PIECES, "place-goals", 12_000),
        (drawing.RINGS, "shuffles", 1500),
        (drawing.EASEL, "stamps", 5000),
        (drawing.SAFE, "animation", 6000),
        (drawing.LIGHTS, "toggles", 3000),
        (drawing.DIALS, "toggles", 8000),
    ],
    ids=lambda value: value if len(str(value)) < 20 else "",
)
def test_a_mechanism_clears_what_the_others_cannot(toy, source, mechanism, steps):
    assert search(toy(source), steps, "shortening")[0]
    assert not search(toy(source), steps, "shortening", mechanism)[0]


@pytest.mark.parametrize("kept", sorted(GUIDED))
def test_each_way_to_follow_a_goal_works_alone(toy, kept):
    assert search(toy(drawing.PIECES), 60_000, "shortening", *GUIDED - {kept})[0]


def test_a_guided_route_is_shortened_to_within_one_of_the_fewest_actions(toy):
    (route,), _ = search(toy(drawing.PIECES), 30_000)
    assert len(route) - 1 <= (26 + 23) + (18 + 11) + (24 + 15) + 2


def test_a_quick_sweep_takes_about_one_step_for_each_state(toy):
    def states_a_step(is_quick):
        graph = first_level(toy(drawing.PIECES)).graph
        before = graph.meter.budget.steps
        Queue(graph, "sweeps", 0, FRAME_FACTS, is_quick=is_quick).run(400)
        return len(graph) / (graph.meter.budget.steps - before)

    assert states_a_step(True) > 0.8 > 0.6 > states_a_step(False)


def test_no_click_is_excluded_for_good(toy):
    (route,), _ = search(toy(drawing.NEEDLE), 20_000)
    assert [(click.x, click.y) for click in route] == [(41, 23)]


@pytest.mark.parametrize("key", [4, 6])
def test_an_action_that_shows_no_effect_may_have_one(toy, key):
    (route,), _ = search(toy(drawing.SLEEPER.replace("KEY", str(key))), 5000)
    assert len(route) == 22


@pytest.mark.parametrize("seed", range(3))
def test_a_level_with_a_choice_that_the_frame_hides_is_cleared_by_a_short_route(toy, seed):
    (route,), _ = search(toy(drawing.TOWER), 40_000, seed=seed)
    assert len(route) == 27


def test_the_last_route_is_tried_on_the_next_level(toy):
    twice = toy(drawing.PIECES.replace("[level]", "[level, level.clone()]"))
    route = search(twice, 12_000, "shortening")[0][0]
    known = [Clear(route, Cost())]
    assert search(twice, 1500, "shortening", known=known)[0] == [route, route]
    assert not search(twice, 1500, "shortening", "encore", known=known)[0]


def test_a_route_that_left_no_edges_is_stored_with_its_graph_whole():
    clear = describe_clear(first_level(find_game("maze")), PAR_ROUTES["maze-v1"][0], Cost())
    assert [clear.graph.kinds[node] for node in clear.graph.route] == ["playing"] * 8 + ["cleared"]
    assert clear.cost.states == len(clear.graph.states()) == 1


def test_a_level_that_cannot_be_won_is_exhausted_and_one_out_of_steps_is_not(write_game, toy):
    walled = write_game(on_step="move = min(move, 1 - me.x)")
    assert search(walled, 400_000)[1].stop is Stop.EXHAUSTED
    _, outcome = search(toy(drawing.WIDE), 700)
    assert (outcome.stop, outcome.cost.steps) == (Stop.OUT_OF_STEPS, 700)
    assert outcome.unsolved.best.cost.states == outcome.cost.states
    assert f"{outcome.cost.states} states seen, to depth" in outcome.detail


def test_a_move_that_raises_is_a_dead_end(write_game):
    game = write_game(on_step="assert move >= 0")
    for access in Access:
        assert list(map(len, search(game, 5000, access=access)[0])) == [2, 3, 4]


def test_a_seed_repeats(toy):
    def run(seed):
        routes, outcome = search(toy(drawing.PIECES), 3000, "shortening", seed=seed)
        return routes, outcome.cost.states

    assert run(1) == run(1) != run(2)


def test_a_resumed_search_keeps_the_known_levels():
    game = find_game("maze")
    first, _ = search(game, 20_000)
    routes, _ = search(game, 20_000, known=[Clear(route) for route in first[:2]])
    assert routes[:2] == first[:2] and len(routes) == 4


def test_dropped_snapshots_are_rebuilt(monkeypatch):
    routes, roomy = search(find_game("push"), 50_000)
    monkeypatch.setattr("planner.explore.solver.TURN", 100)
    monkeypatch.setattr(
        memory.Memory, "is_full", lambda _, graphs: any(g.drop_snapshots() for g in graphs)
    )
    same, tight = search(find_game("push"), 50_000)
    assert list(map(len, same)) == list(map(len, routes))
    assert tight.cost.steps > roomy.cost.steps


def test_snapshots_go_when_the_process_nears_its_cap_whatever_the_graphs_count(toy):
    level = first_level(toy(drawing.WIDE), access=Access.ENGINE)
    level.lineup.run(2000)
    graph, taken_mb = level.graph, psutil.Process().memory_info().rss // 2**20
    assert not Memory(2 * taken_mb).is_full([graph]) and graph.head.snapshot_bytes
    assert not Memory(taken_mb).is_full([graph]) and not graph.head.snapshot_bytes


def test_a_full_memory_frees_the_graph_and_the_search_goes_on(toy, monkeypatch):
    sizes, is_full = [], memory.Memory.is_full
    monkeypatch.setattr(
        memory.Memory, "is_full", lambda m, graphs: sizes.append(len(*graphs)) or is_full(m, graphs)
    )
    _, outcome = search(toy(drawing.WIDE), 400_000, memory_mb=100)
    assert outcome.stop is Stop.OUT_OF_STEPS
    assert 2 * max(sizes) < outcome.cost.states


def test_a_second_core_joins_a_level_and_is_gone_after_it(toy, monkeypatch):
    forks, fork = [], os.fork
    monkeypatch.setattr(level, "WORKERS_AFTER", 0)
    monkeypatch.setattr(os, "fork", lambda: forks.append(pid := fork()) or pid)
    assert search(toy(drawing.PIECES), 40_000, "shortening", cores=2)[1].stop is Stop.WON
    assert forks and not any(map(psutil.pid_exists, forks))


def test_a_worker_has_its_own_seed_and_reports_its_cost():
    meter, chance = Meter(), random.Random(0)

    def turn():
        meter.spend(7)
        return (Action(1, chance.getrandbits(30)),), "beam"

    workers = Forks([3], meter, lambda index, seed: chance.seed(seed), turn)
    while not (found := workers.listen()):
        pass
    workers.stop()
    assert found == ((Action(1, random.Random(3).getrandbits(30)),), "beam")
    assert meter.reading().steps == 7


def test_a_route_found_at_the_widest_lattice_is_shortened_without_going_past_it(toy):
    """One click finds the needle, so the clicks that come before it in the route must go."""
    graph = first_level(toy(drawing.NEEDLE)).graph
    graph.head.breadth, needle = WIDEST, Action(6, 41, 23)
    assert graph.clears((Action(6, 3, 3), Action(6, 9, 9), needle))
    shortener = Shortener(graph, None, None)
    assert len(shortener.route) == 3
    shortener.work(1e6)
    assert (shortener.route, shortener.settled, graph.head.breadth) == ((needle,), True, WIDEST)


@pytest.mark.parametrize("access", Access)
def test_goals_are_learned_from_the_finished_board(write_game, access):
    found = first_level(write_game(), access=access)
    assert found.work(100_000)
    finished = found.graph.finished()
    assert 14 not in finished or 9 not in finished  # One covers the other.


def test_a_mechanism_that_is_switched_off_never_runs(write_game, monkeypatch):
    monkeypatch.setitem(MODELS, "shuffles", lambda: pytest.fail("it ran"))
    walled = write_game(on_step="move = min(move, 1 - me.x)")
    _, outcome = search(walled, 40_000, "blind", "shuffles", "beam")
    assert outcome.stop is Stop.EXHAUSTED
    assert not {"blind", "beam"} & set(outcome.unsolved.best.cost.steps_by_search)


def test_a_search_of_the_users_own_takes_turns_with_the_others(write_game):
    def rightward(graph):
        node = ROOT
        while node >= ROOT:
            assert node in list(graph)
            yield (node := graph.follow(node, Action(4)))

    level = first_level(
        write_game(on_step="        move = max(move, 0)"), searches={"r": rightward}
    )
    level.lineup.alternation.entries[:] = [
        entry for entry in level.lineup.alternation.entries if entry.method == "r"
    ]
    assert level.work(1000) == (Action(4),) * 2 and level.winner == "r"
    with pytest.raises(IndexError):
        level.graph[len(level.graph) + ROOT]


def test_resumed_searches_go_on_to_new_states(toy):
    game, settings = toy(drawing.WIDE), Settings(seconds=None, steps=2000)
    first = attempt(game, settings, [], Heard()).unsolved
    second = attempt(game, settings, [], Heard(), first).unsolved
    assert max(map(len, second.frontier)) > max(map(len, first.frontier))
    assert len(set(second.frontier) - set(first.frontier)) > len(second.frontier) / 2


def test_the_needless_turns_of_each_switch_are_left_out(toy):
    needed = [Action(6, tile % 8 * 8, tile // 8 * 8) for tile in range(0, 64, 5)]
    graph = first_level(toy(drawing.LIGHTS)).graph
    graph.play((*needed[1:] * 3, needed[0]))
    shortener = Shortener(graph, None, None)
    list(shortener._thin())
    assert sorted(shortener.route) == sorted(needed)


def test_a_stored_route_is_shortened_and_nothing_else_is_searched(write_game):
    detour = (Action(4), Action(3)) * 3 + (Action(4),) * 2
    routes, outcome = search(write_game(), 5000, known=[Clear(detour)], shorten_only=True)
    assert (routes, outcome.stop) == ([detour[-2:]], Stop.DONE)


def test_a_prefix_is_where_the_search_starts_and_a_bad_one_is_left(toy, write_game):
    (route,), _ = search(toy(drawing.PIECES), 12_000, "shortening")
    assert search(toy(drawing.PIECES), 600, "shortening", prefix=route[:-2])[0]
    trap = write_game(on_step="if move < 0: self.lose()")
    assert search(trap, 3000, prefix=(Action(3),), level=1)[0] == [(Action(4),) * 2]


OFF_SCREEN = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Walk(ARCBaseGame):
    '''ACTION5 turns the arrows over to a second walker, which is not on the screen.'''

    def __init__(self):
        sprites = [Sprite([[9]]), Sprite([[8]], y=100)]
        self.chosen = 0
        super().__init__("walk", [Level(sprites)], Camera(), available_actions=[1, 2, 3, 4, 5])

    def step(self):
        key, sprites = self.action.id.value, self.current_level.get_sprites()
        self.chosen ^= key == 5
        sprites[self.chosen].move({3: -1, 4: 1}.get(key, 0), {1: -1, 2: 1}.get(key, 0))
        if (sprites[0].x, sprites[0].y) == (30, 30) and sprites[1].x >= 2:
            self.next_level()
        self.complete_action()
"""


def test_a_route_is_cut_even_if_the_graph_merges_its_own_states(write_game):
    _, down, _, right, turn = map(Action, range(1, 6))
    hidden = turn, right, right, right, right, turn
    graph = first_level(write_game(source=OFF_SCREEN), access=Access.FRAMES).graph
    assert graph.clears((*hidden, *[right] * 30, *hidden, *[down] * 30))
    shortener = Shortener(graph, None, None)
    shortener.work(20_000)
    assert len(shortener.route) <= 66
