"""The best of several solutions for one game, level by level, verified as one play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, takewhile, zip_longest
from pathlib import Path
from typing import NamedTuple, Self

from planner.actions import RESET, Route
from planner.findings import Access, Clear, Cost
from planner.results.exports.footage import verify_on_film
from planner.results.solution import Kind, Level, Solution, UncountedLevel, load_clears, load_run
from planner.results.verify import Verification, Verifier, holding_directly, verify
from planner.results.waste import Waste, waste_in
from planner.worlds.catalog.source import Game


@dataclass(frozen=True)
class RouteSource:
    """A stored solution that offers its routes."""

    path: Path
    solution: Solution
    clears: tuple[Clear, ...]

    @classmethod
    def all_in(cls, run_dir: Path) -> tuple[list[Self], list[str]]:
        """And a line for each file that cannot be read."""
        solutions, problems = load_run(run_dir)
        return [cls(p, s, tuple(load_clears(p, s))) for p, s in solutions.items()], problems


class OfferedRoute(NamedTuple):
    """One route through one level."""

    clear: Clear
    source: RouteSource

    @property
    def route(self) -> Route:
        return self.clear.route


type Offers = list[list[OfferedRoute]]
"""For each level, shortest first."""


class Choice(NamedTuple):
    solution: Solution
    offers: list[OfferedRoute]
    """The one taken for each level."""
    notes: list[str]
    """Why a level, or a shorter route through it, was left out."""


def widest(accesses: Sequence[Access]) -> Access:
    return max(accesses, key=list(Access).index, default=Access.API)


def choose_routes(game: Game, blank: Solution, sources: Sequence[RouteSource]) -> Choice:
    """`blank` with the most levels, and then the shortest routes, that hold together."""
    blank = blank.but(uncounted=None)
    trials = Trials(game, blank)
    chosen = trials.best([_offers(game, source) for source in sources])
    claim = blank.but(
        levels=[Level(actions=offer.route, cost=_cost(offer.clear)) for offer in chosen],
        provenance=_provenance([offer.source.solution for offer in chosen]),
    )
    best = _with_ending(game, trials.verify(claim).solution, sources)
    chosen, stored = chosen[: len(best.levels)], [each.solution for each in sources]
    direct = (level for each in stored for level in holding_directly(game, each))
    best = best.bounded_by(stored).with_direct(direct)
    return Choice(best, chosen, list(_left_out(sources, chosen)))


class Trials:
    """Finds routes that hold together, since a level can depend on how the last one was cleared."""

    def __init__(self, game: Game, blank: Solution) -> None:
        self._game, self._blank = game, blank
        self._verifier: Verifier | None = None
        self._holds: dict[tuple[Route, ...], bool] = {}
        """Whether the last route clears its level after the others, which do."""

    def trust(self, routes: Sequence[Route]) -> None:
        """They have been replayed already."""
        self._holds |= {tuple(routes[:count]): True for count in range(1, len(routes) + 1)}

    def best(self, offered: Sequence[Offers]) -> list[OfferedRoute]:
        alike = zip_longest(*offered, fillvalue=[])
        levels = list(takewhile(bool, (sorted(chain(*each), key=_rank) for each in alike)))
        chosen = self._held([offers[0] for offers in levels])
        if len(chosen) == len(levels):
            return chosen
        starts = [chosen, *(self._held([o[0] for o in takewhile(bool, own)]) for own in offered)]
        extended = (self._extended(start, levels) for start in starts)
        chosen = max(extended, key=lambda c: (len(c), -sum(len(offer.route) for offer in c)))
        for index in range(len(chosen)):
            trials = ([*chosen[:index], offer, *chosen[index + 1 :]] for offer in levels[index])
            chosen = next((trial for trial in trials if self._held(trial) == trial), chosen)
        return chosen

    def ends_by_win(self, routes: Sequence[Route], ending: Route) -> bool:
        last = UncountedLevel(level=len(routes) + 1, actions=ending)
        return bool(self.verify(self._claim(routes).but(uncounted=last)).solution.uncounted)

    def verify(self, claim: Solution) -> Verification:
        if not (self._verifier and self._verifier.leads_to(claim)):
            self._verifier = Verifier(self._game, claim)
        return self._verifier.go_on(claim)

    def _extended(self, chosen: list[OfferedRoute], levels: Offers) -> list[OfferedRoute]:
        for offers in levels[len(chosen) :]:
            trials = ([*chosen, offer] for offer in offers)
            if not (longer := next((each for each in trials if self._held(each) == each), None)):
                break
            chosen = longer
        return chosen

    def _held(self, offers: list[OfferedRoute]) -> list[OfferedRoute]:
        routes = tuple(offer.route for offer in offers)
        known = [self._holds.get(routes[:count]) for count in range(1, len(routes) + 1)]
        if False in known:
            return offers[: known.index(False)]
        if all(known):
            return offers
        count = len(self.verify(self._claim(routes)).solution.levels)
        self.trust(routes[:count])
        self._holds.setdefault(routes[: count + 1], False)
        return offers[:count]

    def _claim(self, routes: Sequence[Route]) -> Solution:
        return self._blank.but(levels=[Level(actions=route) for route in routes])


def stored_offers(source: RouteSource) -> Offers:
    """The routes as they are stored, and behind them those of levels that were entered directly."""
    offers = [[OfferedRoute(clear, source)] for clear in source.clears]
    direct = {each.level: each for each in source.solution.direct_levels}
    for number in range(len(offers) + 1, max(direct, default=0) + 1):
        found = filter(None, [direct.get(number)])
        offers.append([OfferedRoute(Clear(v.actions, v.cost or Cost()), source) for v in found])
    return offers


def cut_offers(source: RouteSource, waste: Sequence[Sequence[Waste]]) -> Offers:
    levels = zip(source.solution.routes, waste, strict=False)
    return [[OfferedRoute(Clear(route), source) for route in cuts(*each)] for each in levels]


def cuts(route: Route, waste: Sequence[Waste]) -> list[Route]:
    """A level's play with less and less of its waste left out, since a cut may not replay."""
    attempt = last_attempt(route)
    marks = waste[len(route) - len(attempt) :]
    useful = compress(attempt, (mark is Waste.NONE for mark in marks))
    effective = compress(attempt, (mark is not Waste.NO_EFFECT for mark in marks))
    return [*filter(None, dict.fromkeys([tuple(useful), tuple(effective), attempt, route]))]


def last_attempt(route: Route) -> Route:
    return route[max((n for n, action in enumerate(route, 1) if action == RESET), default=0) :]


def _offers(game: Game, source: RouteSource) -> Offers:
    if source.solution.kind is Kind.REPLAYED:
        return stored_offers(source)
    verdict, waste = verify_on_film(game, source.solution.but(unfinished=()), waste_in)
    return cut_offers(source, waste[: len(verdict.solution.levels)])


def _with_ending(game: Game, best: Solution, sources: Sequence[RouteSource]) -> Solution:
    """With the shortest of the routes that end the game by `win()` after these levels."""
    alike = [s.solution for s in sources if len(s.solution.levels) == len(best.levels)]
    for source in sorted(alike, key=lambda each: len(last_attempt(each.uncounted_route))):
        if route := last_attempt(source.uncounted_route):
            ending = UncountedLevel(level=len(best.levels) + 1, actions=route)
            if (held := verify(game, best.but(uncounted=ending)).solution).uncounted:
                return held.but(provenance=_provenance([held, source]))
    return best


def _rank(offer: OfferedRoute) -> tuple[int, bool, int]:
    """Of equal routes, take the one that owes least to outside help and to access."""
    solution = offer.source.solution
    helped = not solution.is_ours or bool(solution.provenance)
    return len(offer.route), helped, list(Access).index(solution.access)


def _cost(clear: Clear) -> Cost | None:
    return clear.cost if clear.cost.steps else None


def _provenance(solutions: Sequence[Solution]) -> list[str]:
    lines: list[str] = []
    for solution in solutions:
        lines += solution.provenance
        if not solution.is_ours:
            plays = "imported plays" if solution.kind is Kind.IMPORTED else "another agent's plays"
            lines.append(f"built on {plays}, so not the planner's own result")
    return list(dict.fromkeys(lines))


def _left_out(sources: Sequence[RouteSource], chosen: Sequence[OfferedRoute]) -> Iterator[str]:
    for source in sources:
        routes = source.solution.routes
        for number, (route, taken) in enumerate(zip(routes, chosen, strict=False), 1):
            if len(route) < len(taken.route):
                yield (
                    f"level {number}: the {len(route)} actions in {source.path} "
                    "do not replay together with the other levels' routes"
                )
        if len(routes) > len(chosen):
            yield f"level {len(chosen) + 1} of {source.path} does not replay, so it is left out"
