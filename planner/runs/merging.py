"""Merging run folders into one that has the best route for each level."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from planner.errors import PlannerError
from planner.findings import Access, Stop
from planner.results.best_routes import Choice, RouteSource, choose_routes, widest
from planner.results.solution import (
    Kind,
    Solution,
    load_unsolved,
    save_solution,
    save_unsolved,
    solution_path,
)
from planner.runs.batch import Run
from planner.runs.folder import hold, refuse_mixing, solutions_in
from planner.runs.ledger import total_cost
from planner.worlds.catalog.lookup import Catalog, open_catalog
from planner.worlds.supervision import supervised


def merge(
    runs: Iterable[Path | str], *, out: Path | str, games_dir: Path | str | None = None
) -> Run:
    """Save under `out` the best route for each level in `runs`, and in `out` itself.

    The whole result is labelled with the widest access that any route taken was found with.
    """
    catalog, out, run = open_catalog(games_dir), Path(out), Run()
    by_game: dict[str, list[RouteSource]] = defaultdict(list)
    for run_dir in {Path(each).resolve(): Path(each) for each in runs}.values():
        sources, problems = RouteSource.all_in(run_dir)
        run.problems += problems
        for source in sources:
            by_game[source.solution.game_id].append(source)
    with hold(out):
        accesses = [solution.access for solution in solutions_in(out)]
        choices = []
        for game_id, sources in sorted(by_game.items()):
            try:
                choices.append(_choose(catalog, sources, solution_path(out, game_id)))
            except PlannerError as error:
                run.problems.append(f"{game_id}: {error}")
        used = [offer.source.solution.access for choice in choices for offer in choice.offers]
        access = widest(accesses + used)
        refuse_mixing(out, access)
        for choice in choices:
            run.solutions.append(_save(out, choice, by_game[choice.solution.game_id], access))
    return run


def _choose(catalog: Catalog, sources: Sequence[RouteSource], target: Path) -> Choice:
    game = catalog.find(sources[0].solution.game_id)
    costs = [total_cost([source.solution.cost for source in sources])]
    if target.exists():
        kept, problems = RouteSource.all_in(target)
        for line in problems:
            raise PlannerError(line)
        sources, costs = [*kept, *sources], [*costs, kept[0].solution.cost]
    if len(seeds := sorted({source.solution.seed for source in sources})) > 1:
        raise PlannerError(f"the runs have different game seeds, {seeds}, so their levels differ")
    cost = max(costs, key=lambda cost: cost.steps)  # A repeated merge adds no work.
    blank = Solution.blank(game, seed=seeds[0], cost=cost)
    choice = supervised(partial(choose_routes, game, blank, sources))
    earlier = sources[0].solution if target.exists() else blank
    if len(choice.offers) < len(earlier.levels):
        raise PlannerError(f"{target} no longer replays, and is left as it is")
    return choice._replace(solution=choice.solution.timed_as(earlier))


def _save(out: Path, choice: Choice, sources: Sequence[RouteSource], access: Access) -> Solution:
    levels = len(choice.offers)
    stop = Stop.WON if levels == choice.solution.level_count else None
    solution = choice.solution.but(access=access, notes=choice.notes, stop=stop)
    save_solution(out, solution, [offer.clear for offer in choice.offers])
    for source in sources:
        if (source.solution.access, source.solution.kind) == (access, Kind.REPLAYED) and (
            unsolved := load_unsolved(source.path, solution)
        ):
            save_unsolved(out, solution, unsolved)
            break
    return solution
