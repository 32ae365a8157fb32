"""Snapshots that are written back into the very objects they were taken from.

Identities survive, so closures, `id()` keys and aliases stay right, where `deepcopy` breaks them.
The parts of a game fall into three groups:

- *cold* parts were there at the start and have never changed. One comparison covers them all.
- *hot* parts were there at the start and have changed at some time. Every snapshot lists them.
- *young* parts were made later, and belong to the snapshots that can reach them.

Only what differs is copied or written, and snapshots share the records of everything else.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import compress, count
from operator import call, itemgetter, ne
from typing import Any, NamedTuple

from planner.worlds import kinds
from planner.worlds.kinds import Copy, fenced, joint_mark, marks
from planner.worlds.walk import Part, Walker

SHARED_RECORDS = 20_000
"""How many recent records are kept, to be used again when a part returns to the same contents."""


class Record(NamedTuple):
    """The contents of one part at one time."""

    part: Part
    mark: object
    copy: Copy
    young: tuple[Part, ...]
    """The young parts that the contents lead to."""


class Snapshot(NamedTuple):
    hot: tuple[Record, ...]
    """In order of warming. Parts that warmed later were as at the start."""
    young: tuple[Record, ...]
    sweep_at: int
    """With more young parts than this, it is time to drop those that nothing reaches."""


_PART, _MARK = itemgetter(0), itemgetter(1)


class Scanner:
    """Reads the marks of a fixed list of parts."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._row = fenced([() if part.kind.mark else part.probe for part in parts])
        self._others = [(i, p.kind.mark, p.probe) for i, p in enumerate(parts) if p.kind.mark]

    def read(self) -> list[Any]:
        found: list[Any] = marks(self._row) if self._row else []
        for index, mark, probe in self._others:
            found[index] = mark(probe)
        return found


class Cold:
    """Parts that are expected to stay as they are."""

    def __init__(self, records: list[Record]) -> None:
        self.records = records
        parts = list(map(_PART, records))
        self._row = fenced([p.probe for p in parts if p.kind.mark is None or p.kind is kinds.DICT])
        self._buffers = [p.probe for p in parts if p.kind is kinds.BUFFER]
        self._dicts = [p.probe for p in parts if p.kind is kinds.DICT]
        others = [p for p in parts if p.kind.mark and p.kind not in (kinds.BUFFER, kinds.DICT)]
        self._marks: list[Any] = [p.kind.mark for p in others]
        self._probes = [p.probe for p in others]
        self._expected = self._read()

    def changed(self) -> bool:
        return self._read() != self._expected

    def _read(self) -> tuple[object, ...]:
        return (
            joint_mark(self._row),
            b"".join(self._buffers),
            list(map(tuple, self._dicts)),
            list(map(call, self._marks, self._probes)),
        )


class Heap:
    """Everything mutable that `roots` reach. `start` is the snapshot of how it stands now."""

    def __init__(self, roots: Iterable[object], module: str, skipped: Collection[object]) -> None:
        self._walker = Walker(module, skipped)
        self._old: dict[int, Part] = {}
        self._shared: dict[tuple[int, object], Record] = {}
        first = self._discover(self._walker.parts(roots, ()), self._old)
        self._cold = Cold([record._replace(young=()) for record in first])
        self._hot_at_start: tuple[Record, ...] = ()
        self._hot = Scanner([])
        self._young = Scanner([])
        self._young_parts: dict[int, Part] = {}
        self.start = self._base = Snapshot((), (), 0)

    def save(self) -> Snapshot:
        self._warm()
        base = self._base
        leads: list[Part] = []
        hot = self._refresh(self._padded(base.hot), self._hot, leads)
        young = self._refresh(base.young, self._young, leads) if base.young else ()
        sweep_at = base.sweep_at
        if leads and (born := self._discover(leads, self._young_parts)):
            young += tuple(born)
            if len(young) > sweep_at:
                young = _reachable(hot, young)
                sweep_at = len(young) * 5 // 4 + 4
            self._watch(young)
        self._base = Snapshot(hot, young, sweep_at)
        return self._base

    def load(self, snapshot: Snapshot) -> None:
        self._warm()
        if snapshot.young is not self._base.young:
            self._watch(snapshot.young)
        self._base = snapshot
        _restore(self._padded(snapshot.hot), self._hot)
        if snapshot.young:
            _restore(snapshot.young, self._young)

    def _padded(self, hot: tuple[Record, ...]) -> tuple[Record, ...]:
        return hot + self._hot_at_start[len(hot) :]

    def _watch(self, young: tuple[Record, ...]) -> None:
        parts = list(map(_PART, young))
        self._young = Scanner(parts)
        self._young_parts = {id(part.owner): part for part in parts}

    def _warm(self) -> None:
        """Move the cold parts that have changed to the hot ones."""
        if not self._cold.changed():
            return
        records = self._cold.records
        now = Scanner(list(map(_PART, records))).read()
        changed = list(map(ne, now, map(_MARK, records)))
        self._hot_at_start += tuple(compress(records, changed))
        self._hot = Scanner(list(map(_PART, self._hot_at_start)))
        self._cold = Cold([r for r, warm in zip(records, changed, strict=True) if not warm])

    def _refresh(
        self, records: tuple[Record, ...], scanner: Scanner, leads: list[Part]
    ) -> tuple[Record, ...]:
        """`records` brought up to date. The young parts that new ones lead to go in `leads`."""
        now = scanner.read()
        changed = list(compress(count(), map(ne, now, map(_MARK, records))))
        if not changed:
            return records
        fresh = list(records)
        for index in changed:
            fresh[index] = record = self._record(records[index].part, now[index])
            leads += record.young
        return tuple(fresh)

    def _record(self, part: Part, mark: object) -> Record:
        key = id(part.owner), mark
        if record := self._shared.get(key):
            return record
        copy = (mark,) if part.kind is kinds.BUFFER else part.kind.copy(part.target)
        record = Record(part, mark, copy, tuple(self._walker.parts(copy, self._old)))
        if not record.young and id(part.owner) in self._old:
            if len(self._shared) >= SHARED_RECORDS:
                self._shared.clear()
            self._shared[key] = record
        return record

    def _discover(self, leads: Iterable[Part], known: dict[int, Part]) -> list[Record]:
        """Record every part behind `leads` that is not in `known`, and add it there."""
        found: list[Record] = []
        while layer := {id(p.owner): p for p in leads if id(p.owner) not in known}:
            known.update(layer)
            parts = list(layer.values())
            records = list(map(self._record, parts, Scanner(parts).read()))
            found += records
            leads = [part for record in records for part in record.young]
        return found


def _restore(records: tuple[Record, ...], scanner: Scanner) -> None:
    for part, _, copy, _ in compress(records, map(ne, scanner.read(), map(_MARK, records))):
        part.kind.write(part.target, copy)


def _reachable(hot: tuple[Record, ...], young: tuple[Record, ...]) -> tuple[Record, ...]:
    unseen = {id(record.part.owner): record for record in young}
    reached = list(hot)
    for record in reached:
        for part in record.young:
            if found := unseen.pop(id(part.owner), None):
                reached.append(found)
    return tuple(reached[len(hot) :])
