"""Shares the work between strategies, by their promise and by what they have lately yielded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from planner.search.explorer import Explorer
from planner.search.task import Measure, Strategy

SLICE = 150
"""The work that a strategy does before one is chosen again."""
FORGIVEN = 0.5
"""The share of its work that is no longer held against a strategy when it sets a record."""
WEARINESS = 8
"""After so many records one counts half: some measures can be improved without end."""


@dataclass(eq=False)
class Entry:
    method: str
    """Its `--without` name."""
    signal: str
    strategy: Strategy
    weight: float = 1.0
    charged: float = 0.0
    records: int = 0

    @property
    def kind(self) -> tuple[str, bool]:
        """What it has in common with entries on other levels."""
        return self.method, bool(self.signal)

    def __str__(self) -> str:
        return f"{self.method} {self.signal}".strip()


class Portfolio:
    def __init__(self, explorer: Explorer, complete: Entry) -> None:
        """The end of the `complete` strategy means that the graph has been exhausted."""
        self._explorer, self._complete = explorer, complete
        self.entries = [complete]
        self.current = complete
        self.watched: Sequence[Measure] = ()
        """A state that one strategy passed by may be a record by one of these."""
        self._best: dict[Measure, float] = {}

    def run_slice(self) -> bool:
        """Run the strategy that is furthest behind its share. False once the graph is exhausted."""
        entry = self.current = min(self.entries, key=lambda e: (e.charged + SLICE) / e.weight)
        meter, record = self._explorer.meter, None
        began = meter.work
        self._share_finds()
        for found in entry.strategy:
            record = found or record
            if meter.work - began >= SLICE:
                break
        else:
            self.entries.remove(entry)
            return entry is not self._complete
        entry.charged += meter.work - began
        if record:
            entry.charged *= 1 - FORGIVEN / (1 + entry.records / WEARINESS)
            entry.records += 1
            self._explorer.records.append(record)
        return True

    def _share_finds(self) -> None:
        explorer = self._explorer
        finds, explorer.states.finds = explorer.states.finds, []
        for measure in self.watched if finds else ():
            best = min(finds, key=measure)
            if (value := measure(best)) < self._best.get(measure, math.inf):
                self._best[measure] = value
                explorer.records.append(best)
