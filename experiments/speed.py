"""What a step costs, by five ways of taking it, on the first and on a deep level of each game.

    python experiments/speed.py GAMES_DIR [GAME...] [--run RUN_DIR]

The deep level is the one after the routes in RUN_DIR, or else the last, reached by `set_level`.
The ways take turns, and all but the search play the same random actions.
"""

import argparse
import copy
import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean, geometric_mean
from timeit import timeit

import numpy as np
from deep_levels import starting_at

from planner.actions import CLICK, Action, Route
from planner.findings import Clear, Cost, Settings
from planner.results.solution import load_run
from planner.runs.attempt import search
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.selfcheck import take_walk
from planner.worlds.simulator.stage import Simulator
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import GAME_ACTIONS, LocalSession

WAYS = ("deepcopy + step", "env.step", "restore + step", "logic alone", "full search")
COPIES = 3


class Unheard:
    def cleared(self, levels: Sequence[Clear]) -> None: ...

    def progress(self, level: int, cost: Cost) -> None: ...


class Blind(Simulator):
    def _render(self) -> np.ndarray:
        """Where drawing runs logic, it counts as logic."""
        return super()._render() if self._every_frame else np.zeros((1, 1), np.int8)


def timed[T](call: Callable[[T], object], items: Sequence[T]) -> float:
    """Mean seconds a call. `timeit` holds off the collector, so none pays for another's litter."""
    return timeit(lambda: deque(map(call, items), maxlen=0), number=1) / len(items)


def time_toolkit(game: Game, routes: list[Route], actions: list[Action]) -> tuple[float, float]:
    """Seconds for a `deepcopy`, and for an `env.step`."""
    session = LocalSession(game)
    for action in chain(*routes):
        session.step(action)
    calls = [(GAME_ACTIONS[a.id], {"x": a.x, "y": a.y} if a.id == CLICK else {}) for a in actions]
    copying = timed(copy.deepcopy, [session.env._game] * COPIES)
    return copying, timed(lambda call: session.env.step(*call), calls)


def time_restore(stage: Simulator, actions: list[Action], rng: random.Random) -> float:
    """Each action from its own state, in random order, so that no restore is skipped."""
    stage.restart()
    moves = []
    for action in actions:
        moves.append((stage.save(), action))
        stage.step(action)
    rng.shuffle(moves)
    return timed(lambda move: (stage.load(move[0]), stage.step(move[1])), moves)


def time_search(world: SnapshotWorld, routes: list[Route], seconds: float) -> float:
    known = [Clear(route, Cost()) for route in routes]
    cost = search(world, Settings(seconds=seconds), known, Unheard()).cost
    return cost.seconds / cost.steps


def measure(game: Game, routes: list[Route], rounds: int, seconds: float) -> list[float]:
    """Seconds a step, for each of `WAYS`."""
    world, rng = SnapshotWorld(game), random.Random(0)
    stage, blind = world.enter(routes), Blind(game, routes=routes)
    rows = []
    for turn in range(rounds):
        actions = take_walk(game, 0, routes, rng, frames=150).actions
        copying, stepping = time_toolkit(game, routes, actions)
        restoring = time_restore(stage, actions, rng)
        blind.restart()
        rows.append((copying + stepping, stepping, restoring, timed(blind.step, actions)))
        if turn == (rounds - 1) // 2:
            searching = time_search(world, routes, seconds)
    return [*map(fmean, zip(*rows, strict=True)), searching]


def measure_levels(
    game: Game, routes: list[Route], rounds: int, seconds: float
) -> Iterator[tuple[int, list[float]]]:
    last = LocalSession(game).level_count - 1
    yield 1, measure(game, [], rounds, seconds)
    if routes := routes[:last]:
        yield len(routes) + 1, measure(game, routes, rounds, seconds)
    else:
        with starting_at(game, last) as deep:
            yield last + 1, measure(deep, [], rounds, seconds)


def print_row(name: str, level: object, times: Sequence[float]) -> None:
    copying, stepping, restoring, _, searching = times
    cells = [f"{time * 1e6:,.0f}" for time in times]
    cells += [f"{copying / restoring:.0f}", f"{stepping / searching:.2f}"]
    print(f"| {name} | {level} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--run", type=Path, help="a run folder whose routes reach deep levels")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=2.0, help="for each search")
    options = parser.parse_args()
    catalog = open_catalog(options.games_dir)
    games = [catalog.find(name) for name in options.games] or catalog.newest()
    solutions = load_run(options.run)[0].values() if options.run else ()
    routes = {solution.game_id: solution.routes for solution in solutions}
    search(SnapshotWorld(games[0]), Settings(seconds=None, steps=300), [], Unheard())  # Compiles.

    ratios = "restore against deepcopy | search against env.step"
    print(f"| Game | Level | {' | '.join(f'{way}, µs' for way in WAYS)} | {ratios} |")
    print("|---" + "|--:" * (len(WAYS) + 3) + "|")
    rows = []
    for game in games:
        known = routes.get(game.id, [])
        for level, times in measure_levels(game, known, options.rounds, options.seconds):
            print_row(game.id.partition("-")[0], level, times)
            rows.append(times)
    for name, part in (("first", rows[::2]), ("deep", rows[1::2]), ("both", rows)):
        print_row("geometric mean", name, [*map(geometric_mean, zip(*part, strict=True))])


if __name__ == "__main__":
    main()
