"""Which strategies search a level, by which signals, and what share of the work each deserves."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from planner.actions import CLICK, Action, Route
from planner.goals.goal import Distance, Goal
from planner.parts import MODELS
from planner.search import strategies, sweeps
from planner.search.blind import encore, stumble
from planner.search.explorer import Explorer
from planner.search.graph import Node
from planner.search.leaps import Leaps
from planner.search.marks import Unmarked
from planner.search.modelled import model_search
from planner.search.reach import within_reach
from planner.search.restarts import restarts
from planner.search.roam import roam
from planner.search.scheduler import Arm
from planner.search.strategies import Measure, Rater, Strategy
from planner.search.wayback import ByActions
from planner.vision.scene import Scene, census

HINT_SHARE, GOAL_SHARE = 4.5, 3.5
MODEL_SHARE, SHOW_SHARE, BLIND_SHARE = 4.0, 3.0, 8.0
MODELLED_GOALS = 4
DOUBT = 4.0
"""The promise of there being a goal that was not guessed."""
LONG_SHOW = 12
"""An animation this long that changes nothing may be a verdict on the state."""
HARD_LEVEL = 4000
"""A win after so much work doubles the share of the method that had it."""
MOST_FAVOUR = 6.0


class Armoury:
    """Makes the arms for each level of one game, favouring the methods that won before."""

    def __init__(self, without: frozenset[str]) -> None:
        self._without = without
        self.models = {name: make() for name, make in MODELS.items() if name not in without}
        self._favour: dict[str, float] = defaultdict(lambda: 1.0)

    def reward(self, arm: Arm, work: float) -> None:
        gain = 1 + min(1.0, work / HARD_LEVEL)
        self._favour[arm.method] = min(MOST_FAVOUR, self._favour[arm.method] * gain)

    def complete(self, explorer: Explorer) -> Arm:
        return Arm("breadth", "", strategies.breadth_first(explorer), 0.6 * self._favour["breadth"])

    def lasting(self, explorer: Explorer) -> list[Arm]:
        """The arms that need no guess at the goal."""
        return self._chosen(_lasting(explorer))

    def blind(self, explorer: Explorer, last: Route, ran_dry: bool) -> list[Arm]:
        """The arms that need no graph. Random play is for frames that seem to hide something."""
        arms = [Arm("encore", "", encore(explorer, last), BLIND_SHARE)] if last else []
        if ran_dry or isinstance(explorer.states.stage, Unmarked):
            arms.append(Arm("blind", "", stumble(explorer), BLIND_SHARE if ran_dry else 1.0))
        return self._chosen(iter(arms))

    def guessing(self, explorer: Explorer, scene: Scene, goals: Sequence[Goal]) -> list[Arm]:
        """The arms that rest on what the graph has shown so far."""
        models = list(_modelled(explorer, scene, goals[:MODELLED_GOALS]))
        for name, model in self.models.items():
            models.append(Arm(name, "", model_search(explorer, model, goals), 2 * MODEL_SHARE))
        return self._chosen(
            itertools.chain(_guessing(explorer, goals), models, _animated(explorer))
        )

    def _chosen(self, arms: Iterator[Arm]) -> list[Arm]:
        chosen = [arm for arm in arms if arm.method not in self._without]
        for arm in chosen:
            arm.weight *= self._favour[arm.method]
        return chosen


def _lasting(explorer: Explorer) -> Iterator[Arm]:
    yield Arm("novelty", "", strategies.descend(Rater(explorer, lambda node: 0), pairs=True), 1.5)
    counts = functools.partial(_census, explorer)
    yield Arm("events", "", strategies.colonise(explorer, counts), 2.0)
    if CLICK in (keys := explorer.root.available) and sweeps.ARROWS[-1].id in keys:
        yield Arm("reach", "", within_reach(explorer), 1.2)
    if isinstance(explorer.way_back, ByActions):
        yield Arm("roam", "", roam(explorer), 6.0)
    if hint := explorer.root.hint:
        yield Arm("coverage", "", strategies.colonise(explorer, _branches), 2.0)
        for index in range(len(hint.distances)):
            measure, weight = functools.partial(_hinted, index), HINT_SHARE / len(hint.distances)
            yield from _toward(explorer, f"win check {index}", measure, weight)
            facts = sweeps.settle(
                Rater(explorer, measure), functools.partial(sweeps.by_facts, explorer)
            )
            yield Arm("facts", f"win check {index}", facts, weight)


def _guessing(explorer: Explorer, goals: Sequence[Goal]) -> Iterator[Arm]:
    total = (DOUBT + sum(goal.promise for goal in goals)) * (3 if _informed(explorer) else 1)
    for goal in goals:
        measure = functools.partial(_pictured, explorer, goal.distance)
        yield from _toward(explorer, goal.name, measure, GOAL_SHARE * goal.promise / total)


def _informed(explorer: Explorer) -> bool:
    """Whether the game's own win check tells any states apart, so that guesses matter less."""
    start = explorer.root.hint
    nodes = explorer.states.nodes.values() if start else ()
    return any(node.hint and start and node.hint.distances != start.distances for node in nodes)


def _modelled(explorer: Explorer, scene: Scene, goals: Sequence[Goal]) -> Iterator[Arm]:
    total = DOUBT + sum(goal.promise for goal in goals)
    for goal in goals:
        weight = MODEL_SHARE * goal.promise / total
        if sweeps.ARROWS[0].id in explorer.root.available:
            measure = functools.partial(_pictured, explorer, goal.distance)
            leap = functools.partial(_leap, scene, goal.distance)
            yield Arm("leaps", goal.name, leap(Rater(explorer, measure)), weight / 2)
            yield Arm("leaps", f"{goal.name}, anew", restarts(explorer, measure, leap), weight / 2)


def _animated(explorer: Explorer) -> Iterator[Arm]:
    shows = [action for action, lengths in explorer.shows.items() if _is_verdict(lengths)]
    for action in shows[:1]:
        shown = functools.cache(functools.partial(_shown, explorer, action))
        yield Arm("animation", "", strategies.descend(Rater(explorer, shown)), SHOW_SHARE)
        yield Arm("animation", "anew", restarts(explorer, shown, strategies.descend), SHOW_SHARE)


def _is_verdict(lengths: set[int]) -> bool:
    return len(lengths) > 1 and max(lengths) >= LONG_SHOW


def _toward(explorer: Explorer, signal: str, measure: Measure, weight: float) -> Iterator[Arm]:
    rater = functools.partial(Rater, explorer, measure)
    yield Arm("width", signal, strategies.descend(rater()), weight * 1.2, measure)
    yield Arm("restarts", signal, restarts(explorer, measure, strategies.descend), weight * 0.6)
    yield Arm("sweeps", signal, sweeps.settle(rater(), sweeps.Rooms(explorer)), weight * 0.7)


def _leap(scene: Scene, distance: Distance, rater: Rater) -> Strategy:
    return sweeps.settle(rater, Leaps(rater.explorer, scene, distance))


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
