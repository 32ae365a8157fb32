"""Checking solution files against the games on disk."""

from dataclasses import dataclass, replace
from pathlib import Path

from planner.errors import PlannerError
from planner.results.run_names import name_runs
from planner.results.solution import Solution, load_solution, solution_paths
from planner.results.verify import Verification, direct_fault, source_mismatch, verify
from planner.worlds.catalog.files import files_of
from planner.worlds.catalog.lookup import Catalog, UnknownGame, open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised


@dataclass(frozen=True)
class Replay:
    file: Path
    solution: Solution | None
    """The levels that held, with the scorecard of this replay. None if nothing could be played."""
    fault: str | None = None


def replay(path: Path | str, games_dir: Path | str | None = None) -> list[Replay]:
    """Replay a solution file or a run folder on fresh games, offline."""
    catalog = open_catalog(games_dir)
    replays = []
    for file in [file for run in name_runs(path).values() for file in solution_paths(run)]:
        try:
            verdict = _replay(load_solution(file), catalog)
        except PlannerError as error:
            lost = isinstance(error, UnknownGame) and games_dir is None
            replays.append(Replay(file, None, f"{error}{'; try --games-dir' if lost else ''}"))
        else:
            replays.append(Replay(file, verdict.solution, verdict.fault))
    return replays


def _replay(solution: Solution, catalog: Catalog) -> Verification:
    game = catalog.find(solution.game_id)
    mismatch, files = source_mismatch(game, solution), files_of(game)
    # A stored hash may be of the main file alone. With more files, only the replay can tell.
    if mismatch and not (files.modules[1:] or files.data):
        raise PlannerError(mismatch)
    described = solution.but(baselines=game.baselines, baseline_kind=game.baseline_kind)
    try:
        verdict = supervised(lambda: _verify_all(game, described))
    except PlannerError as error:
        raise PlannerError(f"{game.id}: {error}") from error
    if mismatch and verdict.fault:
        raise PlannerError(mismatch)
    return replace(verdict, solution=verdict.solution.without_bounds()) if mismatch else verdict


def _verify_all(game: Game, solution: Solution) -> Verification:
    verdict = verify(game, solution)
    faults = (direct_fault(game, solution.seed, each) for each in solution.direct_levels)
    return replace(verdict, fault=verdict.fault or next(filter(None, faults), None))
