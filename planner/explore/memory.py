"""Keeps a game's graphs under the memory cap, by their own count of bytes, so that runs repeat."""

from collections.abc import Sequence

import psutil

from planner.explore.states import Graph

MB = 2**20
PROGRAM_MB = 400
"""About what a worker takes before it searches."""
FULL = 0.8
SNAPSHOT_SHARE = 0.3
"""Snapshots may always take this share of the room. Replay makes dropped ones again."""
PROOF_SHARE = 0.25
"""They get this much beside the graphs, which is the margin that `FULL` leaves."""
ALARM, WORTH_FREEING = 0.85, 0.25
"""Where the process takes this share of the cap, graphs go even if they take only that of the room.

Their count leaves out the compiled games and what a study keeps, which can be large.
"""


class Memory:
    def __init__(self, cap_mb: int, cores: int = 1) -> None:
        self._alarm, share_mb = cap_mb * MB * ALARM, cap_mb // cores
        self._room = max(share_mb - PROGRAM_MB, share_mb / 10) * MB * FULL
        self.room_for_proofs = self._room * PROOF_SHARE

    def is_full(self, graphs: Sequence[Graph]) -> bool:
        """Drops snapshots if they do not fit. True if a graph has to go as well."""
        tables = sum(graph.size for graph in graphs)
        counted = tables + sum(graph.head.snapshot_bytes for graph in graphs)
        if counted > self._room or self._is_near_cap():
            for graph in graphs:
                graph.drop_snapshots()
        return tables > self._room * (WORTH_FREEING if self._is_near_cap() else 1 - SNAPSHOT_SHARE)

    def _is_near_cap(self) -> bool:
        return bool(psutil.Process().memory_info().rss > self._alarm)
