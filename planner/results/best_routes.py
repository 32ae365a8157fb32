"""The best of several solutions for one game, level by level, verified as one play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, takewhile, zip_longest
from pathlib import Path
from typing import NamedTuple, Self

from planner.actions import RESET, Route
from planner.findings import Access, Clear, Cost
from planner.results.exports.footage import film
from planner.results.solution import Kind, Level, Solution, load_clears, load_run
from planner.results.verify import holding_directly, verify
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


class Choice(NamedTuple):
    solution: Solution
    offers: list[OfferedRoute]
    """The one taken for each level."""
    notes: list[str]
    """Why a level, or a shorter route through it, was left out."""


def widest(accesses: Sequence[Access]) -> Access:
    return max(accesses, key=list(Access).index, default=Access.API)


def choose_routes(game: Game, blank: Solution, sources: Sequence[RouteSource]) -> Choice:
    """`blank` with the most levels, and then the shortest routes, that hold together.

    A level can depend on how the one before it was cleared, so the shortest may not.
    """
    offered = [list(_offers(game, source)) for source in sources]
    levels = [sorted(chain(*alike), key=_rank) for alike in zip_longest(*offered, fillvalue=[])]

    def held(offers: Sequence[OfferedRoute]) -> list[OfferedRoute]:
        claim = blank.but(levels=[Level(actions=offer.route) for offer in offers])
        return list(offers[: len(verify(game, claim).solution.levels)])

    def extended(chosen: list[OfferedRoute]) -> list[OfferedRoute]:
        for offers in levels[len(chosen) :]:
            trials = ([*chosen, offer] for offer in offers)
            if not (longer := next((trial for trial in trials if held(trial) == trial), None)):
                break
            chosen = longer
        return chosen

    levels = list(takewhile(bool, levels))
    chosen = held([offers[0] for offers in levels])
    if len(chosen) < len(levels):
        starts = [chosen, *(held([o[0] for o in takewhile(bool, own)]) for own in offered)]
        chosen = max(map(extended, starts), key=lambda c: (len(c), -sum(len(o.route) for o in c)))
        for index in range(len(chosen)):
            trials = ([*chosen[:index], offer, *chosen[index + 1 :]] for offer in levels[index])
            chosen = next((trial for trial in trials if held(trial) == trial), chosen)
    claim = blank.but(
        levels=[Level(actions=offer.route, cost=_cost(offer.clear)) for offer in chosen],
        provenance=_provenance(chosen),
    )
    verdict = verify(game, claim)
    chosen, stored = chosen[: len(verdict.solution.levels)], [each.solution for each in sources]
    direct = (level for each in stored for level in holding_directly(game, each))
    best = verdict.solution.bounded_by(stored).with_direct(direct)
    return Choice(best, chosen, list(_left_out(sources, chosen)))


def _offers(game: Game, source: RouteSource) -> Iterator[list[OfferedRoute]]:
    """Per level, shortest first. A counted play offers its last attempt, with and without waste."""
    if source.solution.kind is Kind.REPLAYED:
        yield from ([OfferedRoute(clear, source)] for clear in source.clears)
        direct = {each.level: each for each in source.solution.direct_levels}
        for number in range(len(source.clears) + 1, max(direct, default=0) + 1):
            found = direct.get(number)
            yield (
                [OfferedRoute(Clear(found.actions, found.cost or Cost()), source)] if found else []
            )
        return
    replayed = verify(game, source.solution.but(unfinished=())).solution
    for take, route in zip(film(game, replayed), replayed.routes, strict=False):
        useful = tuple(compress(route, (mark is Waste.NONE for mark in waste_in(take))))
        after_resets = max((n for n, action in enumerate(route, 1) if action == RESET), default=0)
        routes = dict.fromkeys([useful, route[after_resets:], route])
        yield [OfferedRoute(Clear(each), source) for each in routes if each]


def _rank(offer: OfferedRoute) -> tuple[int, bool, int]:
    """Of equal routes, take the one that owes least to outside help and to access."""
    solution = offer.source.solution
    helped = solution.kind is Kind.IMPORTED or bool(solution.provenance)
    return len(offer.route), helped, list(Access).index(solution.access)


def _cost(clear: Clear) -> Cost | None:
    return clear.cost if clear.cost.steps else None


def _provenance(chosen: Sequence[OfferedRoute]) -> list[str]:
    lines: list[str] = []
    for solution in (offer.source.solution for offer in chosen):
        lines += solution.provenance
        if solution.kind is Kind.IMPORTED:
            lines.append("built on imported plays, so not the planner's own result")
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
