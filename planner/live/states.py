"""The states of one level, each stored once under the hash of its masked frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import xxhash

from planner.actions import ARROW_IDS, Action, Grid, Route
from planner.vision.counters import Mask
from planner.vision.facts import frame_facts
from planner.vision.tiles import Tiles, TileStore


class Lens(NamedTuple):
    """What is taken out of a frame, and added to it, to make a state."""

    mask: Mask
    remembered: frozenset[int] = frozenset()
    """Action ids whose effect on hidden state depends on where they were taken."""


@dataclass(slots=True, eq=False, repr=False)
class Vertex:
    """All the frames that look alike once counters are masked. Each driver adds its own notes."""

    key: int
    tiles: Tiles
    memory: int = field(default=0, kw_only=True)
    """A hash of past events that the frame does not show."""
    edges: dict[Action, Self] = field(default_factory=dict, kw_only=True)

    def successors(self) -> Iterator[tuple[Route, Self]]:
        return (((action,), child) for action, child in self.edges.items())


class StateGraph[V: Vertex]:
    """In every frame that it gives out, the masked cells look as they do in `start`."""

    def __init__(self, start: Grid, lens: Lens) -> None:
        self.lens, self.store = lens, TileStore(start, lens.mask)
        self.nodes: dict[int, V] = {}
        self._start = start, self.store.split(start)

    def key(self, tiles: Tiles, memory: int = 0) -> int:
        """Of the frame rather than its tiles, whose numbers differ between processes."""
        return xxhash.xxh3_64_intdigest(self.store.join(tiles).data, memory)

    def identity(self, source: V, action: Action, tiles: Tiles) -> tuple[int, int]:
        """The key and the memory of the state that `action` has led to."""
        key = self.key(tiles, source.memory)
        if action.id not in self.lens.remembered or key == source.key:
            return key, source.memory
        if action.id not in ARROW_IDS and np.array_equal(tiles, self._start[1]):
            return self.key(tiles), 0  # All is as at the start, so the past is gone.
        return self.key(tiles, source.key), source.key

    def masked(self, frame: Grid) -> Grid:
        return self.store.join(self.store.split(frame))

    def find(self, grid: Grid, memory: int = 0) -> V | None:
        return self.nodes.get(self.key(self.store.split(grid), memory))

    def grid(self, node: V) -> Grid:
        return self.store.join(node.tiles)

    def facts(self, node: V) -> Sequence[int]:
        """What differs from the start."""
        found: list[int] = frame_facts(self.grid(node), node.tiles, *self._start).tolist()
        return found
