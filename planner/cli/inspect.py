"""`planner inspect`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from planner.actions import CLICK, Route
from planner.cli.common import GamesDir, say
from planner.errors import PlannerError
from planner.files import replacing
from planner.results.exports.footage import confirmed
from planner.results.exports.sheet import draw_sheet
from planner.results.solution import Solution, load_run
from planner.search.survey import Survey, survey
from planner.vision.counters import Mask
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.supervision import supervised

LISTED_CLICKS = 5


def inspect(
    name: Annotated[str, typer.Argument(metavar="GAME", help="A game id, or a .py file.")],
    games_dir: GamesDir = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Default: GAME-level-N.png.")
    ] = None,
    run: Annotated[
        Path | None,
        typer.Option(metavar="RUN_DIR", help="Reach later levels by this run's routes."),
    ] = None,
    level: Annotated[
        int | None, typer.Option(min=1, help="Default: the first level that --run did not clear.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the trial plays.")] = 0,
) -> None:
    """Draw what the search sees in a level: its counter mask, objects and ranked clicks."""
    if out and out.suffix.lower() != ".png":
        raise PlannerError(f"cannot write a picture to {out}: the name must end in .png")
    game = open_catalog(games_dir).find(name)
    solution = _solution_in(run, game) if run else Solution.blank(game)
    for line in supervised(lambda: _draw(game, solution, level, seed, out)):
        say(line)


def _draw(
    game: Game, solution: Solution, level: int | None, seed: int, out: Path | None
) -> list[str]:
    """Write the picture, and return the lines to print."""
    routes = _routes_to(level, game, solution)
    world = SnapshotWorld(game, solution.seed)
    stage = world.enter(routes)
    seen = survey(stage, seed)

    title = f"{game.id}, level {len(routes) + 1}"
    out = out or Path(f"{game.id}-level-{len(routes) + 1}.png")
    with replacing(out) as draft:
        draw_sheet(title, seen.grid, seen.mask, seen.objects, seen.clicks).save(draft, "PNG")
    return [title, *_summary(seen, stage.start.available), *world.notes, f"Wrote {out}"]


def _solution_in(run: Path, game: Game) -> Solution:
    solutions, problems = load_run(run)
    for solution in solutions.values():
        if solution.game_id.casefold() == game.id.casefold():
            return solution
    raise PlannerError("; ".join([f"no solution for {game.id} in {run}", *problems[:1]]))


def _routes_to(level: int | None, game: Game, solution: Solution) -> list[Route]:
    before = solution.levels if level is None else solution.levels[: level - 1]
    replayed = confirmed(game, solution.but(levels=before, unfinished=()))
    count = replayed.level_count or 1
    level = level or min(len(before) + 1, count)
    if level > count:
        raise PlannerError(f"{game.id} has no level {level}: the last is {count}")
    if level > len(before) + 1:
        raise PlannerError(f"to reach level {level}, give a --run that clears level {level - 1}")
    return replayed.routes[: level - 1]


def _summary(seen: Survey, available: tuple[int, ...]) -> list[str]:
    best = " ".join(f"({click.x},{click.y})" for click in seen.clicks[:LISTED_CLICKS])
    clicks = f"{len(seen.clicks)} of 4,096, best first: {best}"
    return [
        f"  actions  {' '.join(map(str, available))}",
        f"  mask     {_describe(seen.mask)}",
        f"  objects  {len(seen.objects.kind)}, of {len(set(seen.objects.kind))} kinds",
        f"  clicks   {clicks if CLICK in available else 'the game takes none'}",
    ]


def _describe(mask: Mask) -> str:
    ys, xs = np.nonzero(mask)
    if not len(xs):
        return "no counter found"
    return f"{len(xs)} cells, within x {xs.min()}-{xs.max()} and y {ys.min()}-{ys.max()}"
