"""A compiled game as a proof plays it: from its constructor on, under the eye of the runtime."""

import ctypes
from collections import deque
from collections.abc import Callable, Sequence

from planner.actions import RESET, Route
from planner.compiler.build import Program
from planner.compiler.errors import Difference, Refusal
from planner.compiler.layout import Trait
from planner.compiler.library import proving
from planner.compiler.machine import Machine, Snapshot
from planner.engine.proofs import structures
from planner.engine.proofs.structures import (
    FORGOTTEN,
    MOST_MOVES,
    MOST_SLOTS,
    MOVE,
    SUMMARISED,
    Rules,
)
from planner.worlds.catalog.source import instantiate
from planner.worlds.native import pack_action
from planner.worlds.simulator.validation import Validator
from planner.worlds.simulator.world import SnapshotWorld

type Move = tuple[bytes, int, int]
"""As `structures.MOVE`."""

READ_IN_C = Trait.SPRITE | Trait.CAMERA | Trait.ENUM
"""The runtime reads the attributes of these without asking whether they are forgotten."""
NEVER = 1 << 30


class Refined(Exception):
    """A step needed more than the rules kept. They keep more now, so all earlier keys are void."""


class ExactGame:
    """Any call may raise `Refusal`, whose message says why there can be no proof."""

    def __init__(self, world: SnapshotWorld, program: Program) -> None:
        self._world, self.program, self.start_level = world, program, world.game.start_level
        with world.own_generators():
            instance = instantiate(world.game, world.seed)
        self.due: deque[Callable[[], None]] = deque()
        """The checks of the moves that have run something new."""
        self.difference: Difference | None = None
        self.machine = machine = Machine(program, {type(instance).__module__})
        self._library, self._moves = (
            machine.native,
            ctypes.create_string_buffer(MOVE.size * MOST_MOVES),
        )
        self._value = machine.put(instance)
        given = self._value, machine.put(proving.FUNCTIONS)
        self._names = {
            number * MOST_SLOTS + slot: name
            for number, shape in machine.own_shapes().items()
            for name, slot in shape.slots.items()
            if slot < MOST_SLOTS and not shape.traits & READ_IN_C
        }
        self._library.exact_open(ctypes.byref(self.new_rules(0, 0)), *given)
        machine.call(machine.put(proving.unseed))
        self._entries = {tuple[Route, ...](): self._play_through((RESET,))}

    def new_rules(self, floor: int, goal: int) -> Rules:
        """They allow every action, and leave out all that can be left out."""
        rules = Rules(goal=goal, floor=floor, actions=0xFF, merges_clicks=True)
        for variable in self._names:
            rules.details[variable] = FORGOTTEN
        for variable in structures.SET_ORDER, structures.EARLIER_LEVELS, structures.LATER_LEVELS:
            rules.details[variable] = SUMMARISED
        return rules

    def validator(self, routes: Sequence[Route]) -> Validator:
        game, seed = self._world.game, self._world.seed
        return Validator(self.machine, self._value, game, seed, routes, loads_alike=True)

    def distrust(self, index: int, difference: Difference) -> None:
        """No proof about any level is possible from now on."""
        self.difference = difference
        self._world.fall_back(index, difference)

    def attributes_read(self, rules: Rules) -> set[str]:
        return {name for number, name in self._names.items() if rules.details[number] != FORGOTTEN}

    def entry(self, routes: Sequence[Route]) -> Snapshot:
        """The start of the level that follows `routes`."""
        if (key := tuple(routes)) not in self._entries:
            self.machine.load(self.entry(routes[:-1]))
            self._entries[key] = self._play_through(routes[-1])
        return self._entries[key]

    def step(self, rules: Rules, action: int) -> Move:
        """From where the game stands."""
        if not self._library.exact_step(ctypes.byref(rules), action, self._moves):
            raise self._failure(rules)
        return MOVE.unpack_from(self._moves)

    def play(self, rules: Rules, route: Route) -> int | None:
        """From where the game stands. Says how the last action ends."""
        end = None
        for action in route:
            self._library.snapshot_if_littered()
            end = self.step(rules, pack_action(action))[2]
        return end

    def moves(self, rules: Rules) -> list[Move]:
        """One of each that differs. The game must stand at a snapshot."""
        if (count := self._library.exact_moves(ctypes.byref(rules), self._moves)) < 0:
            raise self._failure(rules)
        return list(MOVE.iter_unpack(memoryview(self._moves)[: count * MOVE.size]))

    def _play_through(self, route: Route) -> Snapshot:
        everything = Rules(goal=NEVER, floor=NEVER)
        self.play(everything, route)
        return self.machine.save()

    def _failure(self, rules: Rules) -> BaseException:
        error = self.machine.failure()
        if isinstance(error, Refusal) and rules.details[rules.demanded]:
            rules.details[rules.demanded] -= 1
            return Refined()
        return error if isinstance(error, Refusal | KeyboardInterrupt) else Refusal(f"a {error}")
