"""Works out how to know a level's states by its memory, from some plays and some experiments."""

import ctypes
from collections.abc import Callable, Sequence

import numpy as np

from planner.actions import UNDO, Route
from planner.engine.sensing.counters import Counters, find_counters
from planner.engine.sensing.painters import skip_painters
from planner.engine.sensing.roles import Roles, assign_roles
from planner.engine.sensing.samples import Samples
from planner.engine.sensing.sensor import Ints, Role, Sensor
from planner.vision.counters import Mask
from planner.worlds.native import NativeReading
from planner.worlds.protocol import Key, Sensing
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.skipping import measure, skip_needless_work

UNDO_TRIALS = 24
MOST_DRIFT = 0.05
"""A graph is kept if a new study changes the count of the samples' states by less than this."""
READ = ctypes.PYFUNCTYPE(None, ctypes.POINTER(NativeReading))


class Study:
    """Each call adds to the samples. `cost` is that of the win check where the stage stands."""

    def __init__(self, stage: CompiledStage, cost: Callable[[], int]) -> None:
        self._stage, self._cost, self._sensor = stage, cost, Sensor(stage)
        self._samples: Samples | None = None
        self._painted = np.zeros(0, np.bool_)
        self._last: tuple[Sensing, Counters, Roles] | None = None

    def __call__(
        self, plays: Sequence[Route], guess: Mask, may_skip: bool, keeps_all: bool
    ) -> Sensing | None:
        """None if what it said last still holds."""
        is_first = self._last is None
        undo_is_a_move = self._last[0].undo_is_a_move if self._last else self._is_undo_a_move(plays)
        may_skip &= not undo_is_a_move
        if is_first or not may_skip:
            tallies = measure(self._stage, plays if may_skip else [])
            skip_needless_work(self._stage, plays if may_skip else [], tallies)
            self._samples, self._painted = Samples(self._sensor, self._cost), np.zeros(0, np.bool_)
        assert self._samples is not None
        self._samples.add(plays)
        counters = find_counters(self._samples, guess)
        if keeps_all:
            counters = counters._replace(life=(0, 0))
        roles = assign_roles(self._samples, counters, self._painted, keeps_all)
        if is_first and may_skip and roles.trusts_memory:
            self._painted = skip_painters(self._samples, counters, tallies)
            roles = assign_roles(self._samples, counters, self._painted, keeps_all)
        if not keeps_all and self._still_holds(counters, roles):
            return None
        self._apply(counters, roles)
        found = Sensing(
            self._sensor.address,
            counters.mask,
            _key(roles, keeps_all),
            not self._painted.any(),
            self._names(roles),
            has_pose=bool((roles.roles == Role.POSE).any()),
            undo_is_a_move=undo_is_a_move,
        )
        self._last = found, counters, roles
        return found

    @property
    def has_run(self) -> bool:
        return self._last is not None

    def begin_anew(self) -> None:
        """Says that no state which was reached before will be read again."""
        self._sensor.sleep()

    def key(self) -> int:
        """Of the state that the stage stands in."""
        reading = NativeReading()
        READ.from_address(self._sensor.address)(ctypes.byref(reading))
        return int(reading.key)

    def _still_holds(self, counters: Counters, roles: Roles) -> bool:
        if (
            not self._last
            or self._last[1].life != counters.life
             or _hidden(roles) > _hidden(self._last[2])
        ):
            return False
        assert self._samples is not None
        hashes, numbers, _ = self._samples.values()
        variables, alive = self._sensor.variables, counters.alive
        periods = variables["period"]
        columns = np.where(periods > 0, numbers % np.maximum(periods, 1), hashes)
        keys = columns[:, variables["role"] < Role.IGNORED].sum(axis=1)
        if not self._last[2].trusts_memory:
            keys += self._samples.looks(self._last[0].mask)
        counts = [
            _count(keys[alive]),
            _count(roles.keys[alive]),
            _count((keys * 31 + roles.keys)[alive]),
        ]
        return max(counts) <= min(counts) * (1 + MOST_DRIFT)

    def _names(self, roles: Roles) -> tuple[str, ...]:
        assert self._samples is not None
        values = [_count(column) for column in self._samples.values().hashes.T]
        ranked = sorted(zip(values, self._sensor.names(), roles.roles, strict=False), reverse=True)
        return tuple(
            {name: None for count, name, role in ranked if count > 1 and role < Role.IGNORED}
        )

    def _apply(self, counters: Counters, roles: Roles) -> None:
        memory, first = self._sensor.memory, self._sensor.variables["first_number"]
        memory.life, memory.loss = counters.life
        memory.clock, moved = counters.budget
        memory.last_tick = int(first[memory.clock]) + moved if memory.clock else 0
        self._sensor.apply(roles.roles, roles.periods)

    def _is_undo_a_move(self, plays: Sequence[Route]) -> bool:
        """Whether ACTION7 changes the frame in other ways than toward the one before."""
        stage, backs, others = self._stage, 0, 0
        if UNDO.id not in stage.start.available:
            return False
        for play in [play[:UNDO_TRIALS] for play in plays if play and UNDO not in play][:2]:
            stage.restart()
            before = stage.start
            for action in play:
                if (seen := stage.step(action)).status is not before.status:
                    break
                here, moved = stage.save(), seen.grid != before.grid
                after = stage.step(UNDO).grid
                is_back = (after == before.grid)[moved].sum() * 2 > moved.sum() > 0
                backs += bool(is_back)
                others += not is_back and not np.array_equal(after, seen.grid)
                stage.load(here)
                before = seen
        return others > 0 and backs * 8 < others


def _key(roles: Roles, keeps_all: bool) -> Key:
    if keeps_all:
        return Key.FRAME | Key.MEMORY
    return Key.MEMORY if roles.trusts_memory else Key.FRAME | Key.HIDDEN


def _hidden(roles: Roles) -> set[int]:
    return set(np.flatnonzero(roles.roles == Role.HIDDEN).tolist())


def _count(keys: Ints) -> int:
    return len(set(keys.tolist()))
