"""Keeps a game's graphs under the memory cap, by their own count of bytes, so that runs repeat."""

from collections.abc import Sequence

from planner.explore.states import Graph

MB = 2**20
PROGRAM_MB = 400
"""About what a worker takes before it searches."""
FULL = 0.8
SNAPSHOT_SHARE = 0.3
"""Snapshots may always take this share of the room. Replay makes dropped ones again."""
PROOF_SHARE = 0.25
"""They get this much beside the graphs, which is the margin that `FULL` leaves."""


class Memory:
    def __init__(self, cap_mb: int) -> None:
        self._room = max(cap_mb - PROGRAM_MB, cap_mb / 10) * MB * FULL
        self.room_for_proofs = self._room * PROOF_SHARE

    def is_full(self, graphs: Sequence[Graph]) -> bool:
        """Drops snapshots if they do not fit. True if a graph has to go as well."""
        tables = sum(graph.size for graph in graphs)
        if tables + sum(graph.head.snapshot_bytes for graph in graphs) > self._room:
            for graph in graphs:
                graph.drop_snapshots()
        return tables > self._room * (1 - SNAPSHOT_SHARE)
