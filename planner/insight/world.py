"""A local game whose stages report its variables, its true state and its distance to a win."""

import ast
from collections.abc import Collection, Sequence

from planner.actions import Route
from planner.errors import one_line
from planner.insight.guards import find_checks
from planner.insight.slices import SyntaxTree
from planner.insight.stage import EngineStage
from planner.worlds.catalog.source import Game
from planner.worlds.protocol import Stage
from planner.worlds.simulator.world import SnapshotWorld


class EngineWorld:
    """A `World`. `without` names the signals to switch off."""

    def __init__(self, game: Game, seed: int = 0, without: Collection[str] = ()) -> None:
        self._without = frozenset(without)
        self._world = SnapshotWorld(game, seed)
        self.notes = self._world.notes
        self._source: SyntaxTree | None = None
        try:
            self._source = SyntaxTree(ast.parse(game.read()))
            self._checks = find_checks(self._source)
        except (SyntaxError, ValueError, RecursionError) as error:
            self._fall_back(f"the source cannot be analysed ({one_line(error)})")
        if self._source and not self._checks:
            self.notes.append("no win check was found in the source, so there is no goal distance")

    def enter(self, routes: Sequence[Route]) -> Stage:
        stage = self._world.enter(routes)
        if self._source and stage.save() is None:
            self._fall_back("the game cannot be restored from snapshots")
        if self._source is None:
            return stage
        try:
            return EngineStage(stage, self._source, self._checks, self._without)
        except Exception as error:  # Reading a stranger's objects can run any of their code.
            self._fall_back(f"level {len(routes) + 1} cannot be analysed ({one_line(error)})")
            stage.restart()
            return stage

    def confirm(self, routes: Sequence[Route]) -> bool:
        return self._world.confirm(routes)

    def _fall_back(self, cause: str) -> None:
        self._source = None
        self.notes.append(f"{cause}; falling back to frames")
