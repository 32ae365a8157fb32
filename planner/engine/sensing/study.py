"""Works out how to know a level's states by its memory, from some plays and some experiments."""

import ctypes
from collections.abc import Callable, Sequence

import numpy as np

from planner.actions import UNDO, Route
from planner.engine.sensing.counters import Counters, find_counters
from planner.engine.sensing.painters import skip_painters
from planner.engine.sensing.poses import add_forks, find_axes, find_other_axis
from planner.engine.sensing.roles import Roles, assign_roles, without_board
from planner.engine.sensing.samples import Samples
from planner.engine.sensing.sensor import Ints, Role, Sensor
from planner.vision.counters import Mask
from planner.worlds.native import NativeReading
from planner.worlds.protocol import Key, Sensing
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.skipping import measure, skip_needless_work

UNDO_TRIALS = 24
LATE_STUDY = 3
MOST_DRIFT = 0.05
"""A graph is kept if a new study changes the count of the samples' states by less than this."""
READ = ctypes.PYFUNCTYPE(None, ctypes.POINTER(NativeReading))


class Study:
    """Each call adds to the samples. `cost` is that of the win check where the stage stands."""

    def __init__(self, stage: CompiledStage, cost: Callable[[], int], has_sprites: bool) -> None:
        self._has_sprites = has_sprites
        self._stage, self._cost, self._sensor = stage, cost, Sensor(stage)
        self._samples: Samples
        self._undo_is_a_move, self._count = False, 0
        self._painted = np.zeros(0, np.bool_)
        self._last: tuple[Counters, Roles] | None = None

    def __call__(
        self,
        plays: Sequence[Route],
        guess: Mask,
        may_skip: bool,
        keeps_all: bool,
        clicks_matter: bool = False,
        reads_all: bool = False,
    ) -> Sensing | None:
        """As `protocol.Study`. With `reads_all` the key is of use even where frames are quicker."""
        self._count += 1
        if is_first := self._last is None:
            self._undo_is_a_move = self._is_undo_a_move(plays)
            # The memory of an engine of its own is full of caches, so frames must go on counting.
            self._sensor.take_census(clicks_matter and not self._has_sprites)
        if ends_census := keeps_all and self._sensor.takes_census:
            self._sensor.take_census(False)
        may_skip &= not self._undo_is_a_move
        clicks_matter |= self._sensor.takes_census
        if is_first or ends_census or (self._stage.is_skipping and not may_skip):
            profiles = measure(self._stage, plays if may_skip else [])
            skip_needless_work(self._stage, plays if may_skip else [], profiles)
            self._samples, self._painted = Samples(self._sensor, self._cost), np.zeros(0, np.bool_)
        self._samples.add(plays)
        add_forks(self._samples)
        counters = find_counters(self._samples, guess)
        counters = counters._replace(life=(0, 0)) if keeps_all else counters
        roles = assign_roles(self._samples, counters, self._painted, keeps_all)
        if is_first and may_skip and roles.trusts_memory and not self._sensor.takes_census:
            self._painted = skip_painters(self._samples, counters, profiles)
            roles = assign_roles(self._samples, counters, self._painted, keeps_all)
        if not (keeps_all or reads_all or self._painted.any()):
            roles = self._worth_reading(roles, clicks_matter)
        is_news = keeps_all or reads_all or self._is_news(counters, roles, guess)
        if is_first or is_news:
            self._last = counters, roles
            self._apply(counters, roles)
        return self._sensing(counters, roles, keeps_all) if is_news else None

    @property
    def has_run(self) -> bool:
        return self._last is not None

    @property
    def is_late(self) -> bool:
        return self._count >= LATE_STUDY

    def begin_anew(self) -> None:
        """Says that no state which was reached before will be read again."""
        self._sensor.sleep()

    def key(self) -> int:
        """Of the state that the stage stands in."""
        reading = NativeReading()
        READ.from_address(self._sensor.address)(ctypes.byref(reading))
        return int(reading.key)

    def _worth_reading(self, roles: Roles, clicks_matter: bool) -> Roles:
        """Reading takes about as long as drawing, so it needs a pose to pay.

        Where clicks matter, frames are drawn anyway and go on making the states. The board is then
        read only on a level that has stood for long, or in a game whose sprites say nothing.
        A record of the moves is left to the lens, which remembers far less of it.
        """
        if roles.has_record:
            roles = roles._replace(hidden=np.zeros_like(roles.hidden))
            return without_board(roles, self._sensor.variables["root"])
        is_early = self._has_sprites and not self.is_late
        if not _has_pose(roles) or (clicks_matter and is_early):
            return without_board(roles, self._sensor.variables["root"])
        return roles._replace(trusts_memory=roles.trusts_memory and not clicks_matter)

    def _is_news(self, counters: Counters, roles: Roles, guess: Mask) -> bool:
        if self._last is None:
            is_masked_alike = (counters.mask != guess).sum() <= MOST_DRIFT * 3 * guess.sum()
            reads = (roles.roles < Role.IGNORED).any() or counters.life[0]
            return bool(
                reads or not is_masked_alike or self._stage.is_skipping or self._undo_is_a_move
            )
        old_counters, old_roles = self._last
        hides_more = _hidden(roles) > _hidden(old_roles) and not old_roles.trusts_memory
        if (
            old_counters.life != counters.life
            or hides_more
            or _has_pose(roles) > _has_pose(old_roles)
            or self._has_new_axis(roles, old_roles)
            or roles.has_board > old_roles.has_board
        ):
            return True
        if not (roles.trusts_memory or old_roles.trusts_memory):
            return bool((counters.mask & ~old_counters.mask).sum() > MOST_DRIFT * 3 * guess.sum())
        hashes, numbers, _ = self._samples.values()
        variables, alive = self._sensor.variables, counters.alive
        periods = variables["period"]
        columns = np.where(periods > 0, numbers % np.maximum(periods, 1), hashes)
        keys = columns[:, variables["role"] < Role.IGNORED].sum(axis=1)
        if not old_roles.trusts_memory:
            keys += self._samples.looks(old_counters.mask)
        counts = [
            _count(keys[alive]),
            _count(roles.keys[alive]),
            _count((keys * 31 + roles.keys)[alive]),
        ]
        return max(counts) > min(counts) * (1 + MOST_DRIFT)

    def _has_new_axis(self, roles: Roles, old_roles: Roles) -> bool:
        """Whether the walker has only now been seen to fall."""
        old = np.pad(old_roles.roles, (0, len(roles.roles) - len(old_roles.roles)))
        return bool((find_other_axis(self._samples, old) & (roles.roles == Role.POSE)).any())

    def _sensing(self, counters: Counters, roles: Roles, keeps_all: bool) -> Sensing:
        return Sensing(
            self._sensor.address,
            counters.mask,
            _key(roles, keeps_all),
            has_sprites=not self._painted.any(),
            variables=self._names(roles),
            has_board=roles.has_board and bool((roles.roles < Role.SILENT).any()),
            has_pose=_has_pose(roles),
            has_census=self._sensor.takes_census,
            undo_is_a_move=self._undo_is_a_move,
        )

    def _names(self, roles: Roles) -> tuple[str, ...]:
        values = [_count(column) for column in self._samples.values().hashes.T]
        ranked = sorted(zip(values, self._sensor.names(), roles.roles, strict=False), reverse=True)
        return tuple(
            {name: None for count, name, role in ranked if count > 1 and role < Role.IGNORED}
        )

    def _apply(self, counters: Counters, roles: Roles) -> None:
        memory, first = self._sensor.memory, self._sensor.variables["first_number"]
        memory.life, memory.loss = counters.life
        memory.across, memory.down = find_axes(self._samples, roles.roles)
        memory.clock, moved = counters.budget
        memory.last_tick = int(first[memory.clock]) + moved if memory.clock else 0
        self._sensor.apply(roles.roles, roles.periods, roles.hidden, roles.histories)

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


def _has_pose(roles: Roles) -> bool:
    return bool((roles.roles == Role.POSE).any())


def _hidden(roles: Roles) -> set[int]:
    return set(np.flatnonzero(roles.hidden).tolist())


def _count(keys: Ints) -> int:
    return len(set(keys.tolist()))
