"""One game of a report: what its files hold, and what a replay of it shows."""

import base64
import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from planner.actions import Grid
from planner.errors import PlannerError
from planner.findings import Clear, Unsolved
from planner.results.analysis import STEPS, LevelAnalysis, analyse_play, load_analysis
from planner.results.best_routes import RouteSource
from planner.results.efficiency import shortest_known
from planner.results.exports.footage import Take, film
from planner.results.exports.palette import picture
from planner.results.reasoning import load_reasoning
from planner.results.report.reel import Reel
from planner.results.solution import Kind, Solution, load_clears, load_unsolved
from planner.results.verify import entered_directly, holding_directly, source_mismatch, verify
from planner.results.waste import Waste, waste_in
from planner.worlds.catalog.lookup import Catalog
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised

MOST_ANALYSED, LONGEST_ANALYSED, LEAST_STEPS = 3, 500, 50_000


@dataclass
class ReportedGame:
    path: Path
    solution: Solution
    clears: list[Clear]
    unsolved: Unsolved | None = None
    reels: list[Reel] = field(default_factory=list)
    """For each cleared level, and the one after them."""
    waste: list[list[Waste]] = field(default_factory=list)
    """For each reel, if every action counted."""
    shortest: list[int] = field(default_factory=list)
    """For each level, the fewest actions known to clear it."""
    analysis: list[LevelAnalysis] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    direct_reels: dict[int, Reel] = field(default_factory=dict)
    """By level, for those that were entered directly."""
    bar_left: float | None = None
    """The share of the step bar that is left in the best state, if the search found a bar."""
    thumbnail: str = ""
    problem: str = ""

    @classmethod
    def load(cls, path: Path, solution: Solution, catalog: Catalog) -> Self:
        """Replay the game. If it is missing or broken, the stored figures stand alone."""
        entry = cls(path, solution, load_clears(path, solution), load_unsolved(path, solution))
        try:
            entry = supervised(lambda: entry._replay(catalog.find(solution.game_id)))
        except PlannerError as error:
            entry.problem = f"not replayed, so its figures are as stored: {error}"
        return entry

    def _replay(self, game: Game) -> Self:
        stored, verdict = self.solution, verify(game, self.solution)
        if verdict.fault:
            cause = source_mismatch(game, stored) or verdict.fault
            self.problem, self.unsolved = f"only what replays is shown: {cause}", None
        self._film(game, self._up_to_best_state(game, verdict.solution))
        self._film_direct(game)
        self.analysis = load_analysis(self.path, game, verdict.solution)
        self.reasoning = load_reasoning(self.path)
        if stored.kind is Kind.FIRST_CONTACT and stored.scorecard and not verdict.fault:
            return self  # A server may have counted more actions than a replay holds.
        self.solution = verdict.solution.but(
            direct_levels=[v for v in stored.direct_levels if v.level in self.direct_reels],
            title=stored.title or game.title,
            baselines=game.baselines,
            baseline_kind=game.baseline_kind,
        )
        return self

    def _up_to_best_state(self, game: Game, solution: Solution) -> Solution:
        if self.unsolved is None:
            return solution
        longer = solution.but(unfinished=self.unsolved.best.route)
        if fault := verify(game, longer).fault:
            self.problem, self.unsolved = (
                f"the way to the best state does not replay: {fault}",
                None,
            )
            return solution
        return longer

    def _film_direct(self, game: Game) -> None:
        for level in holding_directly(game, self.solution):
            entered, alone = (
                entered_directly(game, level.level),
                self.solution.but(first_frame=None, unfinished=()),
            )
            take = film(entered, alone.but(levels=[level], uncounted=None))[0]
            self.direct_reels[level.level] = Reel.of(take)

    def _film(self, game: Game, solution: Solution) -> None:
        for take in film(game, solution):
            self.reels.append(Reel.of(take))
            self.thumbnail = self.thumbnail or _data_url(take.start)
            if solution.kind is not Kind.REPLAYED:
                self.waste.append(waste_in(take))
            if self.unsolved and not take.cleared:
                self.bar_left = _bar_left(take, self.unsolved.best.mask)


def note_shortest(entries: Sequence[ReportedGame], catalog: Catalog) -> None:
    """Tell each counted play the shortest routes that `entries` together have for its game."""
    alike = defaultdict(list)
    for entry in entries:
        alike[entry.solution.game_id, entry.solution.seed].append(entry)
    for (game_id, seed), group in alike.items():
        if not any(entry.waste for entry in group):
            continue
        sources = [RouteSource(e.path, e.solution, tuple(e.clears)) for e in group]
        try:
            shortest = supervised(partial(shortest_known, catalog.find(game_id), seed, sources))
        except PlannerError as error:
            group[0].problem = group[0].problem or f"its shortest routes are unknown: {error}"
            continue
        for entry in group:
            entry.shortest = shortest


def analyse_some(entries: Sequence[ReportedGame], catalog: Catalog) -> None:
    """A quick look at the first few counted plays that have no stored analysis."""
    wanted = [e for e in entries if any(e.waste) and not (e.analysis or e.problem)]
    others = [entry.solution for entry in entries]
    for entry in wanted[:MOST_ANALYSED]:
        if sum(map(len, entry.waste)) <= LONGEST_ANALYSED:
            steps = max(STEPS // len(entry.waste), LEAST_STEPS)
            game = catalog.find(entry.solution.game_id)
            with suppress(PlannerError):
                entry.analysis, _ = supervised(
                    partial(analyse_play, game, entry.solution, others, steps)
                )


def _bar_left(take: Take, mask: Sequence[int]) -> float | None:
    """The share of the masked cells that end the take as they began it."""
    bar = np.isin(np.arange(take.start.size), mask)
    return float((take.start == take.end).ravel()[bar].mean()) if bar.any() else None


def _data_url(grid: Grid) -> str:
    png = io.BytesIO()
    picture(grid, 1).save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
