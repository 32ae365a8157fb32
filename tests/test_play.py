import itertools
import json
import re
import shlex
from types import SimpleNamespace

import pytest
from flask import request
from loopback import FAULTS, at_random, faulty_proxy, on_commands, real_server

import planner
from planner.actions import RESET, Action
from planner.findings import Stop
from planner.live.policy import RandomPolicy
from planner.results.solution import Kind, load_solution, solution_path
from planner.results.verify import verify
from planner.runs.play import Rules, play_local, play_remote
from planner.worlds.remote.card import Card
from planner.worlds.remote.client import Server

KEY = "a-secret-key"
LOSE_AT_LEFT_EDGE = "if me.x + move < 0: self.lose()"


def play_at(url, game, out, rules):
    (solution,) = play_remote(Card(Server(url, first_wait=0.001), []), [game.id], out, rules)
    assert load_solution(solution_path(out, game.id)) == solution
    return solution


def always(action, fail_after=None, error=None):
    class Policy(RandomPolicy):
        sent = 0

        def choose(self, seen):
            self.sent += 1
            if self.sent - 1 == fail_after:
                raise error
            return action

    return Policy


def test_every_action_is_saved_and_replays_to_the_same_scorecard(write_game, tmp_path):
    game = write_game(on_step=LOSE_AT_LEFT_EDGE)
    solution = play_local(game, tmp_path, Rules(25, seed=1, policy=RandomPolicy))
    sent = [action for route in (*solution.routes, solution.unfinished) for action in route]
    assert solution.levels and solution.unfinished and RESET in sent
    assert len(sent) == solution.scorecard.actions == 25
    assert (solution.kind, solution.stop) == (Kind.FIRST_CONTACT, Stop.OUT_OF_STEPS)
    verdict = verify(game, solution)
    assert (verdict.fault, verdict.solution.scorecard) == (None, solution.scorecard)


@pytest.mark.parametrize("competition", [False, True])
def test_a_server_gets_the_actions_of_a_local_play(write_game, games_dir, tmp_path, competition):
    game = write_game(on_step=LOSE_AT_LEFT_EDGE)
    local = play_local(game, tmp_path / "local", Rules(100))
    with real_server(games_dir, competition) as (url, _):
        remote = play_at(url, game, tmp_path / "remote", Rules(100))
    assert local.stop is Stop.WON
    assert (remote.routes, remote.intents) == (local.routes, local.intents)
    assert remote.scorecard.but(card=None) == local.scorecard
    assert remote.baselines == game.baselines


@pytest.mark.parametrize("competition", [False, True])
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("number", [2, 3, 9], ids=["clear", "after", "win"])
def test_one_fault_loses_no_level(write_game, games_dir, tmp_path, competition, fault, number):
    game = write_game()
    with (
        real_server(games_dir, competition) as (url, _),
        faulty_proxy(url, on_commands({number: fault})) as (proxy, _),
    ):
        solution = play_at(proxy, game, tmp_path, Rules(40, policy=always(Action(4))))
    assert (solution.stop, len(solution.levels)) == (Stop.WON, 3)
    assert verify(game, solution).fault is None


@pytest.mark.parametrize("competition", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_player_wins_through_many_faults(write_game, games_dir, tmp_path, competition, seed):
    game, faults = write_game(on_step=LOSE_AT_LEFT_EDGE), at_random(0.2, seed)
    rule = lambda path: faults(path) if "ACTION" in path else None  # noqa: E731
    with real_server(games_dir, competition) as (url, _), faulty_proxy(url, rule) as (proxy, _):
        solution = play_at(proxy, game, tmp_path, Rules(300))
    verdict = verify(game, solution)
    assert (solution.stop, verdict.fault) == (Stop.WON, None)
    assert len(solution.intents) == sum(map(len, solution.routes)) and all(solution.intents)
    assert solution.notes or verdict.solution.scorecard.score == solution.scorecard.score


def test_ctrl_c_keeps_what_was_sent(write_game, tmp_path):
    game = write_game()
    play_local(game, tmp_path, Rules(policy=always(Action(4), 3, KeyboardInterrupt)))
    saved = load_solution(solution_path(tmp_path, game.id))
    assert (saved.stop, len(saved.levels), len(saved.unfinished)) == (Stop.INTERRUPTED, 1, 1)


def test_results_are_saved_though_the_card_will_not_close(write_game, games_dir, tmp_path):
    game, rule = write_game(), lambda path: "503" if path.endswith("close") else None
    with real_server(games_dir) as (url, _), faulty_proxy(url, rule) as (proxy, _):
        card = Card(Server(proxy, first_wait=0, tries=3), [])
        (solution,) = play_remote(card, [game.id], tmp_path, Rules())
    assert solution.stop is Stop.WON
    assert load_solution(solution_path(tmp_path, game.id)).scorecard.score > 0


def test_the_command_plays_once_and_never_overwrites(write_game, games_dir, cli):
    write_game()
    command = "play", "--games-dir", games_dir, "--out", "run"
    assert "3 levels, score" in cli(*command).stdout
    assert "already holds a result" in cli(*command, code=1).stderr
    assert "First contact" in cli("compare", "run").stdout


def behind_a_balancer(arcade, app):
    """Only the cookie given out with a card leads to the back end that knows the card."""

    @app.before_request
    def route():
        if not request.path.endswith(("games", "open")) and request.cookies.get("to") != KEY:
            return {"message": "no such card here"}, 404

    @app.after_request
    def stick(response):
        if request.path.endswith(("games", "open")):
            response.set_cookie("to", KEY if request.path.endswith("open") else "elsewhere")
        return response


def test_solve_on_a_competition_server_hands_its_card_to_play(write_game, games_dir, cli, tmp_path):
    write_game()
    key = {"ARC_API_KEY": KEY}
    with real_server(games_dir, competition=True, extra_api_routes=behind_a_balancer) as (url, _):
        refusal = cli("solve", "--url", url, "--out", "my run", env=key, code=1).stderr
        played = cli(*shlex.split(re.search("use planner (.*)", refusal)[1]), env=key)
    assert "3 of 3 levels" in played.stdout
    written = [path.read_text() for path in tmp_path.rglob("*.json")]
    assert KEY not in "".join([*written, played.stdout, played.stderr])


def test_a_competition_card_counts_the_games_not_played(write_game, games_dir, cli, tmp_path):
    write_game(), write_game("idle-v1")
    closed = []
    with real_server(games_dir, on_scorecard_close=closed.append) as (url, _):
        played = cli("play", "walk", "--url", url, "--competition", "--out", "run").stdout
    (total,) = planner.compare(tmp_path / "run").totals
    assert closed[0].competition_mode
    assert total.cards[0].score == closed[0].score == total.score / 2 > 0
    assert "(mean of 1 game)" in played
    assert f"{closed[0].score:.2f} (mean of 2 games, counting any not played as 0)" in played
    assert not list(tmp_path.glob("run/card-*"))


def test_games_share_what_is_left_of_a_cards_life(write_game, games_dir, tmp_path, monkeypatch):
    ids = [write_game().id, write_game("next-v1").id]
    with real_server(games_dir) as (url, _):
        card = Card(Server(url), [])
        hours = itertools.count(step=3600)
        with monkeypatch.context() as patch:  # Each look at the clock takes an hour.
            clock = SimpleNamespace(monotonic=lambda: next(hours), process_time=lambda: 0)
            patch.setattr("planner.runs.play.time", clock)
            played = play_remote(card, ids, tmp_path, Rules(policy=always(Action(3))))
    assert [solution.stop for solution in played] == [Stop.OUT_OF_TIME] * 2
    assert 0 < played[0].scorecard.actions < played[1].scorecard.actions < 24


@pytest.mark.parametrize(
    ("on_step", "cause"),
    [("raise SystemExit(0)", "sys.exit(0)"), ("__import__('os')._exit(0)", "exited with code 0")],
)
def test_an_unruly_game_keeps_its_levels_and_stops_no_other(
    write_game, games_dir, tmp_path, capfd, on_step, cause
):
    write_game(on_step="print('noise')")
    write_game("quit-v1", on_step=f"if self.level_index: {on_step}")
    run = planner.play(out=tmp_path / "run", games_dir=games_dir, max_actions=100, jobs=2)
    unruly, sound = run.solutions
    assert (sound.stop, unruly.stop, len(unruly.levels)) == (Stop.WON, Stop.FAILED, 1)
    assert unruly.scorecard.score > 0 and cause in unruly.detail
    assert run.problems == [f"quit-v1: {unruly.detail}"]
    assert load_solution(solution_path(tmp_path / "run", "quit-v1")) == unruly
    assert capfd.readouterr().out == ""


def test_solve_and_replay_on_a_server(write_game, games_dir, cli, tmp_path):
    game, closed = write_game(), []
    with real_server(games_dir, on_scorecard_close=closed.append) as (url, _):
        cli("solve", "--url", url, "--steps", 1500, "--out", "run")
        path = solution_path(tmp_path / "run", game.id)
        solution = load_solution(path)
        assert [len(route) for route in solution.routes] == [2, 3, 4]
        assert verify(game, solution).solution.scorecard == solution.scorecard.but(card=None)

        damaged = json.loads(path.read_text())
        damaged["levels"][1]["frames"][1] = "0" * 16
        path.write_text(json.dumps(damaged))
        refusal = cli("replay", "run", "--url", url, code=1).stderr
    assert "level 2, action 2 (ACTION4): the frame differs" in refusal
    assert "replay" in closed[-1].tags
    assert closed[-1].total_actions == 4
