"""The end of a competition's only card: interrupts, errors and a close that goes wrong."""

import re
import shlex
import subprocess
import sys
from queue import Queue

import pytest
from flask import request
from loopback import faulty_proxy, real_server

from planner.errors import PlannerError
from planner.findings import Stop
from planner.results.solution import load_solution, solution_path
from planner.runs.play import Rules, play_remote
from planner.worlds.remote.card import Card
from planner.worlds.remote.client import Server

GAMES = ["aaaa-v1", "bbbb-v1", "cccc-v1"]


@pytest.fixture(autouse=True)
def games(write_game):
    return [write_game(game_id) for game_id in GAMES]


def stopped(url, folder, arguments, at):
    """Run a command, and send SIGTERM while it waits on `at`: an action, and its game's number."""
    running, opened = Queue(), []

    def rule(path):
        opened.append(path.endswith("RESET"))
        if at[0] in path and sum(opened) == at[1] and not running.empty():
            running.get().terminate()
            return "dropped"

    with faulty_proxy(url, rule) as (proxy, _):
        command = [sys.executable, "-m", "planner", *arguments, "--url", proxy]
        process = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)
        running.put(process)
        said = process.communicate(timeout=300)[1]
    for ticket in folder.rglob("card-*.json"):  # The takeover goes straight to the server.
        ticket.write_text(ticket.read_text().replace(proxy, url))
    assert process.returncode == 130 and "Traceback" not in said, said
    return said.replace(proxy, url)


def advice(said):
    return shlex.split(re.search("use planner (.*)", said)[1])


@pytest.mark.parametrize(
    ("at", "levels"),
    [(("ACTION", 2), [3, 0, 3]), (("RESET", 2), [3, 3, 3])],
    ids=["in", "between"],
)
def test_sigterm_leaves_the_card_to_the_printed_command(games_dir, tmp_path, cli, at, levels):
    closed, out = [], tmp_path / "my run"
    with real_server(games_dir, True, on_scorecard_close=closed.append) as (url, _):
        said = stopped(url, tmp_path, ["play", "--out", out.name], at)
        assert not closed
        cli(*advice(said))
    (card,) = closed
    assert [card.find_environment(game).levels_completed for game in GAMES] == levels
    saved = [load_solution(solution_path(out, game)).scorecard for game in GAMES]
    assert [s.score for s in saved] == [card.find_environment(game).score for game in GAMES]
    assert {s.card.score for s in saved} == {card.score}
    assert not list(out.glob("card-*"))


@pytest.mark.parametrize(("competition", "game"), [(True, 3), (False, 2)])
def test_sigterm_closes_a_card_that_has_nothing_to_lose(games_dir, tmp_path, competition, game):
    closed = []
    with real_server(games_dir, competition, on_scorecard_close=closed.append) as (url, _):
        said = stopped(url, tmp_path, ["play"], ("ACTION", game))
    assert [card.total_levels_completed for card in closed] == [3 * (game - 1)]
    assert "still open" not in said


def test_an_interrupted_replay_hands_its_card_to_play(games_dir, tmp_path, cli):
    cli("play", "--games-dir", games_dir, "--out", "run", "--jobs", 1)
    closed = []
    with real_server(games_dir, True, on_scorecard_close=closed.append) as (url, _):
        cli(*advice(stopped(url, tmp_path, ["replay", "run"], ("RESET", 2))))
    assert [card.total_levels_completed for card in closed] == [9]


def test_a_folder_that_cannot_be_written_leaves_the_card_open(games_dir, tmp_path):
    (tmp_path / GAMES[1]).touch()
    with real_server(games_dir, True) as (url, arcade):
        card = Card(Server(url), [])
        with pytest.raises(PlannerError, match="cannot write"):
            play_remote(card, GAMES, tmp_path, Rules())
        assert card.id in arcade.scorecard_manager.scorecards
    assert load_solution(solution_path(tmp_path, GAMES[0])).stop is Stop.WON


def lose_the_close():
    faults = iter(["lost"])
    return lambda path: next(faults, None) if path.endswith("close") else None


def test_a_closed_card_is_read_when_the_closing_reply_is_lost(games_dir, tmp_path, cli):
    closed = []

    def show_closed_cards(arcade, app):  # As the API's manual says. The toolkit forgets them.
        @app.before_request
        def show():
            if closed and request.path.endswith(closed[0].card_id):
                return closed[0].model_dump(mode="json", exclude_none=True)

    options = {"extra_api_routes": show_closed_cards, "on_scorecard_close": closed.append}
    with (
        real_server(games_dir, True, **options) as (url, _),
        faulty_proxy(url, lose_the_close()) as (proxy, faults),
    ):
        printed = cli("play", "aaaa", "--url", proxy, "--out", "run").stdout
    assert faults["lost"] == 1 and f"scores {closed[0].score:.2f}" in printed
    saved = load_solution(solution_path(tmp_path / "run", GAMES[0]))
    assert saved.scorecard.card.score == closed[0].score > 0


@pytest.mark.parametrize("command", [("play", "aaaa"), ("replay", "run")])
def test_a_score_that_cannot_be_had_is_an_error(games_dir, cli, command):
    cli("play", "aaaa", "--games-dir", games_dir, "--out", "run")
    with (
        real_server(games_dir, True) as (url, _),
        faulty_proxy(url, lose_the_close()) as (proxy, _),
    ):
        (line,) = cli(*command, "--url", proxy, code=1).stderr.splitlines()
    assert line.endswith("is closed, but the server no longer shows its score")


def test_a_card_that_would_not_close_is_closed_by_the_printed_command(games_dir, tmp_path, cli):
    faults, closed = iter(["400"]), []
    rule = lambda path: next(faults, None) if path.endswith("close") else None  # noqa: E731
    with (
        real_server(games_dir, True, on_scorecard_close=closed.append) as (url, _),
        faulty_proxy(url, rule) as (proxy, _),
    ):
        said = cli("play", "aaaa", "--url", proxy, "--out", "run", code=1).stderr
        printed = cli(*advice(said)).stdout
    assert closed[0].total_levels_completed == 3 and f"scores {closed[0].score:.2f}" in printed
    assert load_solution(solution_path(tmp_path / "run", GAMES[0])).scorecard.card
