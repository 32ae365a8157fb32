"""Try the search on a few games in this process, and see which strategy cleared each level.

python experiments/try_games.py GAMES_DIR GAME... [--seconds N] [--access A] [--without NAME]
"""

import argparse
import logging
import sys
from pathlib import Path

from planner.findings import Access, Settings
from planner.runs.attempt import attempt, warm_up
from planner.worlds.catalog.lookup import open_catalog


class Lengths:
    def __init__(self):
        self.lengths = []

    def cleared(self, levels):
        self.lengths = [len(level.route) for level in levels]

    def progress(self, level, cost):
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--access", type=Access, default=Access.FRAMES)
    parser.add_argument("--without", action="append", default=[])
    options = parser.parse_args()
    seconds = options.seconds or (None if options.steps else 10)
    settings = Settings(
        options.access, seconds, options.steps, options.seed, without=frozenset(options.without)
    )
    logging.getLogger("planner").setLevel(logging.DEBUG)
    logging.getLogger("planner").addHandler(logging.StreamHandler(sys.stdout))
    warm_up()
    catalog = open_catalog(options.games_dir)
    for game in [catalog.find(name) for name in options.games] or catalog.newest():
        heard = Lengths()
        outcome = attempt(game, settings, [], heard)
        cost = outcome.cost
        spent = f"{cost.steps:,} steps, {cost.seconds:.0f} s"
        print(game.id, heard.lengths, spent, outcome.detail, *outcome.notes, flush=True)


if __name__ == "__main__":
    main()
