import json
import re

import pytest
from loopback import FAULTS, at_random, faulty_proxy, on_commands, real_server

from planner.actions import RESET, Action
from planner.findings import Stop
from planner.live.policy import RandomPolicy
from planner.results.solution import Kind, load_solution, solution_path
from planner.results.verify import verify
from planner.runs.play import Rules, play_local, play_remote
from planner.worlds.remote.card import Card
from planner.worlds.remote.client import Server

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
    assert (remote.levels, remote.scorecard) == (local.levels, local.scorecard)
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


def test_solve_on_a_competition_server_hands_its_card_to_play(write_game, games_dir, cli, tmp_path):
    write_game()
    key = {"ARC_API_KEY": "a-secret-key"}
    with real_server(games_dir, competition=True) as (url, _):
        refusal = cli("solve", "--url", url, env=key, code=1).stderr
        played = cli(*re.search("use planner (.*)", refusal)[1].split(), env=key)
    assert "3 of 3 levels" in played.stdout
    written = [path.read_text() for path in (tmp_path / "runs").rglob("*.json")]
    assert written and "a-secret-key" not in "".join([*written, played.stdout, played.stderr])


def test_solve_and_replay_on_a_server(write_game, games_dir, cli, tmp_path):
    game, closed = write_game(), []
    with real_server(games_dir, on_scorecard_close=closed.append) as (url, _):
        cli("solve", "--url", url, "--steps", 1500, "--out", "run")
        path = solution_path(tmp_path / "run", game.id)
        solution = load_solution(path)
        assert [len(route) for route in solution.routes] == [2, 3, 4]
        assert verify(game, solution).solution.scorecard == solution.scorecard

        damaged = json.loads(path.read_text())
        damaged["levels"][1]["frames"][1] = "0" * 16
        path.write_text(json.dumps(damaged))
        refusal = cli("replay", "run", "--url", url, code=1).stderr
    assert "level 2, action 2 (ACTION4): the frame differs" in refusal
    assert "replay" in closed[-1].tags
    assert closed[-1].total_actions == 4
