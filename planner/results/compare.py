"""Our actions against the baselines, and one run against another, from run folders alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from pathlib import Path
from statistics import fmean

from planner.findings import Access, Stop
from planner.results.replay import replay
from planner.results.solution import Budget, Kind, Solution, load_run, play_name
from planner.results.tables import counted
from planner.worlds.catalog.source import kind_of_baselines
from planner.worlds.remote.card import CardTotal


@dataclass(frozen=True)
class LevelResult:
    level: int
    actions: int | None
    """None for a level that was not cleared."""
    baseline: int | None
    ratio: float | None
    """Our actions over the baseline: below 1 is fewer."""
    score: float | None
    steps: int | None
    """What exploring this level took."""
    seconds: float | None
    lower_bound: int | None = None
    """It is proved that no route has fewer actions."""
    direct_actions: int | None = None
    """Of a route that clears it when it is entered directly. That counts in no figure."""
    uncounted_actions: int | None = None
    """Of a route that ends the game by `win()`. The toolkit counts no level for that."""


@dataclass(frozen=True)
class GameResult:
    game_id: str
    title: str
    access: Access
    kind: Kind
    cleared: int
    level_count: int | None
    """None if the file does not say."""
    actions: int
    baseline: int | None
    """The sum over the cleared levels, if each has one."""
    baseline_kind: str
    ratio: float | None
    score: float | None
    """The toolkit's. None if it gave none."""
    steps: int
    seconds: float
    stop: Stop | None
    detail: str
    notes: tuple[str, ...]
    levels: tuple[LevelResult, ...]
    card: CardTotal | None = None
    play: int = 1
    """Tells apart several imported plays of one game."""
    agent: str = ""
    sitting: str | None = None
    """Shared by the plays that restarts made of one recorded game."""
    budget: Budget | None = None
    sent: int = 0
    """All actions, with those after the last clear."""

    @property
    def proven(self) -> int:
        """The levels whose route is proved shortest."""
        return sum(bool(v.actions) and v.lower_bound == v.actions for v in self.levels)

    @property
    def name(self) -> str:
        return play_name(self.game_id, self.play)


@dataclass(frozen=True)
class Total:
    """The games of one access, one kind and one agent. No figure is ever summed across those.

    As on a scorecard, a game has the best score of its plays, and the most levels of any.
    """

    access: Access
    kind: Kind
    games: int
    cleared: int
    level_count: int | None
    score: float
    """The mean over games. One without a score counts as 0, as in the toolkit."""
    steps: int
    seconds: float
    scored: int = 0
    """How many of the games have a score."""
    cards: tuple[CardTotal, ...] = ()
    """The servers' own figures, which may cover games that were not played."""
    plays: int = 0
    agent: str = ""
    proven: int = 0
    """The levels whose route is proved shortest."""


@dataclass(frozen=True)
class Comparison:
    totals: tuple[Total, ...]
    games: tuple[GameResult, ...]
    problems: tuple[str, ...] = ()
    """A line for each solution file that could not be read."""

    def games_in(self, total: Total) -> list[GameResult]:
        return [game for game in self.games if label_of(game) == label_of(total)]


def compare(run_dir: Path | str, games_dir: Path | str | None = None) -> Comparison:
    """The figures of a run folder, as its files state them. `replay` checks them.

    With `games_dir`, a file that holds no scorecard gets its figures from a replay.
    """
    solutions, problems = load_run(Path(run_dir))
    for path in [path for path, each in solutions.items() if games_dir and not each.scorecard]:
        [replayed] = replay(path, games_dir)
        solutions[path] = replayed.solution or solutions[path]
        problems += [f"{path}: {replayed.fault}"] if replayed.fault else []
    return summarise(solutions.values(), problems)


def summarise(solutions: Iterable[Solution], problems: Sequence[str] = ()) -> Comparison:
    games = sorted(map(game_result, solutions), key=lambda g: (label_of(g), g.game_id, g.play))
    totals = [_total(list(group)) for _, group in groupby(games, label_of)]
    return Comparison(tuple(totals), tuple(games), tuple(problems))


def best_plays(plays: Iterable[GameResult]) -> list[GameResult]:
    """One for each game: its best-scoring play, with any levels that only other plays cleared."""
    ranked = sorted(
        plays, key=lambda p: (p.game_id, -(p.score or 0.0), -p.cleared, p.actions, p.play)
    )
    return [
        reduce(_with_further_levels, group) for _, group in groupby(ranked, lambda p: p.game_id)
    ]


def samples(plays: Iterable[GameResult]) -> list[GameResult]:
    """The independent tries in one run. A restart is none: a sitting counts by its best play."""
    sittings = defaultdict(list)
    for play in plays:
        sittings[label_of(play), play.sitting or play.name].append(play)
    return [best for each in sittings.values() for best in best_plays(each)]


def _with_further_levels(best: GameResult, other: GameResult) -> GameResult:
    if other.cleared <= best.cleared:
        return best
    levels = best.levels[: best.cleared] + other.levels[best.cleared :]
    actions = sum(level.actions or 0 for level in levels)
    ratio = actions / other.baseline if other.baseline else None
    return replace(other, score=best.score, levels=levels, actions=actions, ratio=ratio)


def game_result(solution: Solution) -> GameResult:
    cleared, card = len(solution.levels), solution.scorecard
    stated = solution.level_count or len(solution.baselines)
    count = max(cleared + bool(solution.uncounted_route), stated)
    levels = tuple(_level_result(solution, index) for index in range(count))
    actions = sum(level.actions or 0 for level in levels)
    baselines = [level.baseline for level in levels[:cleared] if level.baseline]
    baseline = sum(baselines) if 0 < cleared == len(baselines) else None
    return GameResult(
        game_id=solution.game_id,
        title=solution.title,
        access=solution.access,
        kind=solution.kind,
        cleared=cleared,
        level_count=stated if stated == count > 0 else None,
        actions=actions,
        baseline=baseline,
        baseline_kind=kind_of_baselines(solution.baselines, solution.baseline_kind),
        ratio=actions / baseline if baseline else None,
        score=card.score if card and not card.message else None,
        steps=solution.cost.steps,
        seconds=solution.cost.seconds,
        stop=solution.stop,
        detail=solution.detail,
        notes=solution.provenance + solution.notes + _score_notes(solution, count),
        levels=levels,
        card=card.card if card else None,
        play=solution.play,
        agent=solution.agent,
        sitting=solution.sitting,
        budget=solution.budget,
        sent=actions + len(solution.ending),
    )


def _level_result(solution: Solution, index: int) -> LevelResult:
    level, card = _at(solution.levels, index), solution.scorecard
    baseline = _at(solution.baselines, index) or None
    actions, ending = len(level.actions) if level else None, solution.uncounted_route
    if level and card:  # A server also counts resets that no replay can hold.
        actions = _at(card.level_actions, index) or actions
    return LevelResult(
        level=index + 1,
        actions=actions,
        baseline=baseline,
        ratio=actions / baseline if actions and baseline else None,
        score=_at(card.level_scores, index) if card and not card.message else None,
        steps=level.cost.steps if level and level.cost else None,
        seconds=level.cost.seconds if level and level.cost else None,
        lower_bound=level.lower_bound if level else None,
        direct_actions=next(
            (len(v.actions) for v in solution.direct_levels if v.level == index + 1), None
        ),
        uncounted_actions=len(ending) if ending and index == len(solution.levels) else None,
    )


def _score_notes(solution: Solution, count: int) -> tuple[str, ...]:
    card, baselines = solution.scorecard, len(solution.baselines)
    if card is None:
        note = "no score: the file holds no scorecard; `compare --games-dir` replays it for one"
        return (note,) if solution.levels else ()
    shortage = f"{counted(baselines, 'baseline')} for {counted(count, 'level')}"
    if card.message:
        return (f"no score: {shortage if baselines < count else card.message}",)
    return (f"the score covers only {shortage}",) if 0 < baselines < count else ()


def _total(plays: Sequence[GameResult]) -> Total:
    games = best_plays(plays)
    counts = [game.level_count for game in games if game.level_count]
    return Total(
        access=games[0].access,
        kind=games[0].kind,
        games=len(games),
        cleared=sum(game.cleared for game in games),
        level_count=sum(counts) if len(counts) == len(games) else None,
        score=fmean(game.score or 0.0 for game in games),
        steps=sum(play.steps for play in plays),
        seconds=sum(play.seconds for play in plays),
        scored=sum(game.score is not None for game in games),
        cards=tuple(dict.fromkeys(play.card for play in plays if play.card)),
        plays=len(plays),
        agent=games[0].agent,
        proven=sum(game.proven for game in games),
    )


def label_of(result: GameResult | Total | Solution) -> tuple[Kind, Access, str]:
    return result.kind, result.access, result.agent


def _at[T](values: Sequence[T], index: int) -> T | None:
    return values[index] if index < len(values) else None
