import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from arcengine import FrameData, GameAction, GameState
from loopback import faulty_proxy, on_commands, real_server

from planner.actions import Action
from planner.live.agent import MOST_FAILURES, PlannerAgent
from planner.runs.play import Rules, play_local
from planner.worlds.catalog.lookup import BUNDLED
from planner.worlds.toolkit import arc_agi


class Hosted(PlannerAgent):
    """The agent, driven as the framework drives it."""

    MAX_ACTIONS = 30

    def __init__(self, arc_env, seed=0):
        self.arc_env, self.SEED, self.sent = arc_env, seed, []

    def _convert_raw_frame_data(self, raw):
        fields = raw.model_dump(include={"state", "levels_completed", "available_actions"})
        return FrameData(frame=[grid.tolist() for grid in raw.frame], **fields)

    def main(self, before_sending=lambda: None):
        frames = [FrameData(levels_completed=0)]
        while not self.is_done(frames, frames[-1]):
            latest = self._convert_raw_frame_data(self.arc_env.observation_space)
            action = self.choose_action(frames, latest)
            before_sending()
            frames.append(self.do_action_request(action))
        return frames[-1]


def client(url):
    quiet = logging.Logger("client")
    quiet.addHandler(logging.NullHandler())
    return arc_agi.Arcade("test-key", url, arc_agi.OperationMode.ONLINE, logger=quiet)


def listen(agent):
    step = agent.arc_env.step

    def note(action, data):
        agent.sent.append(Action(action.value, **data))
        return step(action, data=data)

    agent.arc_env.step = note
    return agent


def test_each_thread_sends_the_clicks_of_a_local_play(bundled, tmp_path):
    (game,) = [game for game in bundled if game.id.startswith("lamp")]
    # Both threads choose before either sends, so the click kept on GameAction is the other's.
    both_chose = threading.Barrier(2, timeout=120)
    with real_server(BUNDLED) as (url, _), ThreadPoolExecutor(2) as threads:
        agents = [listen(Hosted(client(url).make(game.id), seed)) for seed in (0, 1)]
        list(threads.map(lambda agent: agent.main(both_chose.wait), agents))
    assert agents[0].sent != agents[1].sent
    for agent in agents:
        local = play_local(game, tmp_path, Rules(agent.MAX_ACTIONS, agent.SEED))
        assert agent.sent == [a for route in (*local.routes, local.unfinished) for a in route]


def test_a_game_not_yet_begun_is_reset():
    agent, blank = Hosted(None), FrameData(levels_completed=0)
    assert not agent.is_done([blank], blank)
    assert agent.choose_action([blank], blank) is GameAction.RESET


@pytest.mark.parametrize("competition", [False, True])
def test_the_agent_wins_through_failed_requests(write_game, games_dir, competition):
    game, rule = write_game(), on_commands({2: "lost", 4: "429", 6: "dropped"})
    with real_server(games_dir, competition) as (url, _), faulty_proxy(url, rule) as (proxy, seen):
        assert Hosted(client(proxy).make(game.id)).main().state is GameState.WIN
    assert seen["lost"] == seen["429"] == seen["dropped"] == 1


def test_the_agent_gives_up_on_a_dead_server(write_game, games_dir, monkeypatch):
    game, rule = write_game(), on_commands(dict.fromkeys(range(1, 100), "500"))
    monkeypatch.setattr("time.sleep", lambda _: None)
    with real_server(games_dir) as (url, _), faulty_proxy(url, rule) as (proxy, seen):
        Hosted(client(proxy).make(game.id)).main()
    assert seen["500"] == MOST_FAILURES
