"""One or more runs in a few lines: each figure's mean and spread over plays or seeds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from planner.files import Paths, as_paths
from planner.findings import Access
from planner.results.compare import GameResult, Total, compare, label_of, samples
from planner.results.seeds import samples_in
from planner.results.solution import Budget, Kind
from planner.results.tables import counted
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
    actions: Spread
    """On the cleared levels."""
    sent: Spread
    """With those that cleared nothing."""
    planner_ratio: Spread | None
    """The actions over the planner's shortest paths, if a run of `solve` is among the runs."""
    level_ratios: tuple[float, ...] = ()
    """Of one game: each cleared level's ratio, or its `planner_ratio` for want of a baseline."""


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
    budgets: tuple[str, ...]
    """Each that a result had, in words."""
    best: Total | None
    """The headline of a single run, which goes by best plays, if a game has several samples."""


@dataclass(frozen=True)
class Baseline:
    game_id: str
    kind: str
    levels: tuple[int, ...]


@dataclass(frozen=True)
class Summary:
    groups: tuple[Group, ...]
    problems: tuple[str, ...] = ()
    baselines: tuple[Baseline, ...] = ()
    """Those that are no placeholders."""


type _Paths = dict[tuple[str, int], int]
"""The planner's fewest actions, by game and level."""
type _Repeats = Sequence[Sequence[GameResult]]


def summary(runs: Paths, games_dir: Path | str | None = None) -> Summary:
    """Every play of a game, in whichever of the runs or of their seeds, is one more sample."""
    folders = {each.resolve(): each for run in as_paths(runs) for each in samples_in(run)}
    found = [compare(run, games_dir) for run in folders.values()]
    plays = [play for each in found for play in samples(each.games)]
    paths = _planner_paths(plays)
    bests = {label_of(total): total for total in found[0].totals} if len(found) == 1 else {}
    groups = [
        _group(each, {} if _is_planners(each[0]) else paths, bests.get(label_of(each[0])))
        for each in _grouped(plays, label_of)
    ]
    baselines = {play.game_id: each for play in plays if (each := _baseline(play))}
    problems = tuple(line for each in found for line in each.problems)
    return Summary(tuple(groups), problems, tuple(baselines.values()))


def player_of(group: Group) -> str:
    """Tells it apart from any other group."""
    if group.kind is Kind.REPLAYED:
        return f"{group.agent or 'planner'} (replayed, {group.access})"
    unnamed = "planner" if group.kind is Kind.FIRST_CONTACT else "others"
    return f"{group.agent or unnamed} ({group.kind})"


def describe_budget(budget: Budget | None, kind: Kind = Kind.FIRST_CONTACT) -> str:
    if budget is None:
        return ""
    unit = "step" if kind is Kind.REPLAYED else "action"
    limits = [f"{budget.seconds:g} s a game"] if budget.seconds else []
    limits += [f"{counted(budget.steps, unit)} a game"] if budget.steps else []
    limits += [f"{budget.level_cap:g} times its baseline a level"] if budget.level_cap else []
    return f"at most {' and '.join(limits)}" if limits else ""


def _is_planners(play: GameResult) -> bool:
    return play.kind is Kind.REPLAYED and not play.agent


def _planner_paths(plays: Iterable[GameResult]) -> _Paths:
    ours = filter(_is_planners, plays)
    found = [((p.game_id, v.level), v.actions) for p in ours for v in p.levels if v.actions]
    return dict(sorted(found, reverse=True))


def _baseline(play: GameResult) -> Baseline | None:
    levels = tuple(level.baseline for level in play.levels if level.baseline)
    is_real = levels and play.baseline_kind != PLACEHOLDER
    return Baseline(play.game_id, play.baseline_kind, levels) if is_real else None


def _grouped[K: (str, tuple[Kind, Access, str])](
    plays: Iterable[GameResult], key: Callable[[GameResult], K]
) -> list[list[GameResult]]:
    found = defaultdict(list)
    for play in plays:
        found[key(play)].append(play)
    return [found[name] for name in sorted(found)]


def _group(plays: Sequence[GameResult], paths: _Paths, best: Total | None) -> Group:
    games = _grouped(plays, lambda play: play.game_id)
    lines = [_game_line(game, paths) for game in games]
    is_even = len({*map(len, games)}) == 1
    kinds = {play.baseline_kind for play in plays if _points([play])}
    budgets = (describe_budget(play.budget, play.kind) for play in plays)
    return Group(
        *label_of(plays[0]),
        _line("all", [*zip(*games, strict=True)], paths)
        if is_even
        else _uneven(lines, plays, paths),
        tuple(lines),
        tuple(sorted(kinds)),
        sum(game[0].baseline_kind == PLACEHOLDER for game in games),
        sum(all(play.score is None for play in game) for game in games),
        tuple(_points(plays)),
        tuple(dict.fromkeys(filter(None, budgets))),
        best if len(plays) > len(games) else None,
    )


def _game_line(plays: Sequence[GameResult], paths: _Paths) -> Line:
    points = _points(plays) or _planner_points(plays, paths)
    line = _line(plays[0].game_id, [[play] for play in plays], paths)
    return replace(line, level_ratios=tuple(ours / base for base, ours in points))


def _line(name: str, repeats: _Repeats, paths: _Paths) -> Line:
    def summed(figure: Callable[[GameResult], int]) -> Spread:
        return _spread([sum(map(figure, plays)) for plays in repeats])

    counts = [play.level_count or 0 for play in repeats[0]]
    return Line(
        name,
        len(repeats),
        summed(lambda play: play.cleared),
        sum(counts) if all(counts) else None,
        _ratio(map(_points, repeats)),
        _spread([fmean(play.score or 0 for play in plays) for plays in repeats]),
        summed(lambda play: play.proven),
        summed(lambda play: play.actions),
        summed(lambda play: play.sent),
        _ratio(_planner_points(plays, paths) for plays in repeats),
    )


def _uneven(lines: Sequence[Line], plays: Sequence[GameResult], paths: _Paths) -> Line:
    """The games' means, with no spread, since no play belongs with any other game's."""

    def summed(name: str) -> Spread:
        return Spread(sum(getattr(line, name).mean for line in lines), None)

    counts = [line.level_count or 0 for line in lines]
    return Line(
        "all",
        None,
        summed("levels"),
        sum(counts) if all(counts) else None,
        _ratio([_points(plays)]),
        Spread(fmean(line.score.mean for line in lines), None),
        summed("proven"),
        summed("actions"),
        summed("sent"),
        _ratio([_planner_points(plays, paths)]),
    )


def _points(plays: Iterable[GameResult]) -> list[tuple[int, int]]:
    levels = (v for play in plays if play.baseline_kind != PLACEHOLDER for v in play.levels)
    return [(level.baseline, level.actions) for level in levels if level.baseline and level.actions]


def _planner_points(plays: Iterable[GameResult], paths: _Paths) -> list[tuple[int, int]]:
    pairs = ((paths.get((p.game_id, v.level)), v.actions) for p in plays for v in p.levels)
    return [(path, actions) for path, actions in pairs if path and actions]


def _ratio(repeats: Iterable[Sequence[tuple[int, int]]]) -> Spread | None:
    """Over the repeats that have any points."""
    ratios = [sum(n for _, n in each) / sum(base for base, _ in each) for each in repeats if each]
    return _spread(ratios) if ratios else None


def _spread(figures: Sequence[float]) -> Spread:
    return Spread(fmean(figures), stdev(figures) if figures[1:] else None)
