"""Searches levels that are entered directly, each as if it were the first of its game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from planner.errors import PlannerError
from planner.findings import Clear, Cost, Outcome, Settings
from planner.results.solution import DirectLevel
from planner.results.verify import direct_fault, entered_directly
from planner.runs.attempt import attempt
from planner.runs.ledger import total_cost
from planner.worlds.catalog.source import Game


def part_of(settings: Settings, share: float, spent: Cost | None = None) -> Settings:
    """With that share of the budget that is left."""
    spent, seconds, steps = spent or Cost(), settings.seconds, settings.steps
    return replace(
        settings,
        seconds=seconds and max((seconds - spent.seconds) * share, 0.001),
        steps=steps and max(int((steps - spent.steps) * share), 1),
    )


@dataclass
class DirectSearch:
    """The `Listener` of each level's search in turn."""

    game: Game
    settings: Settings
    outcome: Outcome
    """Of all the work on the game so far."""
    report: Callable[[int, Cost], None]
    keep: Callable[[DirectLevel], None]
    _level: int = 0

    def run(self, levels: Sequence[int], known: Sequence[DirectLevel]) -> Outcome:
        """Each gets an even share of what is left. Those with a route are only shortened."""
        routes = {each.level: each for each in known}
        wanted = [level for level in levels if level not in routes] or levels
        for done, self._level in enumerate(wanted):
            share = part_of(self.settings, 1 / (len(wanted) - done), self.outcome.cost)
            try:
                self._search(share, routes.get(self._level))
            except PlannerError as error:
                self._note(str(error))
        return self.outcome

    def cleared(self, levels: Sequence[Clear]) -> None:
        found = DirectLevel(level=self._level, actions=levels[0].route, cost=levels[0].cost)
        if not direct_fault(self.game, self.settings.game_seed, found):
            self.keep(found)

    def progress(self, level: int, cost: Cost) -> None:
        self.report(self._level, total_cost([self.outcome.cost, cost]))

    def _search(self, share: Settings, known: DirectLevel | None) -> None:
        prefix = share.prefix if share.direct else ()
        settings = replace(share, level=1, prefix=prefix, without=share.without | {"proofs"})
        clears = [Clear(known.actions, known.cost or Cost())] if known else []
        found = attempt(entered_directly(self.game, self._level), settings, clears, self)
        self.outcome = replace(self.outcome, cost=total_cost([self.outcome.cost, found.cost]))
        if found.uncounted:
            self.cleared([found.uncounted])
        if found.unsolved:
            self._note(found.detail.removeprefix("level 1: "))

    def _note(self, line: str) -> None:
        note = f"level {self._level}, entered directly: {line}"
        self.outcome = replace(self.outcome, notes=(*self.outcome.notes, note))
