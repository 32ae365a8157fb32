"""Searching games on a server with api access, then replaying each best path as a new play."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from planner.errors import PlannerError
from planner.findings import Access, Clear, Cost, Settings, Stop
from planner.results.solution import (
    Budget,
    Level,
    Solution,
    load_clears,
    save_solution,
    solution_path,
)
from planner.runs.attempt import search
from planner.runs.batch import Run, Watcher
from planner.runs.folder import claim
from planner.runs.ledger import total_cost
from planner.runs.stored import keep_what_is_lost, load_stored, merit
from planner.runs.submit import submit, with_figures
from planner.runs.tickets import save_ticket, takeover
from planner.version import VERSION
from planner.worlds.api import ApiWorld
from planner.worlds.remote.card import Card, find_remote_games
from planner.worlds.remote.client import Server
from planner.worlds.remote.session import RemoteSession


def solve_remote(
    names: Sequence[str], server: Server, out: Path, settings: Settings, watcher: Watcher
) -> Run:
    """One game after another, on one scorecard. Resumes from what `out` holds."""
    settings = replace(settings, access=Access.API)
    for name, amount in (("seconds", settings.seconds), ("steps", settings.steps)):
        if amount is not None and not 0 < amount < math.inf:
            raise PlannerError(f"--{name} must be a number above 0, not {amount}")
    game_ids = find_remote_games(server, names)
    run, searches = Run(), []
    with claim(out, Access.API):
        with _open_for_search(server, out) as card:
            watcher.begin(len(game_ids))
            for game_id in game_ids:
                try:
                    searches.append(_Search(card, game_id, out, settings, watcher))
                    searches[-1].run()
                    watcher.finish(game_id, searches[-1].solution)
                except PlannerError as error:
                    run.problems.append(f"{game_id}: {error}")
                    watcher.problem(run.problems[-1])
                    watcher.finish(game_id, None)
                except KeyboardInterrupt:
                    run.interrupted = True
                    break
        for each in searches:
            run.solutions.append(each.best())
            save_solution(out, run.solutions[-1])
    for line in card.missing_score():
        run.problems.append(line)
        watcher.problem(line)
    return run


def _open_for_search(server: Server, out: Path) -> Card:
    card = Card(server, ["search"])
    if card.competition:  # Such a server gives out one card, so this one is left open.
        save_ticket(out, card)
        raise PlannerError(
            "competition rules allow one play of a game, so it cannot be explored first: "
            f"{takeover(card, out)}"
        )
    return card


class _Search:
    """A `Listener` that saves each level as the server confirms it."""

    def __init__(
        self, card: Card, game_id: str, out: Path, settings: Settings, watcher: Watcher
    ) -> None:
        self._card, self._out, self._settings, self._watcher = card, out, settings, watcher
        path = solution_path(out, game_id)
        blank = Solution(game_id=game_id, access=Access.API, level_count=None, levels=())
        earlier = load_stored(path, blank)
        self._known = load_clears(path, earlier)
        held, self.guid, fault = submit(card, earlier)
        if fault:
            raise PlannerError(f"{path} does not replay here ({fault}): choose another --out")
        self._stored = held, self.guid
        held = held.but(notes=keep_what_is_lost(path, earlier, held))
        budget = Budget(seconds=settings.seconds, steps=settings.steps, seed=settings.seed)
        self.solution = held.but(planner_version=VERSION, budget=budget, stop=Stop.INTERRUPTED)

    def run(self) -> None:
        try:
            world = ApiWorld(lambda: RemoteSession(self._card, self.solution.game_id))
            outcome = search(world, self._settings, self._known, self)
            held, self.guid, fault = submit(self._card, self.solution)
        except PlannerError as error:
            self.solution = self.solution.but(stop=Stop.FAILED, detail=str(error))
            raise
        self.solution = held.but(
            stop=Stop.NOT_REPEATABLE if fault else outcome.stop,
            detail=fault or outcome.detail,
            notes=held.notes + outcome.notes,
            cost=total_cost([held.cost, outcome.cost]),
        )
        save_solution(self._out, self.best())

    def best(self) -> Solution:
        """The stored routes stay if they did better. Scores come only with the card's close."""
        stored, guid = self._stored
        plays = (self.solution, self.guid), (self.solution.but(levels=stored.levels), guid)
        return max((with_figures(play, self._card, guid) for play, guid in plays), key=merit)

    def cleared(self, levels: Sequence[Clear]) -> None:
        found = [Level(actions=clear.route, cost=clear.cost) for clear in levels]
        self.solution = self.solution.but(levels=found).timed_as(self.solution)
        save_solution(self._out, self.solution, levels)

    def progress(self, level: int, cost: Cost) -> None:
        self._watcher.update(self.solution, cost)
