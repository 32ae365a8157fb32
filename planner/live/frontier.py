"""Chooses the untried action that promises most for the walk to it, anywhere in the level."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner.actions import CLICK, RESET, Action, Grid, Route
from planner.explore.clicks import PLACE, SLOTS, Floats
from planner.guess.planning.breadth_first import reachable
from planner.live.graph import PlayGraph, PlayNode, predict
from planner.live.options import ActionPrior

LAG_COST = 3.0
"""Actions worth spending to be one step nearer to the goal in hand."""
STALE_LAG, EVENT_LEAD = 0.4, 6.0
"""When novelty leads, the steps that a state is behind for each doubling of its staleness, and the
most that it is ahead for being eventful."""
FORESEEN = -1.0
"""Added to the log odds of an action whose outcome, a new state, a model can tell."""
COVERED = 25.0
"""Actions added to the cost of a key that a model's own experiments take care of."""


class Untried(NamedTuple):
    cost: float
    route: Route = ()


class Frontier:
    def __init__(
        self, graph: PlayGraph, prior: ActionPrior, foresee: Callable[[Grid, Action], Grid | None]
    ) -> None:
        self._graph, self._prior, self._foresee = graph, prior, foresee
        self._last_edges = np.zeros((2, SLOTS), np.int64)
        """By an action's name, the numbers of the nodes that it last led from and to."""
        self._always: dict[int, bool] = {}
        """Per key that was tried, whether it has had an effect every time."""
        self.covered: dict[int, float] = {}
        """The keys that a model's own experiments take care of, with the trust in that model."""

    def moved(self, source: PlayNode, index: int, target: PlayNode) -> None:
        key = source.options.actions[index].id
        self._always[key] = self._always.get(key, True) and target is not source
        if target is not source:
            self._last_edges[:, source.options.features[index, PLACE]] = (
                source.number,
                target.number,
            )

    def best(
        self, here: PlayNode, root: PlayNode, age: int, life: float, lags: Floats | None
    ) -> Untried:
        """`lags` tell how many steps each node is behind the best. Without them, novelty leads.

        This attempt has taken `age` actions of the `life` that the step bar allows.
        """
        best = self._search(here, life - age, lags, Untried(math.inf), ())
        return self._search(root, life, lags, best, (RESET,)) if age else best

    def best_key(self, node: PlayNode) -> Untried:
        """The likeliest untried key at `node`, of those whose effect may depend on the place."""
        others = {CLICK, *self.covered, *filter(self._always.get, self._always)}
        pairs = zip(self._prior.efforts(node.options).tolist(), node.options.actions, strict=True)
        keys = (Untried(cost, (key,)) for cost, key in pairs if key.id not in others)
        return min(keys, default=Untried(math.inf))

    def _search(
        self, origin: PlayNode, life: float, lags: Floats | None, best: Untried, first: Route
    ) -> Untried:
        """Improve on `best` with the nodes within `life` actions of `origin`."""
        # The most that the action and that the state may take off a cost.
        gain, lead = (0, LAG_COST * EVENT_LEAD) if lags is None else (LAG_COST, 0)
        for path in reachable(origin, PlayNode.successors):
            node, walk = path.state, len(first) + path.length
            if path.length >= life or walk + 1 - gain - lead >= best.cost:
                break
            reached = walk + LAG_COST * (_novelty_lag(node) if lags is None else lags[node.number])
            while reached + node.effort - gain < best.cost and node.options.actions:
                efforts = self._prior.efforts(node.options)
                for i, action in enumerate(node.options.actions[: len(self.covered)]):
                    efforts[i] += COVERED * self.covered.get(action.id, 0)
                node.effort = efforts.min()
                if lags is not None:  # An action is expected to do what it did last time.
                    old, new = lags[self._last_edges[:, node.options.features[:, PLACE]]]
                    efforts += LAG_COST * np.minimum(np.maximum(new - old, -1), 1) / efforts
                index = int(efforts.argmin())
                if (cost := reached + efforts[index]) >= best.cost:
                    break
                if not self._is_foreseen(node, index):
                    best = Untried(cost, (*first, *path.plan(), node.options.actions[index]))
                    break
        return best

    def _is_foreseen(self, node: PlayNode, index: int) -> bool:
        """Asks the models once about an option, and puts it off if they know what it does."""
        if index in node.foreseen:
            return False
        node.foreseen.add(index)
        if (grid := self._foresee(self._graph.grid(node), node.options.actions[index])) is None:
            return False
        if not ((known := self._graph.find(grid, node.memory)) and predict(node, index, known)):
            node.options.bias[index] += FORESEEN
        return True


def _novelty_lag(node: PlayNode) -> float:
    return STALE_LAG * math.log2(node.staleness) - EVENT_LEAD * node.eventful
