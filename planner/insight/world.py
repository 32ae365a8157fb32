"""A local game whose stages report its true state, its distance to a win, and its coverage."""

import ast
from collections.abc import Collection, Sequence

from planner.actions import Route
from planner.errors import one_line
from planner.insight.coverage import PROBE, instrument
from planner.insight.guards import find_checks
from planner.insight.slices import Source
from planner.insight.stage import Analysis, EngineStage
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Stage
from planner.worlds.simulator.world import SnapshotWorld


class EngineWorld:
    """A `World`. `without` names signals to switch off; see `stage.SIGNALS`."""

    def __init__(self, game: Game, seed: int = 0, without: Collection[str] = ()) -> None:
        self._without = frozenset(without)
        self._analysis: Analysis | None = None
        text = game.read()
        try:
            source = Source(ast.parse(text))
            code, probe = instrument(ast.parse(text), str(game.source))
            self._analysis = Analysis(source, find_checks(source), probe)
        except (SyntaxError, ValueError, RecursionError) as error:
            self._world = SnapshotWorld(game, seed)
            self.notes = self._world.notes
            self._fall_back(f"the source cannot be analysed ({one_line(error)})")
            return
        self._world = SnapshotWorld(game, seed, code, {PROBE: probe})
        self.notes = self._world.notes
        if not self._analysis.checks:
            self.notes.append("no win check was found in the source, so there is no goal distance")

    def enter(self, routes: Sequence[Route]) -> Stage:
        stage = self._world.enter(routes)
        if self._analysis and stage.save() is None:
            self._fall_back("the game cannot be restored from snapshots")
        if self._analysis is None:
            return stage
        try:
            return EngineStage(stage, self._analysis, self._without)
        except Exception as error:  # Reading a stranger's objects can run any of their code.
            self._fall_back(f"level {len(routes) + 1} cannot be analysed ({one_line(error)})")
            stage.restart()
            return stage

    def confirm(self, routes: Sequence[Route]) -> bool:
        return self._world.confirm(routes)

    def _fall_back(self, cause: str) -> None:
        self._analysis = None
        self.notes.append(f"{cause}; falling back to frames")
