"""One level under engine access."""

import functools
from collections.abc import Sequence, Set
from typing import Any

from planner.actions import Action, Observation
from planner.insight import branch_distance
from planner.insight.facts import SpriteFacts
from planner.insight.guards import Check
from planner.insight.playtest import Playtest
from planner.insight.relevance import Relevance
from planner.insight.slices import SyntaxTree
from planner.insight.state import StateKey, draws_itself, read_slots
from planner.insight.submit import find_submit
from planner.insight.win_checks import Measurement, WinChecks
from planner.variables import variable
from planner.worlds.protocol import Hint
from planner.worlds.simulator.stage import SimulatorStage

TRIAL_LENGTH = variable("length of the verdict's animation")


class EngineStage:
    """A `Stage` that looks into the game of `stage`."""

    def __init__(
        self, stage: SimulatorStage, source: SyntaxTree, checks: Sequence[Check], without: Set[str]
    ) -> None:
        self._stage, self._source = stage, source
        self.start, self.step, self.restart = stage.start, stage.step, stage.restart
        self.save, self.load = stage.save, stage.load
        readable = not draws_itself(stage.game)
        self._identify = self._true_state if readable and "true-state" not in without else None
        self._sprites = SpriteFacts(stage.game) if readable else None
        self._checks = WinChecks(stage.game, source, () if "goal-distance" in without else checks)
        self.submit: Action | None = None
        if self._checks:
            test = Playtest(stage, dict, lambda: self._at_rest().cost)
            self.submit = find_submit(test, lambda action: self._during(action)[0].cost)
        stage.restart()

    @property
    def steps(self) -> int:
        return self._stage.steps

    def hint(self) -> Hint:
        self._stage.settle()
        facts = self._sprites.read() if self._sprites else set()
        verdict, trial = Measurement(0, ()), None
        if self.submit:
            verdict, seen = self._during(self.submit)
            trial = self.submit, seen
        elif self._checks:
            verdict = self._at_rest()
        distance = branch_distance.unpack(verdict.cost)[2] if self._checks else None
        frames, unmet = trial[1].frames if trial else 0, _shared(verdict.unmet)
        if trial:  # The sprites do not show what the trial did, but its verdict does.
            facts = {*facts, *[part | gap for part, gap in unmet], TRIAL_LENGTH | frames}
        places = self._sprites.places if self._sprites else {}
        return Hint(distance, unmet, tuple(facts), trial, frames, self._identify, places)

    def _true_state(self) -> int:
        try:
            return self._key(self._stage.game)
        except (TypeError, ValueError, AttributeError):  # Unreadable: the frame stands for it.
            return 0

    @functools.cached_property
    def _key(self) -> StateKey:
        stage, here = self._stage, self._stage.save()
        try:
            test = Playtest(stage, lambda: read_slots(stage.game), lambda: self._at_rest().cost)
            return Relevance(test, self._source.changing(), not self.submit).key()
        finally:
            stage.load(here)

    def _at_rest(self) -> Measurement:
        self._stage.settle()
        here = self._stage.save()
        verdict = self._checks.measure()
        self._stage.load_later(here)
        return verdict

    def _during(self, action: Action) -> tuple[Measurement, Observation]:
        """The verdict just before the last frame of `action`, which is tried and taken back."""
        stage, here = self._stage, self._stage.save()
        verdict, step = Measurement(branch_distance.UNMET, ()), stage.game.step

        def measure_and_step() -> Any:
            nonlocal verdict
            verdict = self._checks.measure()
            return step()

        vars(stage.game)["step"] = measure_and_step
        try:
            seen = stage.step(action)
        finally:
            del vars(stage.game)["step"]
        stage.load_later(here)
        return Measurement(0, ()) if seen.levels > stage.start.levels else verdict, seen


@functools.lru_cache(maxsize=20_000)
def _shared[T](value: T) -> T:
    """Many states miss the same parts of the goal, and one copy will do."""
    return value
