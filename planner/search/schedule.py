"""What runs on one graph: a line-up at the start, and another whenever goals are guessed."""

import math
from collections.abc import Sequence

import numpy as np

from planner.actions import Grid, Route
from planner.search.context import GameContext
from planner.search.explorer import Explorer
from planner.search.portfolio import Entry, Portfolio
from planner.search.rollouts import play, revisit
from planner.search.signals import (
    WIN_CHECK,
    Signal,
    animation_signals,
    given_signals,
    guessed_signals,
    is_informed,
)
from planner.vision.scene import Scene, read_scene

FIRST_REVIEW = 1000
"""The work after which goals are first guessed. They are guessed anew as the graph grows."""
EARLY_REVIEW = 400
"""The same, once a guess has cleared a level of the game."""
REVIEW_GROWTH = 4
SAMPLE = 150
"""The frames that goals are guessed from."""
WATCHED_SIGNALS = 3


class Schedule:
    def __init__(
        self, explorer: Explorer, context: GameContext, prefix: Route, puzzled: bool
    ) -> None:
        """A search is `puzzled` if an earlier graph of the level has run dry."""
        self._explorer, self._context, self._lineup = explorer, context, context.lineup
        self._prefix, self._puzzled = prefix, puzzled
        self._began = explorer.meter.work
        self._review_at: float = EARLY_REVIEW if self._lineup.guessed_right else FIRST_REVIEW
        self.portfolio = Portfolio(explorer, self._lineup.complete(explorer))
        self._given = given_signals(explorer, context.settings.heuristic)
        self._guessed: list[Signal] | None = None
        self._lasting: list[Entry] = []

    @property
    def work(self) -> float:
        return self._explorer.meter.work - self._began

    def run_slice(self) -> bool:
        """False once the graph is exhausted."""
        if not self._lasting:
            self._line_up()
        if self.work >= self._review_at:
            self._review()
        return self.portfolio.run_slice()

    def revisit(self, ways: Sequence[Route]) -> None:
        """Walk these before anything else."""
        self.portfolio.entries.append(Entry("revisit", "", revisit(self._explorer, ways), math.inf))

    def end_with(self, entry: Entry) -> None:
        self.portfolio, self._review_at = Portfolio(self._explorer, entry), math.inf

    def signals(self) -> list[Signal]:
        """The most believed first."""
        if self._guessed is None:
            goals = self._context.beliefs.goals(self.scene())
            self._guessed = list(guessed_signals(self._explorer, goals))
        return self._given + self._guessed

    def scene(self, also: Sequence[Grid] = ()) -> Scene:
        states, chance = self._explorer.states, self._explorer.chance
        nodes = list(states.nodes.values())
        # The first states were found without a guess, so no guess can have skewed them.
        parts = nodes[:FIRST_REVIEW], nodes
        sample = [node for part in parts for node in chance.choices(part, k=SAMPLE // 2)]
        sample += self._explorer.records[-SAMPLE // 10 :]
        frames = np.array([*also, *map(states.grid, sample)])
        return read_scene(states.grid(states.root), states.lens.mask, frames)

    def _line_up(self) -> None:
        """Not done at once, since the prefix may clear the level."""
        explorer, lineup, portfolio = self._explorer, self._lineup, self.portfolio
        if self._prefix:
            explorer.walk(explorer.root, self._prefix)  # Joins what follows to the graph.
            explorer.origin = play(explorer, self._prefix)
        portfolio.entries += lineup.unguided(explorer, self._context.last_route, self._puzzled)
        portfolio.entries += lineup.guided(explorer, self._given)
        portfolio.watched = [signal.measure for signal in self._given]
        self._lasting = list(portfolio.entries)

    def _review(self) -> None:
        """Guess the goal from the states seen so far, and search toward the best guesses."""
        self._review_at *= REVIEW_GROWTH
        explorer, lineup, portfolio = self._explorer, self._lineup, self.portfolio
        informed = is_informed(explorer)
        portfolio.entries = [
            entry
            for entry in portfolio.entries
            if entry in self._lasting and lineup.still_serves(entry, informed)
        ]
        for entry in portfolio.entries:
            entry.charged = 0
        scene = self.scene()
        goals = self._context.beliefs.goals(scene)
        guessed = self._guessed = list(guessed_signals(explorer, goals))
        animated = list(animation_signals(explorer)) if self._context.uses("animation") else []
        portfolio.entries += lineup.guided(explorer, guessed + animated, scene)
        if informed and all(entry.signal != WIN_CHECK for entry in portfolio.entries):
            portfolio.entries += lineup.guided(explorer, self._given[-1:])
        portfolio.entries += lineup.modelled(explorer, goals)
        portfolio.watched = [signal.measure for signal in self.signals()[:WATCHED_SIGNALS]]
