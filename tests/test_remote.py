import time
from datetime import UTC, datetime

import pytest
from loopback import FAULTS, Late, at_random, faulty_proxy, on_commands, real_server

from planner.actions import RESET, Action, Status, frame_hash
from planner.errors import PlannerError
from planner.worlds.remote.card import LIFE, Card, Ticket, find_remote_games
from planner.worlds.remote.client import Server
from planner.worlds.remote.session import RemoteSession
from planner.worlds.remote.throttle import PUBLIC_RATE
from planner.worlds.toolkit import LocalSession

LEFT, RIGHT = Action(3), Action(4)
WANDER = [RIGHT, LEFT, RIGHT, RESET, RIGHT, RIGHT, RIGHT, RESET, *[RIGHT] * 7]


def quick(url, **options):
    return Server(url, first_wait=0.001, **options)


def view(seen):
    return frame_hash(seen.grid), seen.status, seen.levels


@pytest.fixture
def game(write_game):
    return write_game()


@pytest.fixture
def url(game, games_dir):
    with real_server(games_dir) as (url, _):
        yield url


def test_a_remote_play_shows_what_a_local_one_does(game, url):
    local = LocalSession(game)
    with Card(quick(url), []) as card:
        remote = RemoteSession(card, game.id)
        for action in WANDER:
            assert view(remote.step(action)) == view(local.step(action))
    assert remote.last.status is Status.WON
    assert card.total.score == local.scorecard().score


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("number", [1, 4, 6, 15], ids=["move", "reset", "clear", "win"])
def test_step_hides_one_fault(game, url, fault, number):
    local = LocalSession(game)
    with faulty_proxy(url, on_commands({number: fault})) as (proxy, faults):
        remote = RemoteSession(Card(quick(proxy), []), game.id)
        for action in WANDER[:-1]:
            assert view(remote.step(action)) == view(local.step(action))
        assert remote.step(RIGHT).status is Status.WON
    assert faults[fault] == 1


@pytest.mark.parametrize("seed", range(3))
def test_step_hides_many_faults(game, url, seed):
    local = LocalSession(game)
    with faulty_proxy(url, at_random(0.3, seed)) as (proxy, _):
        remote = RemoteSession(Card(quick(proxy), []), game.id)
        for action in WANDER[:-1]:
            assert view(remote.step(action)) == view(local.step(action))


@pytest.mark.parametrize(
    ("fault", "counted"), [("429", 1), ("500", 1), ("dropped", 1), ("lost", 2)]
)
def test_an_action_is_applied_exactly_once(game, url, fault, counted):
    with faulty_proxy(url, on_commands({1: fault})) as (proxy, _), Card(quick(proxy), []) as card:
        remote = RemoteSession(card, game.id)
        assert remote.send(RIGHT) == (fault != "lost")
    sent = [entry.action for entry in remote.log.levels()[0]]
    assert sent.count(RIGHT) == 1
    assert card.runs[remote.guid]["actions"] == len(sent) == counted


def time_out_soon(server, action):
    """Other requests keep the usual limit, so a busy machine cannot fail them."""
    usual, hasty = server.send, quick(server.url, timeout=0.1).send
    server.send = lambda path, body: (hasty if f"ACTION{action.id}" in path else usual)(path, body)


@pytest.mark.parametrize("competition", [False, True])
@pytest.mark.parametrize("shown", ["silence", "504", "dropped"])
def test_an_action_that_lands_late_is_neither_resent_nor_overtaken(
    game, games_dir, monkeypatch, competition, shown
):
    late, waits = Late(shown), []

    def wait(seconds):
        waits.append(seconds)
        if len(waits) == 5:
            late.land()

    with (
        real_server(games_dir, competition) as (url, _),
        faulty_proxy(url, on_commands({1: late})) as (proxy, _),
        Card(quick(proxy), []) as card,
    ):
        remote = RemoteSession(card, game.id)
        time_out_soon(card.server, RIGHT)
        monkeypatch.setattr(time, "sleep", wait)
        assert not remote.send(RIGHT)
    counts = card.runs[remote.guid]["level_actions"]
    sent = [entry.action for entry in remote.log.levels(counts)[0]]
    assert sent == [RIGHT, RESET if competition else LEFT]
    assert (counts[0], card.runs[remote.guid]["resets"]) == (2, competition)


def test_an_action_that_lands_after_all_waiting_ends_the_play(game, url):
    late, commands = Late("504"), iter(range(9))

    def rule(path):
        number = next(commands) if "/cmd/" in path else None
        if number == 2:
            late.land()
        return late if number == 1 else None

    with faulty_proxy(url, rule) as (proxy, _), pytest.raises(PlannerError, match="applied twice"):
        RemoteSession(Card(quick(proxy), []), game.id).send(RIGHT)


def test_a_game_that_hangs_is_given_up_at_the_second_time_out(game, url):
    hung = Late("silence")
    with faulty_proxy(url, lambda path: hung if "ACTION" in path else None) as (proxy, faults):
        remote = RemoteSession(Card(quick(proxy), []), game.id)
        time_out_soon(remote.card.server, RIGHT)
        with pytest.raises(PlannerError, match="keeps timing out on walk-v1"):
            remote.send(RIGHT)
    assert faults[hung] == 2


def test_a_game_that_raises_plays_on(write_game, games_dir):
    game = write_game(on_step="assert move >= 0")
    with real_server(games_dir) as (url, _), Card(quick(url), []) as card:
        remote = RemoteSession(card, game.id)
        assert remote.step(LEFT).status is Status.RAISED
        assert remote.step(RIGHT).status is Status.PLAYING


def test_figures_survive_a_lost_closing_reply(game, url):
    faults = iter(["lost"])
    rule = lambda path: next(faults, None) if path.endswith("close") else None  # noqa: E731
    with faulty_proxy(url, rule) as (proxy, _), Card(quick(proxy), []) as card:
        remote = RemoteSession(card, game.id)
        remote.step(RIGHT)
    assert card.runs[remote.guid]["actions"] == 1


def test_an_idle_card_is_kept_alive_at_no_cost(game, games_dir):
    with real_server(games_dir) as (url, arcade), Card(quick(url), [], idle=0.05) as card:
        remote = RemoteSession(card, game.id)
        held = arcade.scorecard_manager.scorecards[card.id]
        idle_since, deadline = held.last_update, time.monotonic() + 20
        while held.last_update == idle_since and time.monotonic() < deadline:
            time.sleep(0.01)
        assert held.last_update > idle_since
        assert [remote.step(RIGHT).levels for _ in range(2)] == [0, 1]
    assert card.runs[remote.guid]["actions"] == 2


def test_requests_keep_under_the_rate(url):
    server = Server(url, rate=1200)
    began = time.monotonic()
    for _ in range(4):
        server.ask("games")
    assert time.monotonic() - began >= 3 * 0.05


def test_the_rate_limit_is_off_on_loopback_only():
    assert Server("http://127.0.0.1:1").throttle.interval == 0  # Making a Server sends nothing.
    assert Server("https://example.invalid").throttle.interval == 60 / PUBLIC_RATE


def test_waits_double_until_it_gives_up(url, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    with (
        faulty_proxy(url, lambda _: "429") as (proxy, _),
        pytest.raises(PlannerError, match="keeps failing: HTTP 429"),
    ):
        Server(proxy, first_wait=1, tries=4).ask("games")
    assert waits == pytest.approx([1, 2, 4], abs=0.49)


def test_a_refusal_does_not_quote_the_key(game, url, monkeypatch):
    monkeypatch.setenv("ARC_API_KEY", "first-key")
    remote = RemoteSession(Card(quick(url), []), game.id)
    monkeypatch.setenv("ARC_API_KEY", "second-key")
    remote.card.server = quick(url)
    with pytest.raises(PlannerError, match=r"does not match API key \[key\]$"):
        remote.step(RIGHT)


def test_games_are_found_by_the_names_people_type(game, url):
    assert find_remote_games(quick(url), ["WALK ", game.id]) == [game.id]
    with pytest.raises(PlannerError, match="has no game 'run'; it has walk-v1"):
        find_remote_games(quick(url), ["run"])


def test_a_bad_address_gets_one_line(closed_url):
    with pytest.raises(PlannerError, match="cannot connect"):
        find_remote_games(quick(closed_url))
    for typed in ("127.0.0.1:8001", "http://", "http://127.0.0.1:port"):
        with pytest.raises(PlannerError, match="is not a URL"):
            Server(typed)


def test_a_lost_reply_is_settled_by_a_scorecard_of_the_documented_shape(game, url, monkeypatch):
    with faulty_proxy(url, on_commands({1: "lost"})) as (proxy, _), Card(quick(proxy), []) as card:
        ask = card.server.ask  # The toolkit gives that shape for a whole card only.
        monkeypatch.setattr(
            card.server, "ask", lambda path, *body: ask(path.removesuffix(f"/{game.id}"), *body)
        )
        remote = RemoteSession(card, game.id)
        assert not remote.send(RIGHT)
        assert card.tally(game.id, remote.guid) == (2, 0, "NOT_FINISHED")
        with pytest.raises(PlannerError, match="shows no play of else-v1"):
            card.tally("else-v1", remote.guid)


def test_no_play_begins_on_a_card_at_the_end_of_its_life(game, url):
    old = Ticket(card_id=Card(quick(url), []).id, opened=datetime.now(UTC) - LIFE)
    with Card(quick(url), [], old) as card, pytest.raises(PlannerError, match="its 24 hours"):
        RemoteSession(card, game.id)
    assert card.total.games == 0
