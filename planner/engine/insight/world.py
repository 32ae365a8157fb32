"""A local game whose stages report its variables, its true state and its distance to a win."""

from collections.abc import Collection, Sequence

from planner.actions import Route
from planner.compiler.build import module_source
from planner.compiler.errors import Refusal
from planner.engine.insight.engine import EngineInsight
from planner.engine.insight.win_checks import WinChecks
from planner.engine.proofs.prover import Prover
from planner.errors import one_line
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Stage
from planner.worlds.simulator.world import SnapshotWorld

COMPILED = "branch_distance", "checks", "clicks", "probe"
"""The modules of this package that run where the game runs."""


class EngineWorld:
    """A `World`. `without` names the signals to switch off."""

    def __init__(self, game: Game, seed: int = 0, without: Collection[str] = ()) -> None:
        self._without = frozenset(without)
        self._checks: WinChecks | None = None
        notes, more = [], [module_source(f"{__package__}.{name}") for name in COMPILED]
        try:
            self._checks = WinChecks(game, "goal-distance" not in without)
            more += self._checks.transformed.values()
            if not self._checks.found:
                notes.append("no win check was found in the source, so there is no goal distance")
        except (SyntaxError, ValueError, RecursionError) as error:
            notes.append(
                f"the source cannot be analysed ({one_line(error)}); falling back to frames"
            )
        self._world = SnapshotWorld(game, seed, "compiler" not in without, more)
        self.notes, self.confirm, self.fall_back = (
            self._world.notes,
            self._world.confirm,
            self._world.fall_back,
        )
        self.notes += notes
        self.prover = None if {"proofs", "compiler"} & {*without} else Prover(self._world)

    def enter(self, routes: Sequence[Route]) -> Stage:
        stage = self._world.enter(routes)
        if self._checks and stage.save() is None:
            self._use_frames("the game cannot be restored from snapshots")
        if self._checks is None:
            return stage
        try:
            stage.insight = EngineInsight(stage, self._checks, self._without, self.notes)
        except Refusal as refusal:
            self.fall_back(len(routes), refusal)
            return self.enter(routes)
        except Exception as error:  # Reading a stranger's objects can run any of their code.
            self._use_frames(f"level {len(routes) + 1} cannot be analysed ({one_line(error)})")
            stage.restart()
        return stage

    def _use_frames(self, cause: str) -> None:
        self._checks = None
        self.notes.append(f"{cause}; falling back to frames")
