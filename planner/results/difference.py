"""What changed from one run to another: levels gained and lost, routes shortened."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path

from planner.errors import PlannerError
from planner.results.compare import Comparison, Total, best_plays, compare


class Change(StrEnum):
    GAINED = "gained"
    LOST = "lost"
    SHORTER = "shorter"
    LONGER = "longer"


@dataclass(frozen=True)
class LevelChange:
    game_id: str
    level: int
    change: Change
    actions_a: int | None
    actions_b: int | None


@dataclass(frozen=True)
class Difference:
    """From run A to run B, over the games that both hold in the same version: their best plays."""

    a: Total
    b: Total
    changes: tuple[LevelChange, ...]
    only_in_a: tuple[str, ...]
    only_in_b: tuple[str, ...]
    problems: tuple[str, ...] = ()


def compare_runs(
    run_a: Path | str, run_b: Path | str, games_dir: Path | str | None = None
) -> Difference:
    first, second = compare(run_a, games_dir), compare(run_b, games_dir)
    a, b = _routes(first), _routes(second)
    changes = [c for game in sorted(a.keys() & b.keys()) for c in _changes(game, a[game], b[game])]
    return Difference(
        a=_only_total(first, run_a),
        b=_only_total(second, run_b),
        changes=tuple(changes),
        only_in_a=tuple(sorted(a.keys() - b.keys())),
        only_in_b=tuple(sorted(b.keys() - a.keys())),
        problems=first.problems + second.problems,
    )


def _only_total(comparison: Comparison, run_dir: Path | str) -> Total:
    if not comparison.totals:
        raise PlannerError(comparison.problems[0])
    if len(comparison.totals) > 1:
        raise PlannerError(
            f"{run_dir} mixes kinds, access or agents, so it is not one run to compare"
        )
    return comparison.totals[0]


def _routes(comparison: Comparison) -> dict[str, list[int | None]]:
    games = best_plays(comparison.games)
    return {game.game_id: [level.actions for level in game.levels] for game in games}


def _changes(game_id: str, a: list[int | None], b: list[int | None]) -> Iterator[LevelChange]:
    for level, (before, after) in enumerate(zip_longest(a, b), 1):
        if before == after:
            continue
        if before is None or after is None:
            change = Change.GAINED if before is None else Change.LOST
        else:
            change = Change.SHORTER if after < before else Change.LONGER
        yield LevelChange(game_id, level, change, before, after)
