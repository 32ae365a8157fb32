"""Recordings and playbacks of plays on the toolkit's own server, beside its scorecard."""

import json

import pytest
from accounts import assert_losses_add_up
from arcengine import GameAction
from loopback import real_server
from par_runs import save_par
from pars import PAR_ROUTES, keys

import planner
from planner import Action
from planner.actions import RESET
from planner.worlds.catalog.lookup import BUNDLED
from planner.worlds.toolkit import arc_agi

MAZE = PAR_ROUTES["maze-v1"]


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Send actions through the toolkit's client. Returns the server's figures."""

    def play(game, actions, games_dir=BUNDLED, competition=True, frames=True):
        with real_server(games_dir, competition) as (url, _):
            monkeypatch.setenv("ARC_BASE_URL", url)
            monkeypatch.setenv("OPERATION_MODE", "online")
            arcade = arc_agi.Arcade(
                arc_api_key="local",
                arc_base_url=url,
                operation_mode=arc_agi.OperationMode.ONLINE,
                recordings_dir=str(tmp_path / "recordings"),
            )
            card = arcade.open_scorecard()
            env = arcade.make(
                game, scorecard_id=card, save_recording=True, include_frame_data=frames
            )
            for action in actions:
                cell = {"x": action.x, "y": action.y} if action.id == 6 else {}
                env.step(GameAction.from_id(action.id), data=cell)
            scored = arcade.close_scorecard(card).environments
        return next(each for each in scored if each.id.startswith(game)).runs[-1]

    return play


def imported(tmp_path, games_dir=BUNDLED):
    run = planner.import_recordings(
        tmp_path / "recordings", out=tmp_path / "run", games_dir=games_dir
    )
    assert run.problems == []
    assert [replay.fault for replay in planner.replay(tmp_path / "run", games_dir)] == [None]
    assert_losses_add_up(planner.waste(tmp_path / "run", games_dir).levels)
    return run.solutions[0]


def figures(card):
    return card.score, card.actions, tuple(card.level_actions)


@pytest.mark.parametrize("frames", [True, False])
def test_a_repeated_reply_is_the_reset_that_it_answers(
    play, write_game, games_dir, tmp_path, frames
):
    write_game()
    routes = [(RESET, *keys("RR")), (RESET, RESET, *keys("RRR")), keys("RRRR")]
    card = play("walk", sum(routes, ()), games_dir, frames=frames)
    solution = imported(tmp_path, games_dir)
    assert solution.routes == routes
    assert figures(solution.scorecard) == figures(card)


def test_clicks_and_resets_in_a_row_score_as_in_the_competition(play, tmp_path):
    first, second, third, _ = PAR_ROUTES["lamp-v1"]
    actions = (*first, RESET, second[0], RESET, RESET, *second, RESET, *third, RESET)
    card = play("lamp", actions)
    solution = imported(tmp_path)
    assert (*sum(solution.routes, ()), *solution.unfinished) == actions
    assert figures(solution.scorecard) == figures(card)


def test_a_first_reset_is_free_outside_a_competition(play, tmp_path):
    card = play("maze", (RESET, *MAZE[0]), competition=False)
    solution = imported(tmp_path)
    assert (solution.routes, figures(solution.scorecard)) == (MAZE[:1], figures(card))


def test_a_total_of_two_plays_is_the_scorecards(write_game, games_dir, tmp_path):
    write_game()
    arcade = arc_agi.Arcade(
        operation_mode=arc_agi.OperationMode.OFFLINE,
        environments_dir=str(games_dir),
        recordings_dir=str(tmp_path / "recordings"),
    )
    card = arcade.open_scorecard()
    for route in ("RR", "L" * 9 + "RR" + "L" * 9 + "RRR"):
        env = arcade.make("walk", scorecard_id=card, save_recording=True)
        for action in keys(route):
            env.step(GameAction.from_id(action.id))
    scored = arcade.close_scorecard(card)
    planner.import_recordings(tmp_path / "recordings", out=tmp_path / "run", games_dir=games_dir)
    comparison = planner.compare(tmp_path / "run")
    assert max(comparison.games, key=lambda play: play.score).cleared == 1
    [total] = comparison.totals
    assert (total.cleared, total.score) == (scored.total_levels_completed, scored.score)
    assert total.cleared == 2


def test_a_playback_scores_in_a_competition_what_the_play_did(play, tmp_path):
    ours = planner.load_solution(save_par(tmp_path / "par", "maze-v1", levels=2))
    [file] = planner.export(tmp_path / "par", "playback", tmp_path / "out").files
    rows = [json.loads(line)["data"] for line in file.read_text().splitlines()]
    sent = [Action(row["action_input"]["id"]) for row in rows if "action_input" in row]
    assert figures(play("maze", sent)) == figures(ours.scorecard)
