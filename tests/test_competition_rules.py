"""The local copy of the competition's rules, against the toolkit's own server."""

import random

import numpy as np
import requests
from loopback import real_server

from planner.actions import RESET, Action, Status
from planner.results.verify import scorecard_of
from planner.worlds.competition import CompetitionSession

LOSES_OR_RESTARTS = """
if move < 0 and me.x == 0: self.lose()
if move < 0 and me.x == 2: self.level_reset()
"""


def test_it_shows_and_counts_what_the_server_does(write_game, games_dir):
    game, chance = write_game(on_step=LOSES_OR_RESTARTS), random.Random(3)
    ours = CompetitionSession(game)
    with real_server(games_dir, competition=True) as (url, _), requests.Session() as web:

        def post(path, **body):
            return web.post(f"{url}/api/{path}", json=body, headers={"X-API-Key": "k"}).json()

        card = post("scorecard/open")["card_id"]
        guid = post("cmd/RESET", card_id=card, game_id=game.id)["guid"]
        while ours.last.status is not Status.WON:
            is_dead = ours.last.status is Status.DEAD
            action = RESET if is_dead else Action(chance.choice([0, 0, 3, 4, 4, 4, 4]))
            reply = post(f"cmd/{action}", card_id=card, game_id=game.id, guid=guid)
            seen = ours.step(action)
            assert np.array_equal(seen.grid, reply["frame"][-1])
            assert seen.levels == reply["levels_completed"]
        [theirs] = post("scorecard/close", card_id=card)["environments"][0]["runs"]
    figures = scorecard_of(ours)
    assert (figures.score, figures.resets) == (theirs["score"], theirs["resets"])
    assert list(figures.level_actions) == theirs["level_actions"]
