"""What a step costs, in CPU time, on the first and the last level of each game.

    python experiments/speed.py GAMES_DIR [GAME...]

The last level is reached by `set_level`. All ways play the same random actions, and take turns.
"""

import argparse
import copy
import gc
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, geometric_mean
from time import thread_time

from deep_levels import starting_at

from planner.actions import CLICK, Action
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.selfcheck import take_walk
from planner.worlds.simulator.stage import SimulatorStage
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import GAME_ACTIONS, LocalSession

WAYS = ("deepcopy + step", "env.step", "restore + step", "save")
COPIES = 3
FRAMES = 150


def timed(call: Callable[..., object], *arguments: object) -> float:
    began = thread_time()
    call(*arguments)
    return thread_time() - began


def time_toolkit(game: Game, actions: list[Action]) -> tuple[float, float]:
    """Seconds for a `deepcopy` and an `env.step`, and for the step alone."""
    env = LocalSession(game).env
    calls = [(GAME_ACTIONS[a.id], {"x": a.x, "y": a.y} if a.id == CLICK else {}) for a in actions]
    copying = fmean(timed(copy.deepcopy, env._game) for _ in range(COPIES))
    stepping = fmean(timed(env.step, *call) for call in calls)
    return copying + stepping, stepping


def time_simulator(stage: SimulatorStage, actions: list[Action], rng: random.Random) -> list[float]:
    """Seconds for a restore and a step with its frame, and for a save.

    Each restore comes from a random earlier state. Each step is timed when it is first taken, so
    it gains nothing from having been memoised.
    """
    stage.restart()
    here, moves, rows = stage.save(), [], []
    for action in actions:
        if moves:
            elsewhere, detour = rng.choice(moves)
            stage.load(elsewhere)
            stage.step(detour)
        moves.append((here, action))
        rows.append((timed(stage.load, here) + timed(stage.step, action), timed(stage.save)))
        here = stage.save()
    return [*map(fmean, zip(*rows, strict=True))]


def measure(game: Game, rounds: int) -> list[float]:
    """Seconds a step, for each of `WAYS`."""
    stage, rng, rows = SnapshotWorld(game).enter([]), random.Random(0), []
    for _ in range(rounds):
        actions = take_walk(game, 0, [], rng, FRAMES).actions
        rows.append((*time_toolkit(game, actions), *time_simulator(stage, actions, rng)))
    gc.collect()
    return [*map(fmean, zip(*rows, strict=True))]


def print_row(name: str, level: object, times: Sequence[float]) -> None:
    cells = " | ".join(f"{time * 1e6:,.0f}" for time in times)
    print(f"| {name} | {level} | {cells} | {times[0] / times[2]:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    catalog = open_catalog(options.games_dir)
    gc.disable()  # So that no way pays for another's litter.
    print(f"| Game | Level | {' | '.join(f'{way}, µs' for way in WAYS)} | Ratio |")
    print("|---" + "|--:" * (len(WAYS) + 2) + "|")
    rows = []
    for game in [catalog.find(name) for name in options.games] or catalog.newest():
        for level in (0, LocalSession(game).level_count - 1):
            with starting_at(game, level) as deep:
                rows.append(measure(deep, options.rounds))
            print_row(game.id.partition("-")[0], level + 1, rows[-1])
    for name, part in (("first", rows[::2]), ("last", rows[1::2]), ("both", rows)):
        print_row("geometric mean", name, [*map(geometric_mean, zip(*part, strict=True))])


if __name__ == "__main__":
    main()
