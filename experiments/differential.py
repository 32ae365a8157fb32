"""Random play with rewinds on compiled code, against straight play of the unmodified engine.

    python experiments/differential.py GAMES_DIR [GAME...] [--steps 10000] [--routes ROUTES_DIR]

Play is spread over all levels, which both sides reach with `set_level`. It includes resets, and
undo where the game offers it. With `--routes`, each play first follows a known route for a while.
A step counts when it is compared: frame, state, level count, available actions and animation.
"""

import argparse
import functools
import multiprocessing
import random
import signal
import sys
from pathlib import Path

from deep_levels import starting_at
from route_files import read_routes

from planner.actions import RESET, Route, Status
from planner.compiler.errors import Refusal
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.selfcheck import Walk, first_difference, random_action
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession

LONGEST_WALK = 150
RESETS = 0.02
MOST_SPRITES = 600
"""Some games breed sprites until one step takes minutes."""
LONGEST_STEP = 0.5
"""Seconds. A walk ends before a step of the unmodified game that takes longer."""


class Hang(BaseException):
    pass


def give_up(*_: object) -> None:
    raise Hang


def walk_with_resets(game: Game, opening: Route, rng: random.Random) -> Walk:
    session = LocalSession(game)
    walk = Walk([], [session.last])
    for index in range(len(opening) + LONGEST_WALK):
        seen, crowd = session.last, len(session.env._game.current_level.get_sprites())
        if seen.levels or seen.status in (Status.WON, Status.RAISED) or crowd > MOST_SPRITES:
            break
        if seen.status is Status.DEAD or (index >= len(opening) and rng.random() < RESETS):
            walk.actions.append(RESET)
        else:
            walk.actions.append(opening[index] if opening[index:] else random_action(seen, rng))
        signal.signal(signal.SIGVTALRM, give_up)
        signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_STEP)
        try:
            walk.seen.append(session.step(walk.actions[-1]))
        except Hang:
            return Walk(walk.actions[:-1], walk.seen)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return walk


def compare_level(game: Game, route: Route, steps: float, rng: random.Random) -> tuple[int, str]:
    """The steps compared, and the first fault."""
    world, compared = SnapshotWorld(game), 0
    stage = world.enter([])
    if not stage.native:
        return 0, "; ".join(world.notes)
    while compared < steps:
        walk = walk_with_resets(game, route[: rng.randrange(len(route) + 1)], rng)
        try:
            if (index := first_difference(stage, walk, rng)) is not None:
                return compared, f"differs after {' '.join(map(str, walk.actions[:index]))}"
        except Refusal as refusal:
            return compared, f"refused {refusal}"
        compared += max(1, len(walk.actions))
    return compared, ""


def compare(options: argparse.Namespace, game: Game) -> tuple[str, int, list[str]]:
    rng, count = random.Random(options.seed), LocalSession(game).level_count
    routes = dict(enumerate(read_routes(options.routes, game))) if options.routes else {}
    compared, faults = 0, []
    for level in range(count):
        with starting_at(game, level) as deep:
            due = max(1, options.steps * (level + 1) / count - compared)
            steps, fault = compare_level(deep, routes.get(level, ()), due, rng)
        compared += steps
        faults += [f"level {level + 1}: {fault}"] * bool(fault)
    return game.id, compared, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--routes", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    catalog = open_catalog(options.games_dir)
    games = [catalog.find(name) for name in options.games] or catalog.newest()
    print("| Game | Steps | Faults |\n|---|--:|---|")
    total = failed = 0
    with multiprocessing.get_context("fork").Pool(options.jobs, maxtasksperchild=1) as pool:
        for name, compared, faults in pool.imap(functools.partial(compare, options), games):
            print(f"| {name} | {compared} | {'; '.join(faults) or 0} |", flush=True)
            total, failed = total + compared, failed + bool(faults)
    print(f"{len(games) - failed} of {len(games)} games without a fault, in {total:,} steps")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
