"""What `analyse` found about each position of a play. It lies beside the solution."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from planner.actions import Route
from planner.engine.analysis.advice import Certainty
from planner.errors import PlannerError
from planner.files import read_json, validate, write_atomically
from planner.results.solution import SIDECAR_LIMIT_MB, SOLUTION_FILE, Record, Solution, StoredAction
from planner.worlds.catalog.lookup import source_hash
from planner.worlds.catalog.source import Game

ANALYSIS_FILE = "analysis.json"


class Judgement(Record):
    """Of one position. Distances leave out undo and RESET."""

    distance: int | None
    certainty: Certainty
    best: tuple[StoredAction, ...]

    @property
    def is_proved(self) -> bool:
        return self.certainty in (Certainty.EXACT, Certainty.DEAD_END)


type Judgements = Mapping[int, Sequence[Judgement]]
"""By level, from 1: the positions after 0 actions, after 1, and so on."""


class _Level(BaseModel):
    level: int
    positions: list[Judgement]


class _Stored(BaseModel):
    source_hash: str
    routes: list[list[StoredAction]]
    levels: list[_Level]


def played(solution: Solution) -> list[Route]:
    """The actions on each level that has any."""
    return [*solution.routes, *filter(None, [solution.ending])]


def load_judgements(path: Path, game: Game, solution: Solution) -> Judgements:
    """Of the solution at `path`. Empty if none are stored for these actions and this code."""
    file = path.with_name(ANALYSIS_FILE)
    try:
        kept = validate(_Stored, read_json(file, SIDECAR_LIMIT_MB), file)
    except PlannerError:
        return {}
    if kept.source_hash != source_hash(game) or [*map(tuple, kept.routes)] != played(solution):
        return {}
    return {each.level: each.positions for each in kept.levels}


def save_judgements(path: Path, game: Game, solution: Solution, found: Judgements) -> None:
    """A solution that lies by itself, outside a run, gets no file."""
    if path.name == SOLUTION_FILE:
        stored = _Stored(
            source_hash=source_hash(game),
            routes=[*map(list, played(solution))],
            levels=[_Level(level=level, positions=list(found[level])) for level in sorted(found)],
        )
        write_atomically(path.with_name(ANALYSIS_FILE), stored.model_dump_json())
