"""Searches one game: picks the world that the access allows, and hands it to the solver."""

import gc
from collections.abc import Sequence

from planner.engine.insight.world import EngineWorld
from planner.explore.precompile import precompile
from planner.explore.solver import Solver
from planner.findings import Access, Clear, Listener, Outcome, Settings, Unsolved
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import World
from planner.worlds.simulator.session import LocalApiWorld
from planner.worlds.simulator.world import SnapshotWorld


def warm_up() -> None:
    """Compile, or load from the cache, all that a search runs. Call it before the clock starts."""
    precompile()


def collect_rarely() -> None:
    """Nearly all that a search makes is kept, and a full collection of it takes seconds."""
    gc.set_threshold(50_000, 50, 100)
    gc.freeze()  # Or a collection would copy the pages that a worker shares with its parent.


def search(
    world: World,
    settings: Settings,
    known: Sequence[Clear],
    listener: Listener,
    unsolved: Unsolved | None = None,
) -> Outcome:
    """`known` are the levels to resume after, and `unsolved` is what was found in the next."""
    thresholds = gc.get_threshold()
    collect_rarely()
    try:
        return Solver(world, settings, known, listener, unsolved).run()
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()


def open_world(game: Game, settings: Settings) -> World:
    compiled = "compiler" not in settings.without
    if settings.access is Access.API:
        return LocalApiWorld(game, settings.game_seed, compiled, settings.record)
    if settings.access is Access.ENGINE:
        return EngineWorld(game, settings.game_seed, settings.without)
    return SnapshotWorld(game, settings.game_seed, compiled)


def attempt(
    game: Game,
    settings: Settings,
    known: Sequence[Clear],
    listener: Listener,
    unsolved: Unsolved | None = None,
) -> Outcome:
    return search(open_world(game, settings), settings, known, listener, unsolved)
