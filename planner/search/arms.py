"""Which strategies search a level, by which signals, and what share of the work each deserves."""

import functools
import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import xxhash

from planner.actions import Action
from planner.search import strategies, sweeps
from planner.search.explorer import Explorer
from planner.search.graph import Node
from planner.search.leaps import Leaps
from planner.search.roam import roam
from planner.search.scheduler import Arm
from planner.search.shuffles import imagine, learn_shuffles
from planner.search.strategies import Measure
from planner.search.wayback import ByActions
from planner.vision.goals import Distance, Goal
from planner.vision.scene import Scene, census

HINT_SHARE, GOAL_SHARE, LAYER_SHARE = 4.0, 3.0, 0.2
MODEL_SHARE, SHOW_SHARE = 4.0, 3.0
MODELLED_GOALS = 4
MOST_LAYERS = 6
LONG_SHOW = 12
"""An animation this long that changes nothing may be a verdict on the state."""
HARD_LEVEL = 4000
"""A win after so much work doubles the share of the method that had it."""
MOST_FAVOUR = 6.0


class Armoury:
    """Makes the arms for each level of one game, favouring the methods that won before."""

    def __init__(self, without: frozenset[str]) -> None:
        self._without = without
        self._favour: dict[str, float] = defaultdict(lambda: 1.0)

    def reward(self, arm: Arm, work: float) -> None:
        gain = 1 + min(1.0, work / HARD_LEVEL)
        self._favour[arm.method] = min(MOST_FAVOUR, self._favour[arm.method] * gain)

    def complete(self, explorer: Explorer) -> Arm:
        return Arm("breadth", "", strategies.breadth_first(explorer), 0.6 * self._favour["breadth"])

    def lasting(self, explorer: Explorer, chance: random.Random) -> list[Arm]:
        """The arms that need no guess at the goal."""
        return self._chosen(_lasting(explorer, chance))

    def guessing(
        self, explorer: Explorer, scene: Scene, goals: Sequence[Goal], chance: random.Random
    ) -> list[Arm]:
        """The arms that rest on what the graph has shown so far."""
        models = _modelled(explorer, scene, goals[:MODELLED_GOALS], chance)
        return self._chosen(itertools.chain(_guessing(explorer, scene, goals), models))

    def _chosen(self, arms: Iterator[Arm]) -> list[Arm]:
        chosen = [arm for arm in arms if arm.method not in self._without]
        import os
        import re  # SCRATCH

        chosen = [a for a in chosen if re.search(os.environ.get("ARMS", ""), str(a))]  # SCRATCH
        for arm in chosen:
            arm.weight *= self._favour[arm.method]
        return chosen


def _lasting(explorer: Explorer, chance: random.Random) -> Iterator[Arm]:
    yield Arm("novelty", "", strategies.descend(explorer, lambda node: 0, pairs=True), 1.5)
    counts = functools.partial(_census, explorer)
    yield Arm("events", "", strategies.colonise(explorer, counts), 1.5)
    if isinstance(explorer.way_back, ByActions):
        yield Arm("roam", "", roam(explorer, chance), 6.0)
    if hint := explorer.root.hint:
        yield Arm("coverage", "", strategies.colonise(explorer, _branches), 2.0)
        for index in range(len(hint.distances)):
            measure, weight = functools.partial(_hinted, index), HINT_SHARE / len(hint.distances)
            yield from _toward(explorer, f"win check {index}", measure, weight)
            facts = sweeps.settle(explorer, measure, functools.partial(sweeps.by_facts, explorer))
            yield Arm("facts", f"win check {index}", facts, weight)


def _guessing(explorer: Explorer, scene: Scene, goals: Sequence[Goal]) -> Iterator[Arm]:
    informed = explorer.root.hint and explorer.root.hint.distances
    total = sum(goal.promise for goal in goals) * (3 if informed else 1)
    for goal in goals:
        measure = functools.partial(_pictured, explorer, goal.distance)
        yield from _toward(explorer, goal.name, measure, GOAL_SHARE * goal.promise / total)
    for colour in scene.movers[:MOST_LAYERS]:
        view = functools.partial(_layer, explorer, colour)
        yield Arm("layers", str(colour), strategies.distinct(explorer, view), LAYER_SHARE)


def _modelled(
    explorer: Explorer, scene: Scene, goals: Sequence[Goal], chance: random.Random
) -> Iterator[Arm]:
    shuffles, total = learn_shuffles(explorer, chance), sum(goal.promise for goal in goals)
    for goal in goals:
        weight = MODEL_SHARE * goal.promise / total
        if shuffles and goal.movers:
            yield Arm("shuffles", goal.name, imagine(explorer, shuffles, goal), 4 * weight)
        elif sweeps.ARROWS[0].id in explorer.root.available:
            measure = functools.partial(_pictured, explorer, goal.distance)
            leaps = Leaps(explorer, scene, goal.distance)
            yield Arm("leaps", goal.name, sweeps.settle(explorer, measure, leaps), weight)
    for action, lengths in explorer.shows.items():
        if len(lengths) > 1 and max(lengths) >= LONG_SHOW:
            shown = functools.cache(functools.partial(_shown, explorer, action))
            for strategy in (strategies.descend, strategies.greedy):
                yield Arm("animation", str(action), strategy(explorer, shown), SHOW_SHARE)
            return


def _toward(explorer: Explorer, signal: str, measure: Measure, weight: float) -> Iterator[Arm]:
    yield Arm("width", signal, strategies.descend(explorer, measure), weight, measure)
    yield Arm("greedy", signal, strategies.greedy(explorer, measure), weight)
    yield Arm("sweeps", signal, sweeps.settle(explorer, measure, sweeps.Rooms(explorer)), weight)


def _hinted(index: int, node: Node) -> float:
    return node.hint.distances[index] if node.hint else 0.0


def _shown(explorer: Explorer, action: Action, node: Node) -> float:
    return -explorer.show(node, action)


def _branches(node: Node) -> Sequence[int]:
    return node.hint.branches if node.hint else ()


def _pictured(explorer: Explorer, distance: Distance, node: Node) -> float:
    return distance(explorer.states.grid(node))


def _census(explorer: Explorer, node: Node) -> Sequence[int]:
    facts: list[int] = (census(explorer.states.grid(node)) * 16 + np.arange(16)).tolist()
    return facts


def _layer(explorer: Explorer, colour: int, node: Node) -> int:
    return xxhash.xxh3_64_intdigest((explorer.states.grid(node) == colour).data)
