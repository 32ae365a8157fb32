"""Snapshots that are written back into the very objects they were taken from.

Identities survive, so closures, `id()` keys and aliases stay right, where `deepcopy` breaks them.
A snapshot has a record for each mutable part, and shares those that did not change with the last.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from operator import is_
from typing import Any, NamedTuple

from planner.worlds.simulator.kinds import ContainerKind, Copy
from planner.worlds.simulator.walk import Walker

OVERHEAD = 200
"""Roughly, the bytes that it takes to keep one record, without its contents."""
SLACK = 64
"""Parts that nothing reaches any more are dropped when the parts have doubled, and this many."""


class Record(NamedTuple):
    kind: ContainerKind
    target: Any
    owner: int
    copy: Copy
    held: object
    """The owner, so that its address stays its own."""

    def holds(self, now: Copy) -> bool:
        if self.kind.is_raw:
            return now == self.copy
        return len(now) == len(self.copy) and all(map(is_, now, self.copy))


@dataclass(slots=True, eq=False)
class Snapshot:
    records: tuple[Record, ...]
    most_records: int
    size: int
    """Roughly, the bytes that it does not share with the snapshot before it."""

    def __sizeof__(self) -> int:
        return self.size


class Heap:
    """Everything mutable that `roots` reach. `start` is the snapshot of how it stands now."""

    def __init__(self, roots: Iterable[object], module: str, skipped: Collection[object]) -> None:
        self._walker, self._roots = Walker(module), list(roots)
        self._skipped = {id(item): item for item in skipped}
        self.start = self._last = self._walk_all()

    def save(self) -> Snapshot:
        last = self._last
        if len(last.records) > last.most_records:
            self._last = self._walk_all()
            return self._last
        records, new = list(last.records), []
        for index, record in enumerate(records):
            if not record.holds(now := record.kind.copy(record.target)):
                records[index] = record._replace(copy=now)
                new.append(records[index])
        if new:
            values = [value for record in new for value in record.copy]
            found = self._find(values, {*self._skipped, *(record.owner for record in records)})
            size = _size(new + found) + 8 * len(records)
            self._last = Snapshot((*records, *found), last.most_records, size)
        return self._last

    def load(self, snapshot: Snapshot) -> None:
        self._last = snapshot
        for record in snapshot.records:
            if not record.holds(record.kind.copy(record.target)):
                record.kind.write(record.target, record.copy)

    def _walk_all(self) -> Snapshot:
        records = self._find(self._roots, set(self._skipped))
        return Snapshot(tuple(records), 2 * len(records) + SLACK, _size(records))

    def _find(self, values: Iterable[object], known: set[int]) -> list[Record]:
        pairs = zip(*self._walker.walk(values, known), strict=True)
        return [
            Record(kind, target, id(owner), copy, owner) for (kind, target, owner), copy in pairs
        ]


def _size(records: list[Record]) -> int:
    return sum(OVERHEAD + (len(r.copy[0]) if r.kind.is_raw else 8 * len(r.copy)) for r in records)
