"""What engine access knows about one level."""

from collections.abc import Sequence, Set

import numpy as np

from planner.actions import SIZE, Action, Route
from planner.engine.insight.clicks import clicks_on
from planner.engine.insight.objects import draws_itself, is_random_name
from planner.engine.insight.playtest import Playtest
from planner.engine.insight.probe import Probe
from planner.engine.insight.submit import find_submit
from planner.engine.insight.win_checks import WinChecks
from planner.engine.sensing.study import Study
from planner.errors import one_line
from planner.variables import variable
from planner.vision.counters import Mask
from planner.worlds import protocol
from planner.worlds.protocol import Key, Rating, Sensing
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.selfcheck import LocalStage

LONG_WALKS = (30,) * 16
"""The plays that a state's key is learned from, where no search has made any."""


class EngineInsight:
    """An `Insight`."""

    def __init__(
        self, stage: LocalStage, checks: WinChecks, without: Set[str], notes: list[str]
    ) -> None:
        self._stage, self._checks, self._notes = stage, checks, notes
        readable = not draws_itself(stage.game)
        self._study: Study | None = None
        if isinstance(stage, CompiledStage) and "true-state" not in without:
            self._study = Study(stage, self._settled_cost, readable)
        self.study: protocol.Study | None = self._study_memory if self._study else None
        self.identify = self._true_state if self._study else None
        self.grain = int(stage.game._camera._calculate_scale_and_offset()[0])
        self.places: dict[int, list[int]] = {}
        self._variables = self._name_variables() if readable else None
        self._bind(with_subgoals=False)
        self.submit: Action | None = None
        if self.has_goal:
            self.submit = find_submit(Playtest(stage, self._cost), self._cost)
        stage.restart()
        if checks.has_subgoals and not self.submit:  # A verdict's steps are not the player's.
            self._bind(with_subgoals=True)
        if isinstance(stage, CompiledStage):
            stage.rate_by(Probe.rate, self._probe, self.submit)

    def rate(self) -> Rating:
        return Rating(*self._stage.run(Probe.rate, self._probe, self.submit))

    def unmet(self) -> dict[str, float]:
        parts = self._stage.run(Probe.parts, self._probe, self.submit)
        return {self._checks.name(number, turn): gap for number, turn, gap in parts}

    def _bind(self, with_subgoals: bool) -> None:
        game, rehearse = self._stage.game, self._stage.rehearse
        transformer, bound = self._checks.bind(game, with_subgoals)
        self._probe = Probe(game, transformer, bound, self._variables, rehearse)
        self._bare_probe = Probe(game, transformer, bound, None, rehearse)
        self.has_goal = bool(bound)

    def _cost(self, submit: Action | None = None) -> int:
        return self._stage.run(Probe.rate, self._bare_probe, submit)[0]

    def _settled_cost(self) -> int:
        """What a submit action leaves of its verdict says nothing about the state."""
        return 0 if self.submit else self._cost()

    def _name_variables(self) -> dict[str | None, tuple[int, int]]:
        game = self._stage.game
        found: dict[str | None, tuple[int, int]] = {None: _variables_of("without a known name")}
        for sprite in game.current_level._sprites:
            if not is_random_name(name := sprite._name):
                found[name] = _variables_of(name)
                for each in found[name] if sprite.is_visible else ():
                    cells = [y * SIZE + x for _, x, y in clicks_on(game, [sprite])]
                    self.places.setdefault(each, []).extend(cells)
        return found

    def _study_memory(
        self,
        plays: Sequence[Route],
        guess: Mask,
        may_skip: bool,
        keeps_all: bool,
        clicks_matter: bool,
    ) -> Sensing | None:
        assert isinstance(self._stage, CompiledStage) and self._study
        try:
            found = self._study(plays, guess, may_skip, keeps_all, clicks_matter)
        except Exception as error:  # An experiment may take a stranger's code anywhere.
            self._stage.skip_needless_work([])
            self._notes.append(f"the game's memory could not be studied ({one_line(error)})")
            self.study = found = None
        if found:
            self._study.begin_anew()
            probe = self._probe if found.has_sprites else self._bare_probe
            self._stage.rate_by(Probe.rate, probe, self.submit)
        return found._replace(keyed_by=self._key(found)) if found else None

    def _key(self, found: Sensing) -> Key:
        """A sprite may be covered in so few states that no sample shows it, as under the avatar.

        So once the board is read beside the frame, sprites count too. They wait until the level
        has stood for long, since they must then be read after every step.
        """
        if not found.has_board or found.keyed_by != Key.FRAME | Key.HIDDEN:
            return found.keyed_by
        assert self._study
        is_due = self._study.is_late and found.has_sprites and self.places and not self.submit
        return found.keyed_by | Key.SPRITES if is_due else found.keyed_by

    def _true_state(self) -> int:
        assert self._study
        if not self._study.has_run:
            here, walks = self._stage.save(), Playtest(self._stage, int, LONG_WALKS).walks
            plays = [tuple(sample.action for sample in walk[1:]) for walk in walks]
            self._study(
                plays,
                np.zeros((SIZE, SIZE), np.bool_),
                may_skip=False,
                keeps_all=False,
                reads_all=True,
            )
            self._stage.load(here)
        return self._study.key()


def _variables_of(name: str) -> tuple[int, int]:
    return variable(f"place of sprite {name}"), variable(f"look of sprite {name}")
