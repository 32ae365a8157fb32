"""Snapshots that are written back into the very objects they were taken from.

Identities survive, so closures, `id()` keys and aliases stay right, where `deepcopy` breaks them.

The parts that one save meets for the first time form a *generation*, which keeps their contents at
birth. A snapshot is a list of generations, and a *record* for each part that has changed since.
One compiled scan finds what was written, and only that is copied or written back.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, compress
from operator import is_not

from planner.worlds.simulator import marks
from planner.worlds.simulator.kinds import BUFFER, ContainerKind, Copy
from planner.worlds.simulator.walk import Part, Walker

SWEEP_SLACK = 256
"""Parts that nothing reaches any more cost a few nanoseconds a scan, and far more to find."""
SHARED_RECORDS = 20_000
"""How many recent records are kept, to be used again when a part returns to the same contents."""
OVERHEAD = 200
"""Roughly, the bytes that it takes to keep one part or record, without its contents."""


class Generation:
    __slots__ = ("copies", "marks", "parts", "table")

    def __init__(self, parts: list[Part], copies: list[Copy]) -> None:
        self.parts, self.copies = parts, copies
        rows: list[int] = []
        for kind, _, probe, _ in parts:
            rows += kind.layout, id(probe), kind.size(probe) if kind.size else 0, 0, 0
        self.table = marks.new_table(rows)
        self.marks = self.table[:, marks.EXPECTED].copy()

    def owners(self) -> list[int]:
        return [id(owner) for _, _, _, owner in self.parts]

    def size(self) -> int:
        """The objects themselves are kept alive, as well as their copies."""
        sizes = [_size(part[0], copy) for part, copy in zip(self.parts, self.copies, strict=True)]
        return 2 * (OVERHEAD + sum(sizes))


type Place = tuple[Generation, int]
"""Names a part by its row."""


@dataclass(slots=True, eq=False)
class Contents:
    """The contents of one part at one time."""

    place: Place
    mark: int
    copy: Copy


@dataclass(slots=True, eq=False)
class Snapshot:
    generations: tuple[Generation, ...]
    records: tuple[Contents, ...]
    room: int
    """How many more parts may be born before those that nothing reaches are dropped."""
    size: int = 0
    """Roughly, the bytes that it does not share with the snapshot before it."""
    passing: bool = False
    """Taken in the middle of a step. The next snapshot answers for its size."""

    def __sizeof__(self) -> int:
        return self.size


class Heap:
    """Everything mutable that `roots` reach. `start` is the snapshot of how it stands now."""

    def __init__(self, roots: Iterable[object], module: str, skipped: Collection[object]) -> None:
        self._walker = Walker(module)
        self._skipped = list(skipped)  # Held, so that their addresses stay theirs.
        first = Generation(*self._walker.walk(roots, set(map(id, skipped))))
        self._old = {*map(id, skipped), *first.owners()}
        self._known, self._known_in = set(self._old), {first}
        """The owners of the parts in some generations."""
        self._shared: dict[tuple[Place, int], Contents] = {}
        self.start = self._last = Snapshot((first,), (), _room(first, 0))
        # The tables expect the last snapshot that was saved or loaded.
        self._tables = [first.table]
        self._records: dict[Place, Contents] = {}

    def save(self, passing: bool = False) -> Snapshot:
        """`passing` says that game code is running, and may hold objects that no root reaches."""
        last = self._last
        size = last.size if last.passing else 0
        values: list[object] = []
        written = list(marks.unexpected(self._tables))
        if not written and not last.passing:
            return last
        for number, row, mark in written:
            size += self._note((last.generations[number], row), mark, values)
        generations, room = last.generations, last.room
        parts, copies = self._walker.walk(values, self._owners(generations))
        if parts:
            generations += (Generation(parts, copies),)
            self._tables.append(generations[-1].table)
            size += generations[-1].size() + 8 * len(generations)
            room -= len(parts)
        if room < 0 and not passing:
            generations, room = self._sweep(generations)
        records = tuple(self._records.values())
        size += 0 if passing else OVERHEAD + 8 * len(records)
        self._last = Snapshot(generations, records, room, size, passing)
        return self._last

    def load(self, snapshot: Snapshot) -> None:
        if snapshot is not self._last:
            self._expect(snapshot)
        generations, records = snapshot.generations, self._records
        for number, row, _ in marks.unexpected(self._tables):
            generation = generations[number]
            kind, target, _, _ = generation.parts[row]
            record = records.get((generation, row))
            kind.write(target, record.copy if record else generation.copies[row])

    def watches(self, item: object) -> bool:
        """Whether the last snapshot covers an object."""
        return id(item) in self._owners(self._last.generations)

    def _expect(self, snapshot: Snapshot) -> None:
        last, self._last = self._last, snapshot
        if snapshot.generations is not last.generations:
            self._tables = [generation.table for generation in snapshot.generations]
        before, after = set(last.records), set(snapshot.records)
        for record in before - after:
            self._forget(record.place)
        for record in after - before:
            generation, row = record.place
            self._records[record.place] = record
            marks.expect(generation.table, row, record.mark)

    def _forget(self, place: Place) -> None:
        """Expect a part to be as it was at birth."""
        generation, row = place
        del self._records[place]
        marks.expect(generation.table, row, generation.marks[row])

    def _note(self, place: Place, mark: int, values: list[object]) -> int:
        """Record a part, and add what is new in it to `values`. Gives the bytes that this took."""
        generation, row = place
        kind, target, _, _ = generation.parts[row]
        earlier, size = self._records.get(place), 0
        before = earlier.copy if earlier else generation.copies[row]
        if (record := self._shared.get((place, mark))) is None:
            if len(self._shared) > SHARED_RECORDS:
                self._shared.clear()
            record = self._shared[place, mark] = Contents(place, mark, kind.copy(target))
            size = _size(kind, record.copy)
        self._records[place] = record
        marks.expect(generation.table, row, mark)
        values += compress(record.copy, map(is_not, record.copy, before))
        values += record.copy[len(before) :]
        return size

    def _owners(self, generations: tuple[Generation, ...]) -> set[int]:
        wanted = set(generations)
        for generation in self._known_in - wanted:
            self._known.difference_update(generation.owners())
        for generation in wanted - self._known_in:
            self._known.update(generation.owners())
        self._known_in = wanted
        return self._known

    def _sweep(self, generations: tuple[Generation, ...]) -> tuple[tuple[Generation, ...], int]:
        """The generations that are still reached, and the room until the next sweep."""
        first = generations[0]
        held = [record.copy for place, record in self._records.items() if place[0] is first]
        parts, _ = self._walker.walk(chain(*held), self._old)
        reached = {id(owner) for _, _, _, owner in parts}
        kept = (first, *[g for g in generations[1:] if not reached.isdisjoint(g.owners())])
        for place in [place for place in self._records if place[0] not in kept]:
            self._forget(place)
        self._tables = [generation.table for generation in kept]
        return kept, _room(first, len(parts))


def _room(first: Generation, reached: int) -> int:
    """In proportion to the heap, since every successor of a state that has none left sweeps."""
    return SWEEP_SLACK + len(first.parts) + 2 * reached


def _size(kind: ContainerKind, copy: Copy) -> int:
    return OVERHEAD + (len(copy[0]) if kind is BUFFER else 8 * len(copy))
