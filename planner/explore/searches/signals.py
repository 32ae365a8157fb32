"""The distances that a level is searched by, and how far each is believed."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from planner.actions import Grid
from planner.explore.states import ACTIONS, Graph
from planner.explore.structures import ROOT, NodeId, SignalKind
from planner.guess.goals.goal import Goal

WIN_CHECK = "win check"
DOUBT = 4.0
"""The promise of there being a goal that was not guessed."""
INFORMED_DOUBT = 2.0
"""Guesses matter so much less where the game's own win check tells states apart."""
MOST_REDUNDANT = 0.8
"""The belief that a guess loses by saying just what the win check says."""
SAMPLE = 100
LEAST_DISTANCES = 4
"""A win check that gives fewer says too little to do without guesses."""
SHORTEST_TREND, RECENT_LEVELS, LEAST_TREND, DOUBTED_BELIEF = 10, 3, 0.3, 0.6
"""A win check that hardly fell along the routes of the last levels is believed so much."""
FLICKER, NOISE = 3, -1.0
"""One that rose so often, and only within so much, has this trend. It is taken as flat."""
LEAST_DISORDER = 3
ANIMATION_BELIEF = 0.7
LONG_ANIMATION = 12
"""An animation this long that changes nothing may be a verdict on the state."""


class Signal(NamedTuple):
    name: str
    number: int
    """In its graph."""
    belief: float
    """About the chance that it leads to the goal."""
    goal: Goal | None = None
    """The guess at the picture, if it is one."""


NO_SIGNAL = Signal("", 0, 1.0)


class Signals:
    """Those of one graph."""

    def __init__(
        self,
        graph: Graph,
        heuristic: Callable[[Grid], float] | None,
        chance: random.Random,
        trends: Sequence[float],
    ) -> None:
        """`trends` are those of the win check along the routes of earlier levels."""
        self._graph, self._chance = graph, chance
        self._is_doubted = bool(trends) and np.mean(trends[-RECENT_LEVELS:]) < LEAST_TREND
        insight = graph.stage.insight
        self.own = (
            self._pictured(Goal("your heuristic", heuristic, 1.0), 2.0) if heuristic else None
        )
        self.win_check: Signal | None = None
        if insight and insight.has_goal:
            belief = DOUBTED_BELIEF if self._is_doubted else 1.0
            is_noise = set(trends[-1:]) == {NOISE}
            number = NO_SIGNAL.number if is_noise else graph.add_signal(SignalKind.WIN_GAP)
            self.win_check = Signal(WIN_CHECK, number, belief)
        self.guessed: list[Signal] = []

    def is_informed(self) -> bool:
        """Whether the game's own win check tells states apart, and has shown the way before."""
        if not self.win_check or self._is_doubted:
            return False
        graph, number = self._graph, self.win_check.number
        nodes = [ROOT, graph.nearest(number), *self._chance.choices(graph.nodes, k=SAMPLE)]
        return len({graph.measure(node, number) for node in nodes}) >= LEAST_DISTANCES

    def trend(self, nodes: Sequence[NodeId]) -> float | None:
        """How steadily the win check falls along a route, up to 1. None if that says nothing."""
        if not self.win_check or len(nodes) < SHORTEST_TREND:
            return None
        number = self._graph.add_signal(SignalKind.WIN_GAP)
        gaps = [self._graph.measure(node, number) for node in nodes]
        trend = -float(np.corrcoef(gaps, range(len(gaps)))[0, 1]) if len(set(gaps)) > 1 else 0.0
        flickers = np.ptp(gaps) <= FLICKER <= np.count_nonzero(np.diff(gaps) > 0)
        return NOISE if flickers and trend < 2 * LEAST_TREND else trend

    def leading(self) -> Signal | None:
        """The most believed, of those that tell states apart."""
        informed = self.win_check if self.is_informed() else None
        return self.own or informed or next(iter(self.guessed), self.win_check)

    def guess(self, goals: Sequence[Goal]) -> list[Signal]:
        total = DOUBT + sum(goal.promise for goal in goals)
        signals = [self._pictured(goal, goal.promise / total) for goal in goals]
        if self.is_informed():
            signals = [each._replace(belief=each.belief * self._news_in(each)) for each in signals]
        self.guessed = sorted(signals, key=lambda each: -each.belief)
        return self.guessed

    def order(self) -> Signal | None:
        """The win check, with its sequences right from their start. None if it has none."""
        check = self.win_check
        if not (check and check.number and self._graph[ROOT].disorder > LEAST_DISORDER):
            return None
        return Signal("win check in order", self._graph.add_signal(SignalKind.ORDER), check.belief)

    def errands(self) -> Signal | None:
        """The win check, with the walks to the things that it wants elsewhere. None without any."""
        if not (self.win_check and self._graph.has_errands):
            return None
        return Signal("win check and walks", self._graph.add_signal(SignalKind.ERRANDS), 1.0)

    def changes(self) -> Signal:
        return Signal("changes", self._graph.add_signal(SignalKind.CHANGES), 1.0)

    def animations(self) -> Iterator[Signal]:
        """Where an action plays for long and changes nothing, longer is taken as nearer."""
        graph, verdicts = self._graph, self._graph.head.verdicts
        if graph.head.submit:
            yield Signal("animation", graph.add_signal(SignalKind.ANIMATION), ANIMATION_BELIEF / 2)
            return
        for verdict in verdicts.items[: verdicts.count] if verdicts.count else ():
            if verdict.fewest_frames < verdict.most_frames >= LONG_ANIMATION:
                number = graph.add_signal(SignalKind.ANIMATION, ACTIONS[verdict.action])
                yield Signal("animation", number, ANIMATION_BELIEF)
                return

    def _pictured(self, goal: Goal, belief: float) -> Signal:
        return Signal(goal.name, self._graph.add_picture(goal.distance), belief, goal)

    def _news_in(self, signal: Signal) -> float:
        """Less for a guess that explains much of the variance of the win check."""
        assert self.win_check
        nodes = self._chance.choices(self._graph.nodes, k=SAMPLE)
        numbers = signal.number, self.win_check.number
        values = np.array([[self._graph.measure(node, n) for node in nodes] for n in numbers])
        agreement = max(0.0, np.corrcoef(values)[0, 1]) ** 2 if values.std(axis=1).all() else 0.0
        return float(1 - MOST_REDUNDANT * agreement) / INFORMED_DOUBT
