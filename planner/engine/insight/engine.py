"""What engine access knows about one level."""

import functools
from collections.abc import Callable, Set

from planner.actions import SIZE, Action
from planner.engine.insight.clicks import clicks_on
from planner.engine.insight.playtest import Playtest
from planner.engine.insight.probe import Probe
from planner.engine.insight.relevance import Relevance
from planner.engine.insight.slots import draws_itself, read_slots, sprite_slot
from planner.engine.insight.state_key import StateKey
from planner.engine.insight.submit import find_submit
from planner.engine.insight.win_checks import WinChecks
from planner.variables import variable
from planner.worlds.protocol import Rating
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.selfcheck import LocalStage
from planner.worlds.simulator.stage import SimulatorStage


class EngineInsight:
    """An `Insight`. `twin` gives the same level in the interpreter, whose objects can be read."""

    def __init__(
        self,
        stage: LocalStage,
        checks: WinChecks,
        without: Set[str],
        twin: Callable[[], SimulatorStage],
    ) -> None:
        self._stage, self._checks, self._twin = stage, checks, twin
        readable = not draws_itself(stage.game)
        self.identify = self._true_state if readable and "true-state" not in without else None
        self.places: dict[int, list[int]] = {}
        self._variables = self._name_variables() if readable else None
        transformer, bound = checks.bind(stage.game)
        self._probe = Probe(stage.game, transformer, bound, self._variables, stage.rehearse)
        self.has_goal = bool(bound)
        self.submit: Action | None = None
        if self.has_goal:
            self.submit = find_submit(Playtest(stage, dict, self._cost), self._cost)
        if isinstance(stage, CompiledStage):
            stage.rate_by(Probe.rate, self._probe, self.submit)
        stage.restart()

    def rate(self) -> Rating:
        return Rating(*self._stage.run(Probe.rate, self._probe, self.submit))

    def unmet(self) -> dict[str, float]:
        parts = self._stage.run(Probe.parts, self._probe, self.submit)
        return {self._checks.name(number, turn): gap for number, turn, gap in parts}

    def _cost(self, submit: Action | None = None) -> int:
        return self._stage.run(Probe.rate, self._probe, submit)[0]

    def _name_variables(self) -> dict[str | None, tuple[int, int]]:
        game = self._stage.game
        found: dict[str | None, tuple[int, int]] = {None: _variables_of("without a known name")}
        for sprite in game.current_level._sprites:
            if name := sprite_slot(sprite)[1:]:
                found[name] = _variables_of(name)
                for each in found[name] if sprite.is_visible else ():
                    cells = [y * SIZE + x for _, x, y in clicks_on(game, [sprite])]
                    self.places.setdefault(each, []).extend(cells)
        return found

    def _true_state(self) -> int:
        return self._stage.run(StateKey.__call__, self._key, self._stage.game)

    @functools.cached_property
    def _key(self) -> StateKey:
        twin = self._twin()
        transformer, bound = self._checks.bind(twin.game)
        probe = Probe(twin.game, transformer, bound, None, twin.rehearse)
        test = Playtest(twin, lambda: read_slots(twin.game), lambda: twin.run(probe.rate, None)[0])
        found = Relevance(test, self._checks.source.changing(), not self.submit)
        return StateKey(found.kept, found.ignored, self._variables or {})


def _variables_of(name: str) -> tuple[int, int]:
    return variable(f"place of sprite {name}"), variable(f"look of sprite {name}")
