"""Snapshots that are written back into the very objects they were taken from.

Identities survive, so closures, `id()` keys and aliases stay right, where `deepcopy` breaks them.
The parts of a game fall into three groups:

- *cold* parts were there at the start and have never changed. One comparison covers them all.
- *hot* parts were there at the start and have changed at some time. Every snapshot lists them.
- *young* parts were made later, and belong to the snapshots that can reach them.

Only what differs is copied or written, and snapshots share the records of everything else.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, compress, count
from operator import call, is_not, itemgetter, ne
from typing import Any, NamedTuple

from planner.worlds.simulator.kinds import BUFFER, Copy, fenced, joint_mark, marks
from planner.worlds.simulator.walk import Part, Walker

SWEEP_SLACK = 12
SHARED_RECORDS = 20_000
"""How many recent records are kept, to be used again when a part returns to the same contents."""


class Record(NamedTuple):
    """The contents of one part at one time."""

    part: Part
    mark: object
    copy: Copy


type Records = tuple[Record, ...]

_PART, _MARK = itemgetter(0), itemgetter(1)


class Snapshot(NamedTuple):
    hot: Records
    """In order of warming. Parts that warmed later were as at the start."""
    young: Records
    sweep_at: int
    """With more young parts than this, it is time to drop those that nothing reaches."""
    size: int = 0
    """Roughly, the bytes that it does not share with the snapshot before it."""

    def __sizeof__(self) -> int:
        return self.size


class Scanner:
    """Reads the marks of a fixed list of parts."""

    def __init__(self, parts: Iterable[Part]) -> None:
        parts = list(parts)
        self._row = fenced([part.probe for part in parts])
        self._extras = [(i, p.kind.extra, p.probe) for i, p in enumerate(parts) if p.kind.extra]

    def read(self) -> list[Any]:
        found: list[Any] = marks(self._row)
        for index, extra, probe in self._extras:
            found[index] = found[index], extra(probe)
        return found


class Cold:
    """Parts that are expected to stay as they are."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        parts = [part for part, _, _ in records if part.kind is not BUFFER]
        self._buffers = [part.probe for part, _, _ in records if part.kind is BUFFER]
        self._row = fenced([part.probe for part in parts])
        self._extras = [part.kind.extra for part in parts if part.kind.extra]
        self._probes = [part.probe for part in parts if part.kind.extra]
        self._expected = self._read()

    def changed(self) -> bool:
        return self._read() != self._expected

    def _read(self) -> tuple[object, ...]:
        extras = list(map(call, self._extras, self._probes))
        return joint_mark(self._row), b"".join(self._buffers), extras


class Heap:
    """Everything mutable that `roots` reach. `start` is the snapshot of how it stands now."""

    def __init__(self, roots: Iterable[object], module: str, skipped: Collection[object]) -> None:
        self._walker = Walker(module)
        self._skipped = list(skipped)  # Held, so that their addresses stay theirs.
        self._old = set(map(id, skipped))
        self._cold = Cold(self._discover(roots, ()))
        self._old |= _owners(self._cold.records)
        self._hot_at_start: Records = ()
        self._hot = Scanner([])
        self._young: tuple[Records, Scanner] = (), Scanner([])
        self._shared: dict[tuple[int, object], Record] = {}
        self._size = 0
        self.start = self._last = Snapshot((), (), SWEEP_SLACK)

    def save(self) -> Snapshot:
        self._warm()
        hot, young, sweep_at, _ = self._last
        values: list[object] = []
        self._size = 0
        hot = self._refresh(self._padded(hot), self._hot, values)
        if young:
            young = self._refresh(young, self._scanner(young), values)
        if values and (born := self._discover(values, young)):
            young += born
            self._size += 2 * sum(map(_size, born))  # The objects themselves are kept alive too.
            if len(young) > sweep_at:
                young = self._reachable(hot, young)
                sweep_at = len(young) * 3 // 2 + SWEEP_SLACK
        self._last = Snapshot(hot, young, sweep_at, self._size + 8 * (len(hot) + len(young)))
        return self._last

    def load(self, snapshot: Snapshot) -> None:
        self._warm()
        hot, young, _, _ = self._last = snapshot
        _write(_outdated(self._padded(hot), self._hot))
        if young:
            _write(_outdated(young, self._scanner(young)))

    def switch(self, snapshot: Snapshot) -> None:
        """A quicker `load`, for when nothing has run since the last `save` or `load`."""
        last, self._last = self._last, snapshot
        hot = self._padded(snapshot.hot)
        _write(compress(hot, map(is_not, hot, self._padded(last.hot))))
        if snapshot.young is not last.young:
            standing = set(map(id, last.young))
            _write([record for record in snapshot.young if id(record) not in standing])

    def _padded(self, hot: Records) -> Records:
        return hot + self._hot_at_start[len(hot) :]

    def _scanner(self, young: Records) -> Scanner:
        if young is not self._young[0]:
            self._young = young, Scanner(map(_PART, young))
        return self._young[1]

    def _warm(self) -> None:
        """Move the cold parts that have changed to the hot ones."""
        if self._cold.changed():
            records = self._cold.records
            warmed = tuple(_outdated(records, Scanner(map(_PART, records))))
            self._hot_at_start += warmed
            self._hot = Scanner(map(_PART, self._hot_at_start))
            gone = set(map(id, warmed))
            self._cold = Cold([record for record in records if id(record) not in gone])

    def _refresh(self, records: Records, scanner: Scanner, values: list[object]) -> Records:
        """`records` brought up to date. What they hold now and did not before goes in `values`."""
        now = scanner.read()
        changed = list(compress(count(), map(ne, now, map(_MARK, records))))
        if not changed:
            return records
        if len(self._shared) > SHARED_RECORDS:
            self._shared.clear()
        fresh = list(records)
        for index in changed:
            part, _, before = records[index]
            key = id(part.owner), now[index]
            if (record := self._shared.get(key)) is None:
                record = self._shared[key] = Record(part, now[index], part.kind.copy(part.target))
                self._size += _size(record)
            fresh[index] = record
            values += compress(record.copy, map(is_not, record.copy, before))
            values += record.copy[len(before) :]
        return tuple(fresh)

    def _discover(self, values: Iterable[object], young: Records) -> Records:
        """Records of the parts behind `values` that are neither old nor in `young`."""
        parts = self._walker.parts(values, self._old)
        if not parts:
            return ()
        known = _owners(young)
        found: list[Part] = []
        copies: list[Copy] = []
        while layer := {id(p.owner): p for p in parts if id(p.owner) not in known}:
            known.update(layer)
            found += layer.values()
            inner = [part.kind.copy(part.target) for part in layer.values()]
            copies += inner
            parts = self._walker.parts(chain.from_iterable(inner), self._old)
        return tuple(map(Record, found, Scanner(found).read(), copies))

    def _reachable(self, hot: Records, young: Records) -> Records:
        unseen = {id(record.part.owner): record for record in young}
        reached: list[Record] = []
        layer: Sequence[Record] = hot
        while layer:
            parts = self._walker.parts(chain.from_iterable(r.copy for r in layer), self._old)
            layer = [unseen.pop(id(p.owner)) for p in parts if id(p.owner) in unseen]
            reached += layer
        return tuple(reached)


def _size(record: Record) -> int:
    data = len(record.copy[0]) if record.part.kind is BUFFER else 8 * len(record.copy)
    return 250 + 2 * data


def _owners(records: Iterable[Record]) -> set[int]:
    return {id(part.owner) for part, _, _ in records}


def _outdated(records: Sequence[Record], scanner: Scanner) -> Iterable[Record]:
    return compress(records, map(ne, scanner.read(), map(_MARK, records)))


def _write(records: Iterable[Record]) -> None:
    for part, _, copy in records:
        part.kind.write(part.target, copy)
