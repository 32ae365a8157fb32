"""Replays plays once each, and holds them against the best that is known of their game."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from planner.actions import Route
from planner.errors import PlannerError
from planner.results.account import Account, Conduct
from planner.results.best_routes import RouteSource, Trials, cut_offers, cuts, stored_offers
from planner.results.exports.footage import verify_on_film, whole
from planner.results.jobs import Jobs
from planner.results.judgements import Judgements, load_judgements
from planner.results.solution import Kind, Solution
from planner.worlds.catalog.lookup import Catalog
from planner.worlds.catalog.source import Game


@dataclass
class Review:
    """One play of a game that is at hand."""

    source: RouteSource
    game: Game
    judged: Judgements
    is_replayed: bool = False
    conduct: list[Conduct] = field(default_factory=list)
    """For each level that was reached."""
    best_routes: list[Route] = field(default_factory=list)
    """The shortest that replay together, from all plays of the game."""
    shortest: dict[int, int] = field(default_factory=dict)
    """By level: the length of that route, or of a shorter way that an analysis found."""

    def accounts(self) -> dict[int, Account]:
        """By level, for those in which an action was played."""
        return {
            level: Account(conduct, self.judged.get(level, ()), self.shortest.get(level))
            for level, conduct in enumerate(self.conduct, 1)
            if conduct.route
        }


def sources_in(runs: Iterable[Path], problems: list[str]) -> list[RouteSource]:
    found = []
    for run in runs:
        sources, lines = RouteSource.all_in(run)
        found += sources
        problems += lines
    return found


def review(
    plays: Sequence[RouteSource],
    others: Sequence[RouteSource],
    catalog: Catalog,
    jobs: Jobs,
    problems: list[str],
) -> tuple[list[Review], list[Review]]:
    """The `plays` that replay, and with them those `others` that have the same games."""
    keys, paths = {_key(play.solution) for play in plays}, {play.path.resolve() for play in plays}
    others = [s for s in others if _key(s.solution) in keys and s.path.resolve() not in paths]
    own = _begun(
        sorted(plays, key=lambda s: (s.solution.game_id, s.solution.play)), catalog, problems
    )
    lenders = _begun(others, catalog, [])
    counted = [each for each in lenders if each.source.solution.kind is not Kind.REPLAYED]
    for end in jobs.each("Replaying plays", _conduct, own + counted):
        end.item.conduct, end.item.is_replayed = end.result or [], not end.problem
        problems += [f"{end.item.source.solution.name}: {end.problem}"] if end.problem else []
    problems += find_best_routes(own + lenders, jobs)
    return [each for each in own if each.is_replayed], own + lenders


def find_best_routes(reviews: Sequence[Review], jobs: Jobs) -> list[str]:
    """Tell each play the best that all of them know. Returns the problems."""
    groups = [group for group in _by_game(reviews) if any(each.conduct for each in group)]
    ends = jobs.each("Finding the shortest routes", _best_routes, groups)
    for end in ends:
        for each in end.item:
            each.best_routes = end.result or []
    share_shortest(reviews)
    return [
        f"{e.item[0].game.id}: its shortest routes are unknown: {e.problem}"
        for e in ends
        if e.problem
    ]


def share_shortest(reviews: Sequence[Review]) -> None:
    for group in _by_game(reviews):
        lengths = list(enumerate(map(len, group[0].best_routes), 1))
        for each in group:
            starts = ((n, start) for n, judged in each.judged.items() for start in judged[:1])
            lengths += [(level, start.distance) for level, start in starts if start.distance]
            analysed = each.accounts().items() if each.judged else ()
            lengths += [(level, own.shortest) for level, own in analysed if own.shortest]
        for each in group:
            each.shortest = dict(sorted(lengths, reverse=True))


def _begun(sources: Sequence[RouteSource], catalog: Catalog, problems: list[str]) -> list[Review]:
    reviews = []
    for source in sources:
        try:
            game = catalog.find(source.solution.game_id)
            reviews.append(
                Review(source, game, load_judgements(source.path, game, source.solution))
            )
        except PlannerError as error:
            problems.append(f"{source.solution.name}: {error}")
    return reviews


def _conduct(review: Review) -> list[Conduct]:
    verdict, conduct = verify_on_film(review.game, review.source.solution, Conduct.of)
    whole(review.game, review.source.solution, verdict)
    return conduct


def _best_routes(group: Sequence[Review]) -> list[Route]:
    game, seed = group[0].game, group[0].source.solution.seed
    trials, offered, endings = Trials(game, Solution.blank(game, seed=seed)), [], []
    for each in group:
        solution = each.source.solution
        if each.is_replayed:
            trials.trust(solution.routes)
        if solution.kind is Kind.REPLAYED:
            offered.append(stored_offers(each.source))
        offered.append(cut_offers(each.source, [level.waste for level in each.conduct]))
        endings += [solution.uncounted.actions] if solution.uncounted else []
        for last in each.conduct[len(solution.levels) :]:
            endings += cuts(last.route, last.waste) if last.is_beaten else []
    routes = [offer.route for offer in trials.best(offered)]
    wins = (route for route in sorted(endings, key=len) if trials.ends_by_win(routes, route))
    return [*routes, *filter(None, [next(wins, None)])]


def _by_game(reviews: Sequence[Review]) -> list[list[Review]]:
    groups = defaultdict(list)
    for each in reviews:
        groups[_key(each.source.solution)].append(each)
    return list(groups.values())


def _key(solution: Solution) -> tuple[str, int]:
    return solution.game_id, solution.seed
