"""One game from one level on, and what its plays run on: compiled code, or the interpreter."""

import warnings
from typing import NamedTuple

from planner.compiler.branch import Branch
from planner.compiler.errors import Difference, Refusal
from planner.learning.lanes import SharedMachine
from planner.runs.simulator import entered_at
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.stage import SimulatorStage, Tier
from planner.worlds.simulator.world import SnapshotWorld

LANES_A_MACHINE = 32
"""More would leave each too small a part of its heap."""


class Seat(NamedTuple):
    machine: SharedMachine
    branch: Branch


class Course:
    """For `lanes` plays at once. Machines and interpreters are made when they are first needed."""

    def __init__(self, game: Game, level: int, seed: int, lanes: int) -> None:
        self.origin, self._lanes = (game.id, level), lanes
        self._world = SnapshotWorld(entered_at(game, level), seed)
        self._machines: dict[int, SharedMachine | None] = {}
        self._interpreters: dict[int, SimulatorStage] = {}
        self.is_trusted = True
        """Until compiled code is seen to differ from CPython."""

    def seat(self, lane: int) -> Seat | None:
        group, place = divmod(lane, LANES_A_MACHINE)
        if group not in self._machines:
            count = min(LANES_A_MACHINE, self._lanes - group * LANES_A_MACHINE)
            self._machines[group] = self._new_machine(count)
        machine = self._machines[group] if self.is_trusted else None
        return Seat(machine, machine.branches[place]) if machine else None

    def larger_seat(self, outgrown: Seat) -> Seat | None:
        """With a whole heap, for a play whose part of a shared one is full."""
        machine = self._new_machine(1) if outgrown.machine.branches[1:] else None
        return Seat(machine, machine.branches[0]) if machine else None

    def interpreter(self, lane: int) -> SimulatorStage:
        """At the start. A game that is never twice the same is built anew, as in the toolkit."""
        world = self._world
        if lane in self._interpreters and not world.is_erratic:
            self._interpreters[lane].restart()
        else:
            tier = Tier.REPLAY if world.tier is Tier.REPLAY else Tier.PLAIN
            self._interpreters[lane] = SimulatorStage(world.game, world.seed, (), tier)
        return self._interpreters[lane]

    def take_in(self, refusal: Refusal) -> None:
        if isinstance(refusal, Difference):
            self.is_trusted = False
            self._world.fall_back(0, refusal)
            warnings.warn(f"{self.origin[0]}: {self._world.notes[-1]}", stacklevel=1)
        elif self._world.compile_more(refusal):
            self._machines.clear()

    def _new_machine(self, count: int) -> SharedMachine | None:
        stage = self._world.enter([]) if self.is_trusted else None
        if not isinstance(stage, CompiledStage) or self._world.is_erratic:
            return None
        stage.restart()
        return SharedMachine(stage, self._world.validator(stage), count)
