"""One level under engine access."""

import functools
from collections.abc import Set
from typing import NamedTuple

from planner.actions import CLICK, Action, Observation, Status
from planner.insight import gaps
from planner.insight.clicks import clicks_on, marked
from planner.insight.coverage import Probe
from planner.insight.goal import Goal
from planner.insight.guards import Check
from planner.insight.playtest import Playtest
from planner.insight.relevance import Relevance
from planner.insight.slices import Source
from planner.insight.state import StateKey, draws_itself, read_slots
from planner.insight.submit import find_submit
from planner.worlds.protocol import Hint
from planner.worlds.simulator.stage import Simulator

SIGNALS = GOAL_DISTANCE, COVERAGE, TRUE_STATE, EXACT_CLICKS = (
    "goal-distance",
    "coverage",
    "true-state",
    "exact-clicks",
)


class Analysis(NamedTuple):
    """What is known of a game before it runs."""

    source: Source
    checks: list[Check]
    probe: Probe


class EngineStage:
    """A `Stage` that watches `stage`, which runs the instrumented code."""

    def __init__(self, stage: Simulator, analysis: Analysis, without: Set[str]) -> None:
        self._stage, self._probe, self._without = stage, analysis.probe, without
        checks = [] if GOAL_DISTANCE in without else analysis.checks
        self._goal = Goal(stage.game, analysis.source, checks)
        self._key: StateKey | None = None
        self.submit: Action | None = None
        keyed = TRUE_STATE not in without and not draws_itself(stage.game)
        test = Playtest(stage, lambda: read_slots(stage.game) if keyed else {}, self._resting_cost)
        if self._goal:
            self.submit = find_submit(test, self._cost_during)
        if keyed:
            self.relevance = Relevance(test, analysis.source.changing(), not self.submit)
            self._key = self.relevance.key()
        self.restart()
        self.start = self._keyed(stage.start)
        self._first_facts = self._key.facts() if self._key else set()

    @property
    def steps(self) -> int:
        return self._stage.steps

    @steps.setter
    def steps(self, count: int) -> None:
        self._stage.steps = count

    def step(self, action: Action) -> Observation:
        self._probe.clear()
        return self._keyed(self._stage.step(action))

    def restart(self) -> None:
        self._stage.restart()
        self._probe.clear()
        self._keyed(self._stage.start)

    def save(self) -> object | None:
        return self._stage.save()

    def load(self, snapshot: object) -> None:
        self._stage.load(snapshot)

    def hint(self) -> Hint:
        covered = COVERAGE not in self._without
        branches = self._probe.features() if covered else []
        facts = self._key.facts() - self._first_facts if self._key else ()
        clicks = self._clicks()
        distances: tuple[float, ...] = ()
        if self.submit:
            self._probe.clear()
            distances = _distances(self._cost_during(self.submit))
            branches += [~branch for branch in self._probe.features() if covered]
        elif self._goal:
            distances = _distances(self._resting_cost())
        return Hint(distances, _shared(tuple(branches)), tuple(facts), _shared(clicks))

    def _keyed(self, seen: Observation) -> Observation:
        if self._key is None or seen.status is Status.RAISED:
            return seen
        try:
            return Observation(*seen[:5], self._key(self._stage.game))
        except (TypeError, ValueError, AttributeError):  # Unreadable: the frame stands for it.
            return seen

    def _resting_cost(self) -> int:
        here = self._stage.save()
        cost = self._goal.cost()
        self._stage.touch()
        self._stage.load(here)
        return cost

    def _cost_during(self, action: Action) -> int:
        """The cost just before the last frame of `action`, which is tried and taken back."""
        stage = self._stage
        here = stage.save()
        cost = gaps.UNMET

        def measure(stepping: object) -> None:
            nonlocal cost
            if stepping is stage.game:
                cost = self._goal.cost()

        self._probe.watch = measure
        try:
            seen = stage.step(action)
        finally:
            self._probe.watch = None
        stage.load(here)
        return 0 if seen.levels > stage.start.levels else cost

    def _clicks(self) -> tuple[Action, ...]:
        game = self._stage.game
        if EXACT_CLICKS in self._without or CLICK not in game._available_actions:
            return ()
        return tuple(clicks_on(game, marked(game.current_level._sprites)))


@functools.lru_cache(maxsize=20_000)
def _shared[T](value: T) -> T:
    """Many states have equal hints, and one copy will do."""
    return value


def _distances(cost: int) -> tuple[float, ...]:
    parts, conditions, gap = gaps.unpack(cost)
    return parts + conditions / 1024, gap
