"""A training set: several routes through each level, and states beside them with their labels."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from planner.actions import RESET, Observation, Route, Status
from planner.engine.analysis.adviser import Adviser
from planner.errors import PlannerError
from planner.files import Paths, as_paths
from planner.learning.training_set import Sample, pack, refuse_other_file, save_dataset
from planner.results.best_routes import RouteSource, choose_routes
from planner.results.exports import Written
from planner.results.solution import Solution
from planner.results.tables import counted
from planner.runs.simulator import Simulator
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.reference import Reference
from planner.worlds.supervision import supervised

ROUTES, STATES, STEPS = 4, 200, 400_000
"""For each level."""
LONGEST_DETOUR = 6


class Wanted(NamedTuple):
    routes: int
    states: int
    steps: int
    seed: int


@dataclass
class WrittenSets(Written):
    notes: list[str] = field(default_factory=list)
    """A line for each level that gave less than was asked for. That is not a problem."""


def dataset(
    runs: Paths,
    out: Path | str,
    games_dir: Path | str | None = None,
    *,
    routes: int = ROUTES,
    states: int = STATES,
    steps: int = STEPS,
    seed: int = 0,
) -> WrittenSets:
    """Write GAME.dataset.npz into `out` for each game that `runs` have cleared levels of."""
    if min(routes, steps) < 1 or states < 0:
        raise PlannerError("--routes and --steps must be above 0, and --states not below it")
    catalog, written = open_catalog(games_dir), WrittenSets()
    groups: dict[tuple[str, int], list[RouteSource]] = {}
    for run in as_paths(runs):
        sources, problems = RouteSource.all_in(run)
        written.problems += problems
        for source in (each for each in sources if each.solution.levels):
            groups.setdefault((source.solution.game_id, source.solution.seed), []).append(source)
    for (game_id, game_seed), sources in sorted(groups.items()):
        path = Path(out, f"{game_id}{f'.seed-{game_seed}' if game_seed else ''}.dataset.npz")
        try:
            refuse_other_file(path)
            wanted = Wanted(routes, states, steps, seed)
            label = partial(_arrays, catalog.find(game_id), game_seed, sources, wanted)
            arrays, notes = supervised(label)
            save_dataset(path, arrays)
            written.notes += [f"{game_id}: {note}" for note in notes]
            written.files.append(path)
        except PlannerError as error:
            written.problems.append(f"{game_id}: {error}")
    return written


def _arrays(
    game: Game, seed: int, sources: Sequence[RouteSource], wanted: Wanted
) -> tuple[dict[str, Any], list[str]]:
    best = choose_routes(game, Solution.blank(game, seed=seed), sources).solution.routes
    if not best:
        raise PlannerError("its first level does not replay")
    adviser, chance = Adviser(game, seed), random.Random(wanted.seed)
    samples, routes, notes = list[Sample](), list[tuple[int, Route]](), list[str]()
    reference = Reference(game, seed)
    for index, route in enumerate(best):
        before, level = best[:index], Simulator(game, best[:index], game_seed=seed)
        states = _positions(level, route, wanted.states, chance, adviser.undo_in(before, [route]))
        advice = adviser.advise(before, list(states), [route], wanted.steps)
        found = [
            Sample(index + 1, path, seen, each, path == route[: len(path)])
            for (path, seen), each in zip(states.items(), advice, strict=True)
        ]
        ways = _different(level, [route, *(s.path + s.advice.way for s in found if s.advice.way)])
        held = (way for way in ways if reference.count_held([*before, way]) > index)
        kept = list(islice(held, wanted.routes))
        samples += found
        routes += [(index + 1, way) for way in kept]
        notes += _shortfall(index + 1, sum(not s.is_on_route for s in found), len(kept), wanted)
    return {"game_id": game.id, "game_seed": seed, **pack(samples, routes)}, notes


def _positions(
    game: Simulator, route: Route, count: int, chance: random.Random, undo: Route
) -> dict[Route, Observation]:
    """Those on the route, and up to `count` that random detours from it come to."""
    marks, keys = [], set()
    for action in route:
        if game.over or action == RESET:
            break
        marks.append(game.save())
        keys.add(game.key())
        game.step(action)
    frames = {mark.route: mark.observation for mark in marks}
    for _ in range(count * 5):
        game.restore(chance.choice(marks))
        for _ in range(chance.randint(1, LONGEST_DETOUR)):
            if moves := [move for move in game.actions() if move not in undo]:
                game.step(
                    moves[int(len(moves) * chance.random() ** 2)]
                    if moves[9:]
                    else chance.choice(moves)
                )
        is_new = (
            game.observation.status is Status.PLAYING and not game.over and game.key() not in keys
        )
        if is_new and len(frames) < len(marks) + count:
            keys.add(game.key())
            frames[game.route] = game.observation
    return frames


def _different(game: Simulator, routes: Sequence[Route]) -> Iterator[Route]:
    """Shortest first, those that pass through other frames than any before, counters aside."""
    shown = set()
    for route in sorted(dict.fromkeys(routes), key=len):
        game.restart()
        keys = [game.key()]
        for action in route[:-1]:
            if action == RESET:
                game.restart()
            elif not game.over and action.id in game.observation.available:
                game.step(action)
            keys.append(game.key())
        if (frames := tuple(key for key, _ in groupby(keys))) not in shown:
            shown.add(frames)
            yield route


def _shortfall(level: int, states: int, routes: int, wanted: Wanted) -> list[str]:
    lacks = [f"{states} of {counted(wanted.states, 'state')} off the route"] * (
        states < wanted.states
    )
    lacks += [f"{routes} of {wanted.routes} different routes"] * (routes < wanted.routes)
    return [f"level {level}: found only {' and '.join(lacks)}"] if lacks else []
