"""What a step with its frame and its rewind costs along known routes, beside the toolkit's step.

    python experiments/speed.py GAMES_DIR ROUTES_DIR [GAME...] [--beside CHECKOUT]

Each figure is the time of the mean action, in the best of three passes. A compiled game is
called through the entries that the search calls. `--beside` also times another checkout.
"""

import argparse
import ctypes
import gc
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from itertools import chain
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

from route_files import read_routes

from planner.actions import CLICK
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import GAME_ACTIONS, LocalSession

PASSES = 3


def time_toolkit(game, routes) -> float:
    env, seconds = LocalSession(game).env, 0.0
    for action in chain(*routes):
        data = {"x": action.x, "y": action.y} if action.id == CLICK else {}
        began = perf_counter()
        env.step(GAME_ACTIONS[action.id], data)
        seconds += perf_counter() - began
    return seconds


@cache
def native_timer() -> Callable[..., float]:
    from planner.compiler.build import build_folder  # An older checkout has no compiler.

    timer = ctypes.CDLL(build_folder(Path(__file__).with_name("stepping"))).time_route
    timer.restype = ctypes.c_double
    return timer


def time_compiled(stage, route) -> float:
    from planner.worlds.native import pack_action

    codes = (ctypes.c_int * len(route))(*map(pack_action, route))
    return native_timer()(ctypes.byref(stage.native.entries), codes, len(route))


def time_interpreted(stage, route) -> float:
    seconds = 0.0
    for action in route:
        here, began = stage.save(), perf_counter()
        stage.step(action)
        stage.load(here)
        seconds += perf_counter() - began
        stage.step(action)
    return seconds


def time_stages(stages, routes) -> float:
    """A level is played twice and timed once, since each has its own copy of the code to cache."""
    seconds = 0.0
    for stage, route in zip(stages, routes, strict=True):
        for _ in range(2):
            stage.restart()
            last = (time_compiled if getattr(stage, "native", 0) else time_interpreted)(
                stage, route
            )
        seconds += last
    return seconds


def microseconds(routes, *ways: Callable[[], float]) -> list[float]:
    """They take turns, so that a busy machine slows them alike."""
    gc.collect()
    passes = [[way() for way in ways] for _ in range(PASSES)]
    return [min(times) / sum(map(len, routes)) * 1e6 for times in zip(*passes, strict=True)]


def planner_pass(game, routes) -> Callable[[], float]:
    world = SnapshotWorld(game)
    stages = [world.enter(routes[:index]) for index in range(len(routes))]
    return partial(time_stages, stages, routes)


def time_other(options, game) -> float:
    command = [sys.executable, __file__, options.games_dir, options.routes_dir, game.id, "--bare"]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": options.beside}))


def print_row(name: str, toolkit: float, *others: float) -> None:
    cells = "".join(f" {time:,.1f} | {toolkit / time:.1f} |" for time in others)
    print(f"| {name} | {toolkit:,.0f} |{cells}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("routes_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--beside", metavar="CHECKOUT")
    parser.add_argument("--bare", action="store_true", help="print only the planner's time")
    options = parser.parse_args()
    catalog = open_catalog(options.games_dir)
    games = [catalog.find(name) for name in options.games] or catalog.newest()
    gc.disable()  # So that no way pays for another's litter.
    if options.bare:
        routes = read_routes(options.routes_dir, *games)
        return print(*microseconds(routes, planner_pass(*games, routes)))
    print(
        "| Game | Toolkit, µs | Ours, µs | Ratio |" + " Other, µs | Ratio |" * bool(options.beside)
    )
    rows = []
    for game in games:
        routes = read_routes(options.routes_dir, game)
        toolkit = partial(time_toolkit, game, routes)
        rows.append(microseconds(routes, toolkit, planner_pass(game, routes)))
        rows[-1] += [time_other(options, game)] if options.beside else []
        print_row(game.id.partition("-")[0], *rows[-1])
    print_row("Geometric mean", *map(geometric_mean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
