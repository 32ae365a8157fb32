"""How many of a play's actions were wasted in each level, beside the shortest route known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from planner.errors import PlannerError
from planner.files import Paths, as_paths
from planner.results.best_routes import RouteSource, choose_routes
from planner.results.exports.footage import confirmed, film
from planner.results.solution import Solution
from planner.results.waste import Waste, waste_in
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised


@dataclass(frozen=True)
class LevelWaste:
    game_id: str
    play: int
    level: int
    cleared: bool
    actions: int
    no_effect: int
    loop: int
    failed_attempt: int
    shortest: int | None
    """The fewest actions known to clear the level. None if no route is known."""


@dataclass(frozen=True)
class WastedStep:
    game_id: str
    play: int
    level: int
    step: int
    """The action's number in its level, from 1."""
    action: str
    waste: Waste


@dataclass
class Efficiency:
    levels: list[LevelWaste] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each play that had to be left out."""
    steps: list[WastedStep] = field(default_factory=list)


def waste(
    run_dir: Path | str,
    games_dir: Path | str | None = None,
    against: Paths = (),
) -> Efficiency:
    """Replay each play and count its waste.

    The shortest routes are those that a merge of `run_dir` and the runs in `against` would give.
    """
    catalog = open_catalog(games_dir)
    plays, problems = RouteSource.all_in(Path(run_dir))
    found, known = Efficiency(problems=problems), list(plays)
    for other in as_paths(against):
        sources, problems = RouteSource.all_in(Path(other))
        known += sources
        found.problems += problems
    shortest: dict[tuple[str, int], list[int]] = {}
    for play in sorted((source.solution for source in plays), key=lambda s: (s.game_id, s.play)):
        try:
            game, key = catalog.find(play.game_id), (play.game_id, play.seed)
            if key not in shortest:
                alike = [s for s in known if (s.solution.game_id, s.solution.seed) == key]
                shortest[key] = supervised(partial(shortest_known, game, play.seed, alike))
            counted = supervised(partial(_count, game, play, shortest[key]))
            found.levels += counted.levels
            found.steps += counted.steps
        except PlannerError as error:
            found.problems.append(f"{play.name}: {error}")
    return found


def shortest_known(game: Game, seed: int, sources: Sequence[RouteSource]) -> list[int]:
    """For each level, the length of the best route that the sources give together."""
    best = choose_routes(game, Solution.blank(game, seed=seed), sources).solution
    return [len(route) for route in best.routes]


def _count(game: Game, play: Solution, shortest: Sequence[int]) -> Efficiency:
    found = Efficiency()
    for take in (take for take in film(game, confirmed(game, play)) if take.shots):
        marks = Counter(each := waste_in(take))
        found.steps += [
            WastedStep(play.game_id, play.play, take.level, number, str(shot.action), mark)
            for number, (shot, mark) in enumerate(zip(take.shots, each, strict=True), 1)
            if mark is not Waste.NONE
        ]
        found.levels.append(
            LevelWaste(
                game_id=play.game_id,
                play=play.play,
                level=take.level,
                cleared=take.cleared,
                actions=len(take.shots),
                no_effect=marks[Waste.NO_EFFECT],
                loop=marks[Waste.LOOP],
                failed_attempt=marks[Waste.FAILED_ATTEMPT],
                shortest=shortest[take.level - 1] if take.level <= len(shortest) else None,
            )
        )
    return found
