"""Run `planner check` on a folder of games, and count the verdicts.

python experiments/check_games.py GAMES_DIR [--seconds 10] [--jobs 2]
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from planner import check, list_games
from planner.runs.attempt import warm_up
from planner.runs.check import Verdict


def verdicts(seconds, game):
    found = Counter(level.verdict.value for level in check(game, seconds=seconds).levels)
    print(game.id, dict(found), flush=True)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs, initializer=warm_up) as pool:
        each = pool.map(partial(verdicts, options.seconds), list_games(options.games_dir))
        counts = sum(each, Counter())
    decided = counts.total() - counts[Verdict.UNKNOWN] - counts[Verdict.NOT_REACHED]
    print(f"{decided} of {counts.total()} levels ({decided / counts.total():.0%}): {dict(counts)}")


if __name__ == "__main__":
    main()
