"""What a step with its frame and its rewind costs along known routes, beside the toolkit's step.

    python experiments/speed.py GAMES_DIR ROUTES_DIR [GAME...] [--beside CHECKOUT]

Each figure is the CPU time of the mean action, in the best of three passes. A compiled game is
called through the entries that the search calls. `--beside` also times another checkout.
"""

import argparse
import ctypes
import gc
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import geometric_mean
from time import thread_time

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
        began = thread_time()
        env.step(GAME_ACTIONS[action.id], data)
        seconds += thread_time() - began
    return seconds


def step_and_rewind(stage, action, here) -> Callable[[], object]:
    if not getattr(stage, "native", None):
        return lambda: (stage.step(action), stage.load(here))
    from planner.worlds.native import ENTRY_TYPES, NativeOutcome, pack_action

    step, load = (ENTRY_TYPES[n](getattr(stage.native.entries, n)) for n in ("step", "load"))
    code, outcome = pack_action(action), ctypes.pointer(NativeOutcome())
    return lambda: (step(code, True, outcome), load(here.address))


def time_stages(stages, routes) -> float:
    seconds = 0.0
    for stage, route in zip(stages, routes, strict=True):
        stage.restart()
        for action in route:
            act = step_and_rewind(stage, action, stage.save())
            began = thread_time()
            act()
            seconds += thread_time() - began
            stage.step(action)
    return seconds


def microseconds(one_pass: Callable[[], float], routes) -> float:
    gc.collect()
    return min(one_pass() for _ in range(PASSES)) / sum(map(len, routes)) * 1e6


def time_planner(game, routes) -> float:
    """The passes share their stages, as a search does. The first one links what it reaches."""
    world = SnapshotWorld(game)
    stages = [world.enter(routes[:index]) for index in range(len(routes))]
    return microseconds(partial(time_stages, stages, routes), routes)


def time_other(options, game) -> float:
    command = [sys.executable, __file__, options.games_dir, options.routes_dir, game.id, "--bare"]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": options.beside}))


def print_row(name: str, toolkit: float, *others: float) -> None:
    cells = "".join(f" {time:,.0f} | {toolkit / time:.1f} |" for time in others)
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
        return print(time_planner(*games, read_routes(options.routes_dir, *games)))
    print(
        "| Game | Toolkit, µs | Ours, µs | Ratio |" + " Other, µs | Ratio |" * bool(options.beside)
    )
    rows = []
    for game in games:
        routes = read_routes(options.routes_dir, game)
        toolkit = microseconds(partial(time_toolkit, game, routes), routes)
        rows.append([toolkit, time_planner(game, routes)])
        rows[-1] += [time_other(options, game)] if options.beside else []
        print_row(game.id.partition("-")[0], *rows[-1])
    print_row("Geometric mean", *map(geometric_mean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
