"""One game of a report: what its files hold, and what a replay of it shows."""

import base64
import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from planner.actions import Grid
from planner.errors import PlannerError
from planner.findings import Clear, GraphExcerpt, Unsolved
from planner.results.account import Account, Conduct
from planner.results.best_routes import RouteSource
from planner.results.exports.footage import Take, film, verify_on_film
from planner.results.exports.graphml import is_sound
from planner.results.exports.palette import picture
from planner.results.jobs import Jobs
from planner.results.judgements import load_judgements
from planner.results.reasoning import load_reasoning
from planner.results.report.branches import Layout, lay_out
from planner.results.report.reel import Reel
from planner.results.review import Review
from planner.results.solution import Kind, Solution, load_clears, load_unsolved
from planner.results.verify import entered_directly, source_mismatch
from planner.worlds.catalog.lookup import Catalog
from planner.worlds.catalog.source import Game


class Footage(NamedTuple):
    """What is kept of one level's take."""

    reel: Reel
    thumbnail: str
    conduct: Conduct | None
    bar_left: float | None


@dataclass
class ReportedGame:
    path: Path
    solution: Solution
    clears: list[Clear]
    unsolved: Unsolved | None
    layouts: list[Layout | None]
    """Of the states around each clear's route, and then of those around the best state's."""
    reels: list[Reel] = field(default_factory=list)
    """For each cleared level, and the one after them."""
    review: Review | None = None
    """None unless it was replayed. It has the conduct only if every action counted."""
    accounts: dict[int, Account] = field(default_factory=dict)
    reasoning: list[str] = field(default_factory=list)
    direct_reels: dict[int, Reel] = field(default_factory=dict)
    """By level, for those that were entered directly."""
    bar_left: float | None = None
    """The share of the step bar that is left in the best state, if the search found a bar."""
    thumbnail: str = ""
    problem: str = ""

    @classmethod
    def stored(cls, path: Path, solution: Solution) -> Self:
        """The stored graphs are dropped, since they are slow to pass between processes."""
        clears = load_clears(path, solution)
        layouts = [_layout_of(clear, cleared=True) for clear in clears]
        if unsolved := None if solution.ending else load_unsolved(path, solution):
            layouts.append(_layout_of(unsolved.best, cleared=False))
            unsolved = replace(unsolved, best=_without_graph(unsolved.best))
        return cls(path, solution, [*map(_without_graph, clears)], unsolved, layouts)

    def replay(self, game: Game) -> Self:
        stored = self.solution
        claim = stored.but(unfinished=self.unsolved.best.route) if self.unsolved else stored
        verdict, footage = verify_on_film(game, claim, self._develop)
        held = verdict.solution.but(unfinished=()) if self.unsolved else verdict.solution
        if verdict.fault:
            self._note(game, verdict.fault, len(held.levels))
        self.reels, self.thumbnail = [each.reel for each in footage], footage[0].thumbnail
        self.bar_left, self.reasoning = footage[-1].bar_left, load_reasoning(self.path)
        self._film_direct(game)
        is_from_server = stored.kind is Kind.FIRST_CONTACT and stored.scorecard
        if verdict.fault or not is_from_server:  # A server may count more than a replay holds.
            self.solution = held.but(
                direct_levels=[v for v in stored.direct_levels if v.level in self.direct_reels],
                title=stored.title or game.title,
                baselines=game.baselines,
                baseline_kind=game.baseline_kind,
            )
        source = RouteSource(self.path, held, tuple(Clear(route) for route in held.routes))
        conduct = [each.conduct for each in footage if each.conduct]
        self.review = Review(source, game, load_judgements(self.path, game, held), True, conduct)
        return self

    def settle(self) -> None:
        """Draw up the accounts, once the best routes are known. Each reel keeps its worst step."""
        self.accounts = self.review.accounts() if self.review else {}
        for level, account in self.accounts.items():
            for worst in account.costliest()[:1]:
                self.reels[level - 1].must_show = worst.first - 1

    def _note(self, game: Game, fault: str, held: int) -> None:
        if self.unsolved and held == len(self.solution.levels):
            self.problem = f"the way to the best state does not replay: {fault}"
        else:
            cause = source_mismatch(game, self.solution) or fault
            self.problem = f"only what replays is shown: {cause}"
        self.unsolved = None

    def _develop(self, take: Take) -> Footage:
        return Footage(
            Reel.of(take),
            _data_url(take.start) if take.level == 1 else "",
            None if self.solution.kind is Kind.REPLAYED else Conduct.of(take),
            _bar_left(take, self.unsolved.best.mask) if self.unsolved else None,
        )

    def _film_direct(self, game: Game) -> None:
        blank = Solution(game_id=game.id, seed=self.solution.seed, levels=())
        for level in self.solution.direct_levels:
            with suppress(PlannerError):
                takes = film(entered_directly(game, level.level), blank.but(levels=[level]))
                self.direct_reels[level.level] = Reel.of(takes[0])


def replay_all(
    stored: Sequence[tuple[Path, Solution]], catalog: Catalog, jobs: Jobs
) -> list[ReportedGame]:
    """Where a game is missing or broken, the stored figures stand alone."""

    def replay(file: tuple[Path, Solution]) -> ReportedGame:
        return ReportedGame.stored(*file).replay(catalog.find(file[1].game_id))

    entries = []
    for end in jobs.each("Replaying games", replay, stored):
        entries.append(end.result or ReportedGame.stored(*end.item))
        if end.problem:
            entries[-1].problem = f"not replayed, so its figures are as stored: {end.problem}"
    return entries


def _layout_of(clear: Clear, cleared: bool) -> Layout | None:
    return lay_out(clear.graph.completed(clear.route, cleared)) if is_sound(clear.graph) else None


def _without_graph(clear: Clear) -> Clear:
    return replace(clear, graph=GraphExcerpt())


def _bar_left(take: Take, mask: Sequence[int]) -> float | None:
    """The share of the masked cells that end the take as they began it."""
    bar = np.isin(np.arange(take.start.size), mask)
    return float((take.start == take.end).ravel()[bar].mean()) if bar.any() else None


def _data_url(grid: Grid) -> str:
    png = io.BytesIO()
    picture(grid, 1).save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
