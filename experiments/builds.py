"""How long each game takes to build, and to start from the cache.

    python experiments/builds.py GAMES_DIR [--access engine]

A start is all that comes before a search's first step: loading, copying and the self-check.
Each is timed in a new process. The runtime, which all games share, is built first.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from planner import Access, Game, Settings, list_games
from planner.runs.attempt import open_world
from planner.worlds.catalog.lookup import bundled_games


def seconds_to(game: Game, access: Access, enter: bool) -> float:
    began = time.monotonic()
    world = open_world(game, Settings(access))
    if enter and not world.enter([]).native:
        raise SystemExit(f"{game.id} is not compiled: {world.notes}")
    return time.monotonic() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("--access", type=Access, default=Access.FRAMES)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PLANNER_CACHE"] = cache
        pool, rows = multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1), []
        first = pool.apply(seconds_to, (bundled_games()[0], options.access, False))
        print(f"The first build of all: {first:.1f} s")
        for game in list_games(options.games_dir):
            rows.append([pool.apply(seconds_to, (game, options.access, e)) for e in (False, True)])
            print(f"{game.id}: build {rows[-1][0]:.2f} s, start {rows[-1][1]:.2f} s", flush=True)
    for name, times in zip(("Build", "Start"), zip(*rows, strict=True), strict=True):
        print(f"{name}: median {median(times):.2f} s, longest {max(times):.2f} s")


if __name__ == "__main__":
    main()
