"""A training set: several routes through each level, and states beside them with their labels."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from planner.actions import RESET, SIZE, UNDO, Action, Grid, Route, Status
from planner.engine.analysis.advice import Advice
from planner.engine.analysis.adviser import Adviser
from planner.errors import PlannerError
from planner.files import Paths, as_paths, refuse_to_replace, replacing
from planner.results.best_routes import RouteSource, choose_routes
from planner.results.exports import Written
from planner.results.solution import Solution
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


class Sample(NamedTuple):
    level: int
    path: Route
    """From the level's start."""
    frame: Grid
    advice: Advice
    is_on_route: bool


def dataset(
    runs: Paths,
    out: Path | str,
    games_dir: Path | str | None = None,
    *,
    routes: int = ROUTES,
    states: int = STATES,
    steps: int = STEPS,
    seed: int = 0,
) -> Written:
    """Write GAME.dataset.npz into `out` for each game that `runs` have cleared levels of."""
    if min(routes, steps) < 1 or states < 0:
        raise PlannerError("--routes and --steps must be above 0, and --states not below it")
    catalog, written = open_catalog(games_dir), Written()
    groups: dict[tuple[str, int], list[RouteSource]] = {}
    for run in as_paths(runs):
        sources, problems = RouteSource.all_in(run)
        written.problems += problems
        for source in (each for each in sources if each.solution.levels):
            groups.setdefault((source.solution.game_id, source.solution.seed), []).append(source)
    for (game_id, game_seed), sources in sorted(groups.items()):
        path = Path(out, f"{game_id}{f'.seed-{game_seed}' if game_seed else ''}.dataset.npz")
        try:
            refuse_to_replace(path, "a NumPy archive", rb"^PK")
            wanted = Wanted(routes, states, steps, seed)
            arrays = supervised(partial(_arrays, catalog.find(game_id), game_seed, sources, wanted))
            with replacing(path) as draft, draft.open("wb") as file:
                np.savez_compressed(file, **arrays)
            written.files.append(path)
        except PlannerError as error:
            written.problems.append(f"{game_id}: {error}")
    return written


def _arrays(
    game: Game, seed: int, sources: Sequence[RouteSource], wanted: Wanted
) -> dict[str, Any]:
    best = choose_routes(game, Solution.blank(game, seed=seed), sources).solution.routes
    if not best:
        raise PlannerError("its first level does not replay")
    adviser, chance = Adviser(game, seed), random.Random(wanted.seed)
    samples, routes = list[Sample](), list[tuple[int, Route]]()
    for index, route in enumerate(best):
        frames = _positions(
            Simulator(game, best[:index], game_seed=seed), route, wanted.states, chance
        )
        advice = adviser.advise(best[:index], list(frames), [route], wanted.steps)
        for (path, frame), each in zip(frames.items(), advice, strict=True):
            samples.append(Sample(index + 1, path, frame, each, path == route[: len(path)]))
        ways = [path + each.way for path, each in zip(frames, advice, strict=True) if each.way]
        held = _holding(Reference(game, seed), best[:index], [route, *ways])
        routes += [(index + 1, each) for _, each in zip(range(wanted.routes), held, strict=False)]
    return {"game_id": game.id, "game_seed": seed, **_pack(samples, routes)}


def _positions(
    game: Simulator, route: Route, count: int, chance: random.Random
) -> dict[Route, Grid]:
    """Those on the route, and up to `count` that random detours from it come to."""
    marks, keys = [], set()
    for action in route:
        if game.over or action == RESET:
            break
        marks.append(game.save())
        keys.add(game.key())
        game.step(action)
    frames = {mark.route: mark.observation.grid for mark in marks}
    for _ in range(count * 5):
        game.restore(chance.choice(marks))
        for _ in range(chance.randint(1, LONGEST_DETOUR)):
            if moves := [move for move in game.actions() if move != UNDO]:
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
            frames[game.route] = game.observation.grid
    return frames


def _holding(game: Reference, before: list[Route], routes: Sequence[Route]) -> Iterator[Route]:
    """Those that differ and replay on the unmodified game, shortest first."""
    ranked = sorted(dict.fromkeys(routes), key=len)
    return (route for route in ranked if game.count_held([*before, route]) > len(before))


def _pack(samples: Sequence[Sample], routes: Sequence[tuple[int, Route]]) -> dict[str, Any]:
    return {
        "frames": np.array([each.frame for each in samples], np.int8).reshape(-1, SIZE, SIZE),
        "level": np.array([each.level for each in samples], np.int16),
        "on_route": np.array([each.is_on_route for each in samples], np.bool_),
        "distance": np.array([each.advice.distance or -1 for each in samples], np.int32),
        "certainty": np.array([each.advice.certainty.value for each in samples]),
        **_ragged("best", [each.advice.best for each in samples]),
        **_ragged("path", [each.path for each in samples]),
        **_ragged("route", [route for _, route in routes]),
        "route_level": np.array([level for level, _ in routes], np.int16),
    }


def _ragged(name: str, rows: Sequence[Sequence[Action]]) -> dict[str, Any]:
    actions = np.array([action for row in rows for action in row], np.int8).reshape(-1, 3)
    return {f"{name}_actions": actions, f"{name}_offsets": np.cumsum([0, *map(len, rows)])}
