"""Merging run folders into one that has the best route for each level."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from planner.errors import PlannerError
from planner.files import Paths, as_paths
from planner.findings import Access, Stop
from planner.results.best_routes import Choice, RouteSource, choose_routes, widest
from planner.results.run_names import name_runs
from planner.results.solution import (
    Kind,
    Solution,
    load_clears,
    load_unsolved,
    save_solution,
    save_unsolved,
    solution_path,
)
from planner.results.verify import source_mismatch, verify
from planner.runs.batch import Run
from planner.runs.folder import hold, refuse_mixing, solutions_in
from planner.runs.ledger import total_cost
from planner.runs.stored import keep_what_is_lost, load_stored, merit
from planner.worlds.catalog.lookup import Catalog, open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised


class _Merged(NamedTuple):
    """One game's result, before it is saved."""

    choice: Choice
    sources: Sequence[RouteSource]
    """The first is what the folder holds for the game, which may be nothing."""
    held: Solution
    """As much of that as replays."""


def merge(runs: Paths, *, out: Path | str, games_dir: Path | str | None = None) -> Run:
    """Save under `out` the best route for each level in `runs`, and in `out` itself.

    The whole result is labelled with the widest access that any route taken was found with.
    """
    return merge_games(as_paths(runs), Path(out), open_catalog(games_dir))


def merge_games(runs: Sequence[Path], out: Path, catalog: Catalog) -> Run:
    run = Run()
    by_game: dict[str, list[RouteSource]] = defaultdict(list)
    for run_dir in name_runs(runs).values():
        sources, problems = RouteSource.all_in(run_dir)
        run.problems += problems
        for source in sources:
            by_game[source.solution.game_id].append(source)
    with hold(out):
        accesses = [solution.access for solution in solutions_in(out)]
        results = []
        for game_id, sources in sorted(by_game.items()):
            try:
                results += _merge_game(catalog.find(game_id), sources, out, run.problems)
            except PlannerError as error:
                run.problems.append(f"{game_id}: {error}")
        used = [access for each in results for access in _accesses_used(each)]
        access = widest(accesses + used)
        refuse_mixing(out, access)
        run.solutions += [_save(out, merged, access) for merged in results]
    return run


def _accesses_used(merged: _Merged) -> list[Access]:
    direct, ending = merged.choice.solution.direct_levels, merged.choice.solution.ending
    helpers = [s for s in merged.sources if any(d in direct for d in s.solution.direct_levels)]
    helpers += [s for s in merged.sources if ending and s.solution.uncounted_route == ending][:1]
    return [s.solution.access for s in [*helpers, *(o.source for o in merged.choice.offers)]]


def _merge_game(
    game: Game, sources: Sequence[RouteSource], out: Path, problems: list[str]
) -> list[_Merged]:
    """Empty if there is nothing to save, and `problems` says why."""
    if len(seeds := sorted({source.solution.seed for source in sources})) > 1:
        raise PlannerError(f"the runs have different game seeds, {seeds}, so their levels differ")
    blank, target = Solution.blank(game, seed=seeds[0]), solution_path(out, game.id)
    stored = load_stored(target, blank)
    own = RouteSource(target, stored, tuple(load_clears(target, stored)))
    others = [source for source in sources if source.path.resolve() != target.resolve()]
    costs = total_cost([source.solution.cost for source in sources]), stored.cost
    blank = blank.but(cost=max(costs, key=lambda cost: cost.steps))  # A repeat adds no work.
    merged, stale = supervised(partial(_choose, game, blank, [own, *others]))
    problems += stale
    if len(merged.choice.offers) < len(stored.levels):
        cause = f"{mismatch}; " if (mismatch := source_mismatch(game, stored)) else ""
        raise PlannerError(f"{cause}{target} no longer replays, and is left as it is")
    if not merged.choice.offers and (claims := [s.path for s in others if s.solution.levels]):
        problems += [] if stale else [f"{game.id}: level 1 of {claims[0]} does not replay"]
        return []
    return [merged]


def _choose(
    game: Game, blank: Solution, sources: Sequence[RouteSource]
) -> tuple[_Merged, list[str]]:
    """And a line for each other run that was made for other source, and has lost a level by it."""
    current = [_on_this_source(game, source) for source in sources]
    stale = [
        f"{was.path}: level {len(now.clears) + 1} does not replay; {mismatch}"
        for was, now in zip(sources[1:], current[1:], strict=True)
        if len(now.clears) < len(was.clears) and (mismatch := source_mismatch(game, was.solution))
    ]
    held = verify(game, sources[0].solution.but(unfinished=())).solution
    choice = choose_routes(game, blank, current)
    if merit(choice.solution) < merit(held):  # Fewer actions in all can still score less.
        note = "the other runs' routes would lower the score, so they are left out"
        choice = choose_routes(game, blank, current[:1])._replace(notes=[note])
    return _Merged(choice, sources, held), stale


def _on_this_source(game: Game, source: RouteSource) -> RouteSource:
    """An edit of the game may change its frames and leave the routes good."""
    if not source_mismatch(game, source.solution):
        return source
    levels = [level.but(frames=()) for level in source.solution.levels]
    ending = source.solution.uncounted and source.solution.uncounted.but(frames=())
    bare = source.solution.but(levels=levels, uncounted=ending, first_frame=None, unfinished=())
    held = verify(game, bare)
    return replace(
        source, solution=held.solution, clears=source.clears[: len(held.solution.levels)]
    )


def _save(out: Path, merged: _Merged, access: Access) -> Solution:
    choice, own = merged.choice, merged.sources[0]
    kept = keep_what_is_lost(own.path, own.solution, merged.held)
    solution = _continuing(choice.solution, merged.held)
    solution = solution if access is Access.ENGINE else solution.without_bounds()
    solution = solution.but(access=access, notes=[*kept, *choice.notes])
    save_solution(out, solution, [offer.clear for offer in choice.offers])
    if not load_unsolved(own.path, solution):
        _take_unsolved(out, solution, merged.sources[1:])
    return solution


def _continuing(solution: Solution, earlier: Solution) -> Solution:
    """`solution` with all that is still true of what the folder held."""
    if len(solution.levels) == len(earlier.levels):
        solution = solution.but(stop=earlier.stop, detail=earlier.detail)
    if len(solution.levels) == solution.level_count or solution.uncounted:
        solution = solution.but(stop=Stop.WON, detail="")
    elif solution.stop is Stop.WON:  # The game has gained levels since.
        solution = solution.but(stop=None)
    provenance = (*(earlier.provenance if earlier.levels else ()), *solution.provenance)
    return solution.timed_as(earlier).but(
        provenance=list(dict.fromkeys(provenance)),
        budget=earlier.budget,
        peak_memory_mb=earlier.peak_memory_mb,
    )


def _take_unsolved(out: Path, solution: Solution, sources: Sequence[RouteSource]) -> None:
    for source in sources:
        if (source.solution.access, source.solution.kind) == (solution.access, Kind.REPLAYED) and (
            unsolved := load_unsolved(source.path, solution)
        ):
            return save_unsolved(out, solution, unsolved)
