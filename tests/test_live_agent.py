"""The agent. The tests inside the real framework need a checkout of it in ARC_AGENTS."""

import json
import logging
import platform
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import framework
import psutil
import pytest
import requests
from arcengine import FrameData, GameAction, GameState
from loopback import at_random, faulty_proxy, on_commands, real_server
from requests.adapters import HTTPAdapter

from planner.actions import RESET, Action
from planner.live.agent import MOST_FAILURES, PlannerAgent
from planner.live.turns import Turns
from planner.runs.play import Rules, play_local
from planner.worlds.catalog.lookup import BUNDLED
from planner.worlds.toolkit import arc_agi


class Host:
    """Drives and records an agent as the framework does, and notes what it sends."""

    def __init__(self, arc_env, seed=0, before_sending=lambda: None):
        self.arc_env, self.SEED, self.before_sending = arc_env, seed, before_sending
        self.frames, self.sent = [FrameData()], []

    def main(self):
        while not self.is_done(self.frames, self.frames[-1]):
            latest = self._convert_raw_frame_data(self.arc_env.observation_space)
            action = self.choose_action(self.frames, latest)
            self.before_sending()
            frame = self.do_action_request(action)
            self.sent.append(Action(frame.action_input.id.value, **frame.action_input.data))
            self.append_frame(frame)

    def append_frame(self, frame):
        self.frames.append(frame)
        if hasattr(self, "recorder"):
            with self.recorder.filename.open("a") as file:
                print(json.dumps({"data": frame.model_dump(mode="json")}), file=file)

    def cleanup(self, scorecard=None):
        pass


@pytest.fixture
def hosted(monkeypatch):
    """A new agent class. The throttle that it puts into `requests` goes when the test ends."""
    monkeypatch.setattr(HTTPAdapter, "send", HTTPAdapter.send)
    monkeypatch.setattr("time.sleep", lambda _: None)
    return type("Hosted", (PlannerAgent, Host), {"MAX_ACTIONS": 60})


def client(url):
    quiet = logging.Logger("client")
    quiet.addHandler(logging.NullHandler())
    return arc_agi.Arcade("test-key", url, arc_agi.OperationMode.ONLINE, logger=quiet)


def played(agent):
    agent.main()
    return agent


def sent_locally(game, out, max_actions, seed=0):
    local = play_local(game, out, Rules(max_actions, seed))
    return [action for route in (*local.routes, local.unfinished) for action in route]


def test_each_thread_sends_the_clicks_of_a_local_play(hosted, bundled, tmp_path):
    (game,) = [game for game in bundled if game.id.startswith("lamp")]
    hosted.MAX_ACTIONS = 12
    # Both threads choose before either sends, so the click kept on GameAction is the other's.
    both_chose = threading.Barrier(2, timeout=120)
    with real_server(BUNDLED) as (url, _), ThreadPoolExecutor(2) as threads:
        agents = [hosted(client(url).make(game.id), seed, both_chose.wait) for seed in (0, 1)]
        list(threads.map(played, agents))
    for agent in agents:
        assert agent.sent == sent_locally(game, tmp_path, agent.MAX_ACTIONS, agent.SEED)
        assert len(agent.frames) == 1 and "player" not in vars(agent)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators differ")
def test_a_finished_game_gives_its_memory_back(hosted, monkeypatch):
    megabytes, lasting, peak = lambda: psutil.Process().memory_info().rss >> 20, [], []

    def fill(agent):
        """200 MB of frames in a cycle, among blocks that outlive the game."""
        graph = agent.player.graph = []
        graph.append(graph)
        for _ in range(500):
            graph += [bytearray(b"x" * 4096) for _ in range(100)]
            lasting.append(bytearray(4096))
        peak.append(megabytes())

    monkeypatch.setattr(Host, "main", fill)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(played, hosted(object())).result()
        assert megabytes() < peak[0] - 100


def test_a_game_not_yet_begun_is_reset(hosted):
    agent, blank = hosted(object()), FrameData(levels_completed=0)
    assert not agent.is_done([blank], blank)
    assert agent.choose_action([blank], blank) is GameAction.RESET


def test_requests_turned_away_change_nothing(hosted, write_game, games_dir, tmp_path):
    game, answers = write_game(), iter(["429", "503", "429", None] * 100)
    with real_server(games_dir) as (url, _), faulty_proxy(url, lambda _: next(answers)) as (to, _):
        arcade = client(to)
        agent = played(hosted(arcade.make(game.id)))
        (run,) = arcade.close_scorecard().environments[0].runs
    assert agent.sent == sent_locally(game, tmp_path, agent.MAX_ACTIONS)
    assert (run.state, run.actions) == (GameState.WIN, len(agent.sent))


@pytest.mark.parametrize("competition", [False, True])
@pytest.mark.parametrize("fault", ["500", "dropped", "lost"])
def test_failures_just_after_a_clear_never_restart_the_game(
    hosted, write_game, games_dir, tmp_path, competition, fault
):
    game = write_game()
    after = len(play_local(game, tmp_path, Rules(60)).routes[0]) + 1
    rule = on_commands(dict.fromkeys(range(after, after + 4), fault))
    with real_server(games_dir, competition) as (url, _), faulty_proxy(url, rule) as (proxy, _):
        agent = played(hosted(client(proxy).make(game.id)))
    assert RESET not in agent.sent[after - 1 : after + 4]
    assert agent.frames[-1].state is GameState.WIN


def test_a_death_whose_reply_is_lost_is_followed_by_a_reset(hosted, write_game, games_dir):
    game = write_game(on_step="if move: self.lose()")
    hosted.MAX_ACTIONS = 3
    with real_server(games_dir) as (url, _), faulty_proxy(url, on_commands({1: "lost"})) as (to, _):
        agent = played(hosted(client(to).make(game.id)))
    assert (agent.sent[-1], agent.frames[-1].state) == (RESET, GameState.NOT_FINISHED)


def test_a_failed_opening_is_tried_again(hosted, write_game, games_dir):
    game = write_game()
    with real_server(games_dir) as (url, _), faulty_proxy(url, on_commands({0: "500"})) as (to, _):
        assert played(hosted(client(to).make(game.id))).frames[-1].state is GameState.WIN


def recorded(agent, arcade, path):
    """Play, and close the card. Returns the ids of the recorded actions."""
    agent.recorder = SimpleNamespace(filename=path)
    played(agent).cleanup(arcade.close_scorecard())
    return [json.loads(row)["data"]["action_input"]["id"] for row in path.read_text().splitlines()]


@pytest.mark.parametrize("competition", [False, True])
@pytest.mark.parametrize(
    ("on_step", "faults"),
    [
        ("", {0: "500"}),
        ("", {2: "500", 5: "dropped"}),
        ("", {2: "lost", 3: "lost", 6: "lost"}),
        ("assert move >= 0", {}),
    ],
    ids=["opening", "never arrived", "arrived", "raised"],
)
def test_the_recording_holds_the_actions_that_the_game_took(
    hosted, write_game, games_dir, tmp_path, competition, on_step, faults
):
    game, taken = write_game(on_step=on_step), []
    note = lambda _, reply: taken.append(reply.action_input.id.value)  # noqa: E731
    with (
        real_server(games_dir, competition, renderer=note) as (url, _),
        faulty_proxy(url, on_commands(faults)) as (proxy, _),
    ):
        arcade = client(proxy)
        agent = hosted(arcade.make(game.id))
        ids = recorded(agent, arcade, tmp_path / "recording.jsonl")
    assert ids == taken[1:]
    assert (len(ids) == len(agent.sent)) == ("lost" in faults.values())


def test_a_recording_that_cannot_be_settled_is_named(
    hosted, write_game, games_dir, tmp_path, caplog
):
    game, rule = write_game(), on_commands({1: "lost", 3: "500"})
    with real_server(games_dir, True) as (url, _), faulty_proxy(url, rule) as (proxy, _):
        arcade = client(proxy)
        recorded(hosted(arcade.make(game.id)), arcade, tmp_path / "recording.jsonl")
    assert "lacks 2 unanswered actions, of which the server counted 1" in caplog.text


def test_the_agent_gives_up_on_a_dead_server(hosted, write_game, games_dir):
    game, rule = write_game(), on_commands(dict.fromkeys(range(1, 100), "500"))
    with real_server(games_dir) as (url, _), faulty_proxy(url, rule) as (proxy, seen):
        hosted(client(proxy).make(game.id)).main()
    assert seen["500"] == MOST_FAILURES


class ByPosition(HTTPAdapter):
    """As CacheControl's adapter does."""

    def send(self, request, stream=False, timeout=None, verify=True, cert=None, proxies=None):
        return super().send(request, stream, timeout, verify, cert, proxies)


@pytest.mark.parametrize(
    ("path", "headers", "statuses", "timeout"),
    [
        ("healthcheck", {"X-API-Key": "key"}, [429], 7),
        ("games", {}, [429], 7),
        ("games", {"X-API-Key": "key"}, [429, 200], 30),
    ],
    ids=["another path", "another service", "ours"],
)
def test_other_clients_and_wrappers_keep_working(
    hosted, games_dir, path, headers, statuses, timeout
):
    plain, seen, faults = HTTPAdapter.send.__wrapped__, [], iter(["429"])

    def traced(adapter, request, stream, timeout, verify, cert, proxies):
        response = plain(adapter, request, stream, timeout, verify, cert, proxies)
        seen.append((response.status_code, stream, timeout))
        return response

    HTTPAdapter.send = traced  # The fixture puts the original back.
    type("Later", (PlannerAgent, Host), {})
    with (
        real_server(games_dir) as (url, _),
        faulty_proxy(url, lambda _: next(faults, None)) as (proxy, _),
        requests.Session() as session,
    ):
        session.mount("http://", ByPosition())
        reply = session.get(f"{proxy}/api/{path}", headers=headers, stream=True, timeout=7)
    assert reply.status_code == statuses[-1]
    assert seen == [(status, True, timeout) for status in statuses]


def test_games_share_one_budget_of_time(hosted, monkeypatch):
    now = 0.0
    monkeypatch.setattr("time.monotonic", lambda: now)
    turns, games, ends = Turns(seconds=90, at_once=1), "abc", []
    for game in games:
        turns.join(game)
    for game in games:
        with turns.take(game) as end:
            ends.append(end)
            now = 10 if game == "a" else end  # The first is won early.
    assert ends == [30, 50, 90]
    hosted.SECONDS = 0
    assert played(hosted(object())).sent == []


def test_the_agent_imports_without_what_windows_lacks():
    code = """if True:
        import os, signal, sys, arc_agi, numba, psutil
        sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
        del os.fork, os.setsid, os.sched_getaffinity, signal.SIGUSR1, signal.SIGKILL, signal.SIGALRM
        import planner.live.agent
    """
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("fault", ["429", "500", "lost"])
def test_the_real_framework_plays_through_faults_and_plays_back(
    write_game, games_dir, tmp_path, fault
):
    folder = framework.set_up(framework.checkout("ARC_AGENTS"), tmp_path / "framework")
    ids, closed = [write_game(f"walk{n}-v1", class_name=f"Walk{n}").id for n in range(3)], []
    faults = at_random(0.2, seed=1, faults=[fault])
    rule = lambda path: faults(path) if fault == "429" or "ACTION" in path else None  # noqa: E731
    with (
        real_server(games_dir, True, on_scorecard_close=closed.append) as (url, _),
        faulty_proxy(url, rule) as (proxy, _),
    ):
        assert framework.start(folder, proxy).wait(300) == 0
    with real_server(games_dir, True, on_scorecard_close=closed.append) as (url, _):
        (recording,) = folder.glob(f"recordings/{ids[0]}.*")
        assert framework.start(folder, url, "-a", recording.name, "-g", ids[0]).wait(300) == 0
    assert [card.total_levels_completed for card in closed] == [9, 3]
    play, playback = (card.find_environment(ids[0]).runs[0] for card in closed)
    assert (playback.level_actions, playback.score) == (play.level_actions, play.score)
