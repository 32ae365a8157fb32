"""One loop over all searches of a graph. Each gets its turn, and progress earns more turns."""

import bisect
import math
from collections import Counter, deque
from dataclasses import dataclass

from planner.explore.searches.queues import Search
from planner.explore.states import Graph
from planner.explore.structures import NodeId

TURN = 500
"""The work that a search does before one is chosen again."""
BOOST = 3 * TURN
"""The work that a search gets for free when it comes nearer to a goal than any has before."""
FIRST_BOOSTS, BOOSTED_SHARE = 20, 0.4
"""After so many, boosts come to at most this share of the work, so that none starves the rest."""
LEAST_SHARE = 0.01
RECENT_RECORDS, RECORD_WEIGHT = 6, 2.0
"""Each of the last records adds this many times its weight to the search that set it."""
RECORD_LIFE = 8000
"""The work without a record after which the oldest is forgotten."""
RECENT_SIGHTINGS, SIGHTING_WEIGHT, SIGHTING_LIFE = 16, 0.6, 3
"""Likewise each of the last new poses, until the graph has had so many times the work as then."""
STALL, STALLED_WEIGHT = 40_000, 3.0
"""After so much work without a record, the signals may mislead, so the unguided searches gain."""
LONG_STALL, LONG_STALLED_WEIGHT = 400_000, 16.0
"""They gain more after so much, where the win check is known to say little."""
OTHERS_SHARE = 0.1
"""What is left of the weight of a search that another core takes care of."""


@dataclass(eq=False)
class Entry:
    method: str
    """Its `--without` name."""
    search: Search
    weight: float = 1.0
    signal: str = ""
    style: str = ""
    """What sets it apart from others of its method. Its favour goes by both."""
    is_unguided: bool = False
    """Whether it goes by novelty alone, beside a win check."""
    is_awaited: bool = False
    """Whether it goes to its end though the graph is exhausted, since it trusts no edge."""
    lead: float = 0.0
    """The work that it gets before the others."""
    work: float = 0.0
    clock: float = 0.0
    """Its work over its weight, on a scale that all entries share. The earliest goes next."""

    def __str__(self) -> str:
        return f"{self.method} by {self.signal}" if self.signal else self.method


class Alternation:
    """The end of the `complete` search means that the graph has been exhausted."""

    def __init__(
        self, graph: Graph, complete: Entry, spent: Counter[str], turn: float = TURN
    ) -> None:
        self._turn = turn
        self._graph, self._complete, self._spent = graph, complete, spent
        self.entries = [complete]
        self.current = complete
        self._finders: list[tuple[int, Entry]] = []
        """For each turn, where the states that it found end."""
        self._boosts = float(FIRST_BOOSTS)
        self.emphasis: dict[str, float] = {}
        """By method, what its weights are multiplied by just now."""
        self._record_setters = deque[Entry](maxlen=RECENT_RECORDS)
        self._since_record, self._record_at = 0.0, math.inf
        self._scouts = deque[tuple[Entry, float]](maxlen=RECENT_SIGHTINGS)
        """Who found each of the last new poses, and the work at which that is forgotten."""
        self._began = graph.meter.work
        self.doubts_check = False
        self.core = 0, 1
        """Which of how many processes this is. Each prefers other entries."""

    @property
    def is_exhausted(self) -> bool:
        return self._complete not in self.entries

    def add(self, entries: list[Entry]) -> None:
        """They begin level with the others, so that none waits for them longer than their lead."""
        now = min(entry.clock for entry in self.entries if entry.work >= entry.lead)
        for entry in entries:
            entry.clock = now - entry.lead / max(entry.weight, LEAST_SHARE)
        self.entries += entries

    def take_turn(self) -> bool:
        """False once the graph is exhausted."""
        if not self.entries:
            return False
        entry = self.current = min(self.entries, key=lambda each: each.clock)
        meter, head = self._graph.meter, self._graph.head
        work, steps, records = meter.work, meter.budget.steps, head.records
        sightings = head.sightings
        turn = self._turn * min(1.0, max(entry.weight, 0.1))
        try:
            goes_on = entry.search.run(turn)
        finally:
            self._spent[entry.method] += meter.budget.steps - steps
            entry.work += meter.work - work
            self._finders.append((head.nodes.count, entry))
        if not goes_on:
            self.entries.remove(entry)
            if entry is self._complete:
                self.entries = [each for each in self.entries if each.is_awaited]
            return bool(self.entries)
        self._boosts += (meter.work - work) * BOOSTED_SHARE / BOOST
        is_boosted = head.records > records and self._boosts >= 1
        self._boosts -= is_boosted
        self._note_record(entry, meter.work - work, head.records > records)
        self._note_sighting(entry, head.sightings > sightings)
        spent = max(meter.work - work, turn / 2)  # One that has nothing to do gives way.
        entry.clock += (spent - BOOST * is_boosted) / self._weight(entry)
        return True

    def finder_of(self, node: NodeId) -> Entry:
        index = bisect.bisect_right(self._finders, node, key=lambda turn: turn[0])
        return self._finders[index][1] if index < len(self._finders) else self.current

    def _note_record(self, entry: Entry, work: float, is_record: bool) -> None:
        """Credit runs out, so that a search which has led into a trap does not keep the work."""
        self._since_record = 0 if is_record else self._since_record + work
        if is_record:
            self._record_setters.append(entry)
            self._record_at = self._graph.meter.work
        elif self._record_setters and self._since_record > RECORD_LIFE:
            self._record_setters.popleft()
            self._since_record = 0

    def _note_sighting(self, entry: Entry, is_sighting: bool) -> None:
        """Where few places can be reached, a new one is progress that no signal may show."""
        work = self._graph.meter.work - self._began
        if is_sighting:
            self._scouts.append((entry, SIGHTING_LIFE * work))
        elif self._scouts and self._scouts[0][1] < work:
            self._scouts.popleft()

    def _weight(self, entry: Entry) -> float:
        index, count = self.core
        weight = max(entry.weight, LEAST_SHARE) * self.emphasis.get(entry.method, 1)
        weight *= 1 + RECORD_WEIGHT * self._record_setters.count(entry)
        weight *= 1 + SIGHTING_WEIGHT * sum(scout is entry for scout, _ in self._scouts)
        if entry.is_unguided and (stall := self._graph.meter.work - self._record_at) > STALL:
            is_long = self.doubts_check and stall > LONG_STALL
            weight *= LONG_STALLED_WEIGHT if is_long else STALLED_WEIGHT
        return weight * (1 if self.entries.index(entry) % count == index else OTHERS_SHARE)
