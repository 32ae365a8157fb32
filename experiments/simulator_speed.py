"""`Simulator.step` with `restore`, from Python along known routes, beside the toolkit's step.

    python experiments/simulator_speed.py GAMES_DIR ROUTES_DIR [GAME...]

Each figure is the time of the mean action, in the best of three passes. The first pass also holds
the route's code against CPython.
"""

import argparse
import gc
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

from route_files import read_routes
from speed import microseconds, print_row, time_toolkit

from planner import Simulator
from planner.worlds.catalog.lookup import open_catalog


def time_level(level, route) -> float:
    level.restart()
    seconds = 0.0
    for action in route:
        here, began = level.save(), perf_counter()
        level.step(action)
        level.restore(here)
        seconds += perf_counter() - began
        level.step(action)
    assert level.cleared
    return seconds


def time_levels(levels, routes) -> float:
    """A level is played twice and timed once, since each has its own copy of the code to cache."""
    pairs = zip(levels, routes, strict=True)
    return sum([time_level(*pair) for _ in range(2)][-1] for pair in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("routes_dir", type=Path)
    parser.add_argument("games", nargs="*")
    options = parser.parse_args()
    catalog, rows = open_catalog(options.games_dir), []
    gc.disable()  # So that neither pays for the other's litter.
    print("| Game | Toolkit, µs | Simulator, µs | Ratio |")
    for game in [catalog.find(name) for name in options.games] or catalog.newest():
        routes = read_routes(options.routes_dir, game)
        levels = [Simulator(game, routes[:index]) for index in range(len(routes))]
        ways = partial(time_toolkit, game, routes), partial(time_levels, levels, routes)
        rows.append(microseconds(routes, *ways))
        print_row(game.id.partition("-")[0], *rows[-1])
    print_row("Geometric mean", *map(geometric_mean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
