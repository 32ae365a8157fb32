"""One or more runs in a few lines: each figure's mean and spread over plays or seeds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from planner.files import Paths, as_paths
from planner.findings import Access
from planner.results.compare import GameResult, compare, label_of
from planner.results.seeds import samples_in
from planner.results.solution import Kind
from planner.worlds.catalog.source import PLACEHOLDER


class Spread(NamedTuple):
    mean: float
    deviation: float | None
    """The sample's standard deviation. None for a single figure."""


@dataclass(frozen=True)
class Line:
    """One game, or all of them. A *repeat* is one play of each, or one run."""

    game_id: str
    repeats: int | None
    """None if the games were not played equally often."""
    levels: Spread
    level_count: int | None
    ratio: Spread | None
    """Our actions over the baselines, on the cleared levels that have a real one."""
    score: Spread
    proven: Spread
    """The levels whose route is proved shortest."""


@dataclass(frozen=True)
class Group:
    """Results that may be summed: of one kind, one access and one agent."""

    kind: Kind
    access: Access
    agent: str
    overall: Line
    games: tuple[Line, ...]
    baseline_kinds: tuple[str, ...]
    placeholders: int
    """The games whose baselines are made up, which no ratio counts."""
    unscored: int
    """The games that count as 0 in the score, for want of baselines."""
    points: tuple[tuple[int, int], ...]
    """The baseline and the actions of each level that a ratio counts."""


@dataclass(frozen=True)
class Summary:
    groups: tuple[Group, ...]
    problems: tuple[str, ...] = ()


def summary(runs: Paths, games_dir: Path | str | None = None) -> Summary:
    """Every play of a game, in whichever of the runs, is one more sample of it."""
    folders = {each.resolve(): each for run in as_paths(runs) for each in samples_in(run)}
    found = [compare(run, games_dir) for run in folders.values()]
    groups = _grouped((game for each in found for game in each.games), label_of)
    problems = tuple(line for each in found for line in each.problems)
    return Summary(tuple(map(_group, groups)), problems)


def _grouped[K: (str, tuple[Kind, Access, str])](
    plays: Iterable[GameResult], key: Callable[[GameResult], K]
) -> list[list[GameResult]]:
    found = defaultdict(list)
    for play in plays:
        found[key(play)].append(play)
    return [found[name] for name in sorted(found)]


def _group(plays: Sequence[GameResult]) -> Group:
    games = _grouped(plays, lambda play: play.game_id)
    lines = [_line(game[0].game_id, [[play] for play in game]) for game in games]
    is_even = len({*map(len, games)}) == 1
    kinds = {play.baseline_kind for play in plays if _points([play])}
    return Group(
        *label_of(plays[0]),
        _line("all", list(zip(*games, strict=True))) if is_even else _uneven(lines, plays),
        tuple(lines),
        tuple(sorted(kinds)),
        sum(game[0].baseline_kind == PLACEHOLDER for game in games),
        sum(all(play.score is None for play in game) for game in games),
        tuple(_points(plays)),
    )


def _line(name: str, repeats: Sequence[Sequence[GameResult]]) -> Line:
    counts, ratios = (
        [play.level_count or 0 for play in repeats[0]],
        [*filter(None, map(_ratio, repeats))],
    )
    return Line(
        name,
        len(repeats),
        _spread([sum(play.cleared for play in plays) for plays in repeats]),
        sum(counts) if all(counts) else None,
        _spread(ratios) if ratios else None,
        _spread([fmean(play.score or 0 for play in plays) for plays in repeats]),
        _spread([sum(play.proven for play in plays) for plays in repeats]),
    )


def _uneven(lines: Sequence[Line], plays: Sequence[GameResult]) -> Line:
    """The games' means, with no spread, since no play belongs with any other game's."""
    counts, ratio = [line.level_count or 0 for line in lines], _ratio(plays)
    return Line(
        "all",
        None,
        Spread(sum(line.levels.mean for line in lines), None),
        sum(counts) if all(counts) else None,
        Spread(ratio, None) if ratio else None,
        Spread(fmean(line.score.mean for line in lines), None),
        Spread(sum(line.proven.mean for line in lines), None),
    )


def _points(plays: Iterable[GameResult]) -> list[tuple[int, int]]:
    levels = (v for play in plays if play.baseline_kind != PLACEHOLDER for v in play.levels)
    return [(level.baseline, level.actions) for level in levels if level.baseline and level.actions]


def _ratio(plays: Iterable[GameResult]) -> float | None:
    points = _points(plays)
    return sum(ours for _, ours in points) / sum(base for base, _ in points) if points else None


def _spread(figures: Sequence[float]) -> Spread:
    return Spread(fmean(figures), stdev(figures) if figures[1:] else None)
