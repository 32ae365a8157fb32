"""`planner inspect`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from PIL.PngImagePlugin import PngInfo

from planner.actions import CLICK, Grid, Route
from planner.cli.common import GamesDir, say, ways_back
from planner.compiler.errors import Refusal
from planner.errors import PlannerError
from planner.explore.account import first_look
from planner.explore.survey import Survey, survey
from planner.files import SIGNATURE, refuse_to_replace, replacing
from planner.findings import Access, Settings, Unsolved
from planner.results.exports.footage import confirmed
from planner.results.exports.sheet import draw_sheet
from planner.results.solution import Solution, load_clears, load_run, load_unsolved
from planner.runs.attempt import open_world
from planner.runs.simulator import entered_at
from planner.vision.counters import Mask
from planner.vision.objects import find_objects
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Stage, World
from planner.worlds.supervision import supervised

LISTED_CLICKS, LISTED_NAMES = 5, 8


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
    access: Annotated[
        Access, typer.Option(help="For a level that --run has not searched.")
    ] = Access.FRAMES,
    direct: Annotated[
        bool, typer.Option("--direct", help="Enter --level directly, without a run.")
    ] = False,
) -> None:
    """Show what the search sees in a level: counter mask, objects, clicks, variables and goal."""
    if out and out.suffix.lower() != ".png":
        raise PlannerError(f"cannot write a picture to {out}: the name must end in .png")
    if direct and (run or not level or access is Access.API):
        raise PlannerError("--direct needs --level, and takes no --run or --access api")
    game = open_catalog(games_dir).find(name)
    if direct and level:
        game, level = entered_at(game, level), 1
    path, solution = _solution_in(run, game) if run else (None, Solution.blank(game))
    settings = Settings(access, seed=seed, game_seed=solution.seed, without=frozenset({"proofs"}))
    for line in supervised(lambda: _draw(game, path, solution, level, settings, out)):
        say(line)


def _draw(
    game: Game,
    path: Path | None,
    solution: Solution,
    level: int | None,
    settings: Settings,
    out: Path | None,
) -> list[str]:
    """Write the pictures, and return the lines to print."""
    routes = _routes_to(level, game, solution)
    world = open_world(game, settings)
    stored = _stored(path, solution, len(routes)) if path else None
    stage, seen, found = _look(world, routes, settings, stored)

    number = game.start_level + len(routes) + 1
    title = f"{game.id}, level {number}{', entered directly' * bool(game.start_level)}"
    out = out or Path(f"{game.id}-level-{number}.png")
    lines = [title, *_summary(seen, found.best.clicks, stage.start.available)]
    lines.append(f"  variables   {_names(found.best.variables)}")
    lines.append(f"  goal parts  {_names(found.best.goal_parts)}")
    lines.append(f"  runs        {'compiled' if stage.native else 'in the interpreter'}")
    if stored and (searches := stored.best.cost.describe_searches()):
        lines.append(f"  searches    {searches}")
    if stored and (ways := stored.best.cost.backtracks):
        lines.append(f"  went back   {ways_back(ways)}")
    written = [_write(out, title, seen.grid, seen.mask, found.best.clicks)]
    if stored and len(routes) == len(solution.levels):
        route = stored.best.route
        lines.append(f"  best state  after {len(route)} actions; unmet: {_names(stored.unmet)}")
        grid, file = _frame_after(stage, route), out.with_stem(f"{out.stem}-best")
        clicks = seen.ranker.rank(grid, seen.mask) if CLICK in stage.start.available else ()
        written.append(_write(file, f"{title}, best state", grid, seen.mask, clicks))
    return [*lines, *world.notes, *written]


def _look(
    world: World, routes: list[Route], settings: Settings, stored: Unsolved | None
) -> tuple[Stage, Survey, Unsolved]:
    stage = world.enter(routes)
    try:
        return stage, survey(stage, settings.seed), stored or first_look(stage, settings)
    except Refusal as refusal:
        world.fall_back(len(routes), refusal)
        return _look(world, routes, settings, stored)


def _write(out: Path, title: str, grid: Grid, mask: Mask, clicks: Route) -> str:
    refuse_to_replace(out, "a picture")
    signed = PngInfo()
    signed.add_text("Creator", SIGNATURE)
    with replacing(out) as draft:
        sheet = draw_sheet(title, grid, mask, find_objects(grid, mask), clicks)
        sheet.save(draft, "PNG", pnginfo=signed)
    return f"Wrote {out}"


def _stored(path: Path, solution: Solution, index: int) -> Unsolved | None:
    """What the run's search found in a level, cleared or not."""
    if index == len(solution.levels):
        return load_unsolved(path, solution)
    clear = load_clears(path, solution)[index]
    return Unsolved(clear) if clear.variables else None


def _frame_after(stage: Stage, route: Route) -> Grid:
    stage.restart()
    return [stage.start, *map(stage.step, route)][-1].grid


def _names(names: tuple[str, ...]) -> str:
    more = [f"and {len(names) - LISTED_NAMES} more"] * (len(names) > LISTED_NAMES)
    return "; ".join([*names[:LISTED_NAMES], *more]) or "none found"


def _solution_in(run: Path, game: Game) -> tuple[Path, Solution]:
    solutions, problems = load_run(run)
    for path, solution in solutions.items():
        if solution.game_id.casefold() == game.id.casefold():
            return path, solution
    raise PlannerError("; ".join([f"no solution for {game.id} in {run}", *problems[:1]]))


def _routes_to(level: int | None, game: Game, solution: Solution) -> list[Route]:
    before = solution.levels if level is None else solution.levels[: level - 1]
    replayed = confirmed(game, solution.but(levels=before, unfinished=()))
    count = replayed.level_count or 1
    level = level or min(len(before) + 1, count)
    if level > count:
        raise PlannerError(f"{game.id} has no level {level}: the last is {count}")
    if level > len(before) + 1:
        raise PlannerError(
            f"to reach level {level}, give a --run that clears level {level - 1}, or --direct"
        )
    return replayed.routes[: level - 1]


def _summary(seen: Survey, clicks: Route, available: tuple[int, ...]) -> list[str]:
    best = " ".join(f"({click.x},{click.y})" for click in clicks[:LISTED_CLICKS])
    kinds = find_objects(seen.grid, seen.mask).kind
    listed = f"{len(clicks)} of 4,096, best first: {best}"
    return [
        f"  actions     {' '.join(map(str, available))}",
        f"  mask        {_describe(seen.mask)}",
        f"  objects     {len(kinds)}, of {len(set(kinds))} kinds",
        f"  clicks      {listed if CLICK in available else 'the game takes none'}",
    ]


def _describe(mask: Mask) -> str:
    ys, xs = np.nonzero(mask)
    if not len(xs):
        return "no counter found"
    return f"{len(xs)} cells, within x {xs.min()}-{xs.max()} and y {ys.min()}-{ys.max()}"
