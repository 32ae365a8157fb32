import re

import drawing
import pytest
from searching import Heard, first_level, search

from planner import Access, Action, Settings, Status, Stop
from planner.explore.searches.lineup import FRAME_FACTS
from planner.explore.searches.queues import Queue
from planner.runs.attempt import attempt, open_world
from planner.worlds.catalog.lookup import find_game
from planner.worlds.native import pack_action
from planner.worlds.simulator.session import CompiledSession, LocalApiWorld
from planner.worlds.toolkit import LocalSession

RIGHT, LEFT = Action(4), Action(3)
KINDS = pytest.mark.parametrize("without", [(), ("compiler",)], ids=["compiled", "toolkit"])


def sent_in_run(monkeypatch, game, steps, *without):
    """Every action that the search's own session hears, and the outcome."""
    sent, step, relay = [], LocalSession.step, CompiledSession.relay
    with monkeypatch.context() as patch:
        patch.setattr(LocalApiWorld, "confirm", lambda *_: True)
        patch.setattr(CompiledSession, "relay", lambda s, *a: sent.append(a[0]) or relay(s, *a))
        settings = Settings(Access.API, None, steps, without=frozenset(without))
        world = open_world(game, settings)
        assert isinstance(world.session, CompiledSession) == ("compiler" not in without)
        patch.setattr("planner.runs.attempt.open_world", lambda *_: world)
        patch.setattr(LocalSession, "step", lambda s, a: sent.append(pack_action(a)) or step(s, a))
        return sent, attempt(game, settings, [], Heard())


@pytest.mark.parametrize("name", ["push", "lamp"])
def test_compiled_code_and_the_toolkit_hear_the_same_actions_and_all_count(monkeypatch, name):
    compiled, outcome = sent_in_run(monkeypatch, find_game(name), 8000)
    toolkit, _ = sent_in_run(monkeypatch, find_game(name), 8000, "compiler")
    assert compiled == toolkit and 0 in compiled
    assert outcome.cost.steps == min(len(compiled), 8000)


@pytest.mark.parametrize("uses_undo", [True, False])
def test_undo_is_sent_unless_it_is_switched_off(monkeypatch, uses_undo):
    sent, outcome = sent_in_run(monkeypatch, find_game("push"), 50_000, *["undo"] * (not uses_undo))
    assert outcome.stop is Stop.WON and (7 in sent) == uses_undo
    assert set(outcome.cost.backtracks) == {"walk", "reset", *["undo"] * uses_undo}


@KINDS
def test_stages_that_share_a_session_each_keep_their_place(write_game, without):
    world = open_world(write_game(), Settings(Access.API, without=frozenset(without)))
    second = world.enter([(RIGHT, RIGHT)])
    second.step(RIGHT)
    world.enter([]).step(RIGHT)
    second.step(RIGHT)
    assert second.step(RIGHT).levels == 2


@KINDS
def test_a_reset_is_the_games_own_and_rewinds_nothing_else(write_game, without):
    game = write_game(on_step="self.pace = getattr(self, 'pace', 0) + abs(move); move *= self.pace")
    stage = open_world(game, Settings(Access.API, without=frozenset(without))).enter([])
    assert stage.step(RIGHT).levels == 0
    stage.restart()
    stage.restart()
    assert stage.step(RIGHT).levels == 1 and stage.steps == 3


@KINDS
def test_a_game_that_has_just_reset_its_level_is_not_left_at_the_first(write_game, without):
    game = write_game(on_step="if move < 0: self.level_reset()")
    world = open_world(game, Settings(Access.API, without=frozenset(without)))
    stage = world.enter([(RIGHT, RIGHT)])
    stage.step(LEFT)
    stage.restart()
    assert [stage.step(RIGHT).levels for _ in range(3)] == [1, 1, 2]


@KINDS
def test_a_game_that_raised_is_played_anew(write_game, without):
    game = write_game(on_step="if move < 0: goal.set_position(7, 0); raise KeyError")
    stage = open_world(game, Settings(Access.API, without=frozenset(without))).enter([])
    assert stage.step(LEFT).status is Status.RAISED
    stage.restart()
    assert [stage.step(RIGHT).levels for _ in range(2)] == [0, 1]


@KINDS
def test_a_level_that_a_reset_does_not_restore_is_restarted_by_a_new_play(write_game, without):
    warms_up = """
        if move and self.level_index == 1 and not hasattr(self, "is_warm"):
            self.is_warm, move = True, 0
            goal.pixels[0, 0] = 8
    """
    routes, outcome = search(write_game(on_step=warms_up), 5000, *without, access=Access.API)
    assert (outcome.stop, len(routes[1]), outcome.notes) == (Stop.WON, 4, ())


def test_the_toolkit_takes_over_where_the_compiler_gives_up(write_game):
    game = write_game(on_step="if goal.x == 3: exec('pass')")
    routes, outcome = search(game, 5000, access=Access.API)
    assert len(routes) == 3 and "the toolkit takes over" in outcome.notes[0]


def roamed(toy, steps):
    """The cost of roaming among two pieces that cannot win, and the graph."""
    source = drawing.PIECES.replace("(56, 50)", "(57, 51)")
    graph = first_level(toy(source), access=Access.API, steps=10**6).graph
    queue, before = Queue(graph, "roam", families=FRAME_FACTS), graph.meter.reading()
    while graph.meter.reading(before).steps < steps:
        queue.run(100)
    return graph.meter.reading(before), graph


def test_roaming_finds_a_new_state_with_most_steps(toy):
    cost, _ = roamed(toy, 5000)
    assert cost.states > 0.5 * cost.steps


def test_a_foreseen_move_is_skipped_but_makes_no_edge(toy):
    _, graph = roamed(toy, 3000)
    closed = [node for node in graph.nodes if graph[node].breadth]
    assert any(len(list(graph.edges(node))) < len(graph.available(node)) for node in closed)
    for node in closed[:30]:
        for action, child in graph.edges(node):
            assert graph.reach(node) and graph.step(action) == child


def test_a_run_says_how_often_it_went_back_in_each_way(cli):
    said = cli("solve", "push", "--access", "api", "--steps", 5000, "--out", "run").stdout
    assert re.search(r"Went back: +[1-9][\d,]* times by undo, .* by walk, .* by reset", said)


@pytest.mark.parametrize("name", ["push", "lamp"])
def test_undrawn_replays_clear_the_game_and_every_action_counts(monkeypatch, name):
    taken, rush = [], CompiledSession.rush
    monkeypatch.setattr(CompiledSession, "rush", lambda *a: taken.append(rush(*a)) or taken[-1])
    sent, outcome = sent_in_run(monkeypatch, find_game(name), None)
    assert outcome.stop is Stop.WON and sum(taken) > 100
    assert outcome.cost.steps == len(sent) + sum(taken)


def test_an_undrawn_replay_that_leads_elsewhere_is_noticed(write_game):
    tires = "self.moves = getattr(self, 'moves', 0) + 1; move *= self.moves < 1000"
    graph = first_level(write_game(on_step=tires), access=Access.API).graph
    graph.play([RIGHT])
    there = graph.head.at
    graph.play([LEFT] * 3)
    assert graph.reach(there)
    graph.play([LEFT] * 1000)
    assert not graph.reach(there)
