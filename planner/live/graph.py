"""What `play` notes of each state, and the edges that it has walked or only predicted."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from planner.actions import SIZE, UNDO, Action, Grid
from planner.explore.states import Lens
from planner.guess.models.movement.bodies import OPPOSITE
from planner.live.options import ActionPrior, Options
from planner.live.states import StateGraph, Vertex
from planner.variables import Values
from planner.vision.objects import find_objects

FACT_SLOTS = 65521
PREDICTED = -4.0
"""Added to the log odds of an action whose outcome is thought to be a known state."""
MOST_CREDIT = 6
NOVEL = 2.0
"""Added to the log odds of the keys, in a state that shows an object in a new place."""


@dataclass(slots=True, eq=False, repr=False)
class PlayNode(Vertex):
    """A state, with what is left to try there."""

    number: int
    options: Options
    staleness: int
    """How many states so far had shown the rarest of its objects in that place."""
    eventful: float = 0.0
    """From 0 to 1: how rare a value it shows of a variable that has few."""
    returns: dict[Action, Action] = field(default_factory=dict)
    """The edges not yet taken that are thought to take an action back, each with that action."""
    foreseen: set[int] = field(default_factory=set)
    """The options that the models have been asked about."""
    effort: float = 1.0
    """That of the best untried option, when last worked out."""

    def option(self, action: Action) -> int | None:
        return self.options.actions.index(action) if action in self.options.actions else None

    def has_tried(self, action: Action) -> bool:
        return (index := self.option(action)) is not None and self.options.bias[index] == -np.inf


class Inverses:
    """Which action takes which back. Opposite keys and undo are believed until they fail."""

    def __init__(self) -> None:
        self._inverse = {Action(key): Action(back) for key, back in OPPOSITE.items()}
        self._credit: Counter[tuple[int | Action, ...]] = Counter()

    def of(self, action: Action, available: tuple[int, ...]) -> Action | None:
        for back in (self._inverse.get(action), UNDO):
            if back and back.id in available and self._credit[_pair(action, back)] >= 0:
                return back
        return None

    def learn(self, action: Action, back: Action, held: bool) -> None:
        pair = _pair(action, back)
        self._credit[pair] = min(self._credit[pair] + (1 if held else -2), MOST_CREDIT)
        if held and back != UNDO and action.id not in OPPOSITE:
            self._inverse[action] = back
            self._inverse.setdefault(back, action)


def _pair(action: Action, back: Action) -> tuple[int | Action, ...]:
    """Undo has one record whatever it takes back, and so have all the opposite keys."""
    if back == UNDO:
        return (UNDO,)
    return () if back.id == OPPOSITE.get(action.id) else (action, back)


class PlayGraph(StateGraph[PlayNode]):
    def __init__(self, start: Grid, lens: Lens, prior: ActionPrior, inverses: Inverses) -> None:
        super().__init__(start, lens)
        self._prior, self._inverses = prior, inverses
        self.met: list[PlayNode] = []
        """By number."""
        self._facts = np.zeros(FACT_SLOTS, np.int32)
        self._values, self._counts = Values(), Counter[int]()
        self._came: tuple[PlayNode, Action] | None = None

    def enter(
        self, frame: Grid, available: tuple[int, ...], source: PlayNode | None, last: Action
    ) -> PlayNode:
        """`last` led here from `source`."""
        key, memory = self.identity(source, last, frame)
        if node := self.nodes.get(key):
            return node
        tiles = self.store.split(frame)
        things = find_objects(grid := self.store.join(tiles))
        facts = (things.kind * (SIZE * SIZE + 3) + things.y * SIZE + things.x) % FACT_SLOTS
        self._facts[facts] += 1
        before = self.grid(source) if source else grid
        options = self._prior.options(grid, things, available, before, last)
        staleness = int(self._facts[facts].min())
        options.bias[: options.keys] += NOVEL * (staleness == 1)
        node = PlayNode(key, tiles, len(self.met), options, staleness, memory=memory)
        node.eventful = self._eventfulness(self.facts(node))
        self.nodes[key] = node
        self.met.append(node)
        return node

    def _eventfulness(self, facts: Sequence[int]) -> float:
        self._values.add(facts)
        self._counts.update(facts)
        commonness = self._values.commonness(facts, self._counts) or len(self.met) + 1
        return max(0.0, 1 - math.log(1 + commonness) / math.log(2 + len(self.met)))

    def link(
        self, source: PlayNode, action: Action, target: PlayNode, available: tuple[int, ...]
    ) -> None:
        if (undone := source.returns.pop(action, None)) is not None:
            self._inverses.learn(undone, action, source.edges.get(action) is target)
        elif self._came and self._came[0] is target is not source:
            self._inverses.learn(self._came[1], action, True)
        self.close(source, action)
        if target is source or action == UNDO:  # Where an undo leads depends on the way here.
            return
        source.edges[action] = target
        self._came = source, action
        if (back := self._inverses.of(action, available)) == UNDO:
            target.edges[UNDO], target.returns[UNDO] = source, action
        elif back and (index := target.option(back)) is not None and predict(target, index, source):
            target.returns[back] = action

    def close(self, node: PlayNode, action: Action) -> None:
        """The action has been tried, and leads nowhere as yet."""
        node.edges.pop(action, None)
        if (index := node.option(action)) is not None:
            node.options.bias[index] = -np.inf


def predict(node: PlayNode, index: int, target: PlayNode) -> bool:
    """Take an option to lead to `target`. False if it has been tried or predicted already."""
    action = node.options.actions[index]
    if action in node.edges or node.options.bias[index] == -np.inf:
        return False
    node.edges[action] = target
    node.options.bias[index] += PREDICTED
    node.foreseen.add(index)
    return True
