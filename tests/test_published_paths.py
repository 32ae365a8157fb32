"""The paths that the repository publishes clear the public games."""

import csv
import re
from pathlib import Path

from planner.actions import Action
from planner.worlds.simulator.reference import Reference

ROOT = Path(__file__).parents[1]
ROWS = list(csv.DictReader((ROOT / "docs/public-paths.csv").read_text().splitlines()))


def route_of(row):
    return tuple(
        Action(*map(int, re.findall(r"\d+", word) or [0])) for word in row["actions"].split()
    )


def test_each_path_clears_its_level_on_a_fresh_game(public_games):
    assert {row["game"] for row in ROWS} == {game.id for game in public_games}
    for game in public_games:
        routes = [route_of(row) for row in ROWS if row["game"] == game.id]
        assert Reference(game, 0).count_held(routes) == len(routes), game.id


def test_the_readme_gives_their_figures():
    readme = " ".join((ROOT / "README.md").read_text().split())
    ours, humans = (sum(int(row[name]) for row in ROWS) for name in ("length", "baseline"))
    assert ours == sum(len(route_of(row)) for row in ROWS)
    assert f"{len(ROWS)} levels in {ours:,} actions" in readme and f"{humans:,}" in readme
