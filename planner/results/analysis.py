"""What went wrong in a play, and where: each action beside the best that is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from planner.actions import Route
from planner.engine.analysis.advice import Advice, Certainty
from planner.engine.analysis.adviser import Adviser
from planner.errors import PlannerError
from planner.files import Paths, as_paths, read_json, validate, write_atomically
from planner.results.best_routes import RouteSource
from planner.results.exports.footage import confirmed
from planner.results.solution import SIDECAR_LIMIT_MB, SOLUTION_FILE, Record, Solution, StoredAction
from planner.worlds.catalog.lookup import open_catalog, short_id, source_hash
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised

ANALYSIS_FILE = "analysis.json"
STEPS = 200_000
"""For each level."""


class Position(Record):
    """The game after `step` actions of a level. Distances leave out undo and RESET."""

    step: int
    distance: int | None
    certainty: Certainty
    best: tuple[StoredAction, ...]
    played: StoredAction | None
    """The play's next action. None where it ends."""
    lost: int | None
    """How many more actions the level takes because of that one. None if that is not known."""


class LevelAnalysis(Record):
    game_id: str
    play: int
    level: int
    cleared: bool
    positions: tuple[Position, ...]
    fatal_action: int | None
    """The first, from 1, after which it is proved that only undo or RESET can save the level."""
    is_fatal_proved: bool
    """Whether it is also known that no earlier action was fatal."""


@dataclass
class Analysis:
    levels: list[LevelAnalysis] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each play that had to be left out."""


class _Stored(BaseModel):
    source_hash: str
    routes: list[list[StoredAction]]
    levels: list[LevelAnalysis]


def analyse(
    run_dir: Path | str,
    games_dir: Path | str | None = None,
    *,
    game: str | None = None,
    play: int | None = None,
    level: int | None = None,
    against: Paths = (),
    steps: int = STEPS,
) -> Analysis:
    """Judge each action of the chosen plays, and keep the result beside each for the report.

    The runs in `against` lend their routes, which helps where the search finds none.
    """
    if steps < 1:
        raise PlannerError(f"--steps must be a number above 0, not {steps}")
    sources, problems = RouteSource.all_in(Path(run_dir))
    chosen = [s for s in sources if _is_chosen(s.solution, game, play, level)]
    if not (chosen or problems):
        raise PlannerError(f"{run_dir} holds no such play, or it never came to that level")
    for other in as_paths(against):
        more, lines = RouteSource.all_in(other)
        sources, problems = sources + more, problems + lines
    catalog, found = open_catalog(games_dir), Analysis(problems=problems)
    for source in chosen:
        solution, others = source.solution, [each.solution for each in sources]
        try:
            local = catalog.find(solution.game_id)
            levels, notes = supervised(partial(analyse_play, local, solution, others, steps, level))
            found.levels += levels
            found.notes += [f"{solution.name}: {note}" for note in notes]
            _store(source.path, local, solution, levels)
        except PlannerError as error:
            found.problems.append(f"{solution.name}: {error}")
    return found


def analyse_play(
    game: Game, play: Solution, others: Sequence[Solution], steps: int, level: int | None = None
) -> tuple[list[LevelAnalysis], list[str]]:
    """With notes. It runs the game in this process."""
    routes, adviser, levels = _played(confirmed(game, play)), Adviser(game, play.seed), []
    alike = [other.routes for other in others if other.game_id == play.game_id]
    for index, route in enumerate(routes):
        if level in (None, index + 1):
            cleared = index < len(play.levels)
            positions = [route[:done] for done in range(len(route) + (not cleared))]
            known = [each[index] for each in alike if index < len(each)]
            advice = adviser.advise(routes[:index], positions, [route] * cleared, steps, known)
            levels.append(_describe(play, index + 1, route, advice))
    return levels, list(adviser.notes)


def load_analysis(path: Path, game: Game, solution: Solution) -> list[LevelAnalysis]:
    """Of the solution at `path`. Empty if none is stored for these actions and this code."""
    file = path.with_name(ANALYSIS_FILE)
    try:
        kept = validate(_Stored, read_json(file, SIDECAR_LIMIT_MB), file)
    except PlannerError:
        return []
    is_current = kept.source_hash == source_hash(game)
    return kept.levels if is_current and [*map(tuple, kept.routes)] == _played(solution) else []


def _played(solution: Solution) -> list[Route]:
    return [*solution.routes, *filter(None, [solution.unfinished])]


def _is_chosen(solution: Solution, game: str | None, play: int | None, level: int | None) -> bool:
    names = solution.game_id.casefold(), short_id(solution.game_id)
    is_game = game is None or game.strip().casefold() in names
    return is_game and play in (None, solution.play) and (level or 1) <= len(_played(solution))


def _store(path: Path, game: Game, solution: Solution, levels: list[LevelAnalysis]) -> None:
    if path.name == SOLUTION_FILE:
        kept = {each.level: each for each in (*load_analysis(path, game, solution), *levels)}
        stored = _Stored(
            source_hash=source_hash(game),
            routes=[*map(list, _played(solution))],
            levels=[kept[number] for number in sorted(kept)],
        )
        write_atomically(path.with_name(ANALYSIS_FILE), stored.model_dump_json())


def _describe(play: Solution, level: int, route: Route, advice: Sequence[Advice]) -> LevelAnalysis:
    cleared = level <= len(play.levels)
    to_go = [*(_to_go(each, advice[0]) for each in advice), 0 if cleared else None]
    positions = []
    for step, each in enumerate(advice):
        before, after = to_go[step : step + 2]
        positions.append(
            Position(
                step=step,
                distance=each.distance,
                certainty=each.certainty,
                best=each.best,
                played=route[step] if step < len(route) else None,
                lost=None if before is None or after is None else 1 + after - before,
            )
        )
    dead = (step for step, each in enumerate(advice) if each.certainty is Certainty.DEAD_END)
    fatal = next(dead, None) or None
    return LevelAnalysis(
        game_id=play.game_id,
        play=play.play,
        level=level,
        cleared=cleared,
        positions=tuple(positions),
        fatal_action=fatal,
        is_fatal_proved=all(each.way for each in advice[:fatal]),
    )


def _to_go(here: Advice, start: Advice) -> int | None:
    """The fewest actions known to clear the level, from here or after a RESET."""
    if here.certainty is Certainty.UNKNOWN:
        return None
    options = here.distance, start.distance and 1 + start.distance
    return min(filter(None, options), default=None)


def describe_fatal(level: LevelAnalysis) -> str:
    if level.fatal_action is None:
        return "No action was fatal." if level.is_fatal_proved else "No action is proved fatal."
    proved = f"After action {level.fatal_action} the level could not be won without undo or reset"
    return (
        f"{proved} (proved{'' if level.is_fatal_proved else '; an earlier one may be to blame'})."
    )
