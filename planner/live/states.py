"""The states of one level, each stored once under its look and its memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from planner.actions import Action, Grid, Route
from planner.explore.looks import look_of, memory_after
from planner.explore.states import Lens
from planner.vision.facts import frame_facts
from planner.vision.tiles import Tiles, TileStore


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
        self._start_look = look_of(start, lens.mask)

    def identity(self, source: V | None, action: Action, frame: Grid) -> tuple[int, int]:
        """The key and the memory of the state that `action` has led to."""
        look, memory = look_of(frame, self.lens.mask), source.memory if source else 0
        if source and action.id in self.lens.remembered:
            memory = memory_after(memory, source.key ^ memory, look, self._start_look)
        return look ^ memory, memory

    def masked(self, frame: Grid) -> Grid:
        return self.store.join(self.store.split(frame))

    def find(self, grid: Grid, memory: int = 0) -> V | None:
        return self.nodes.get(look_of(grid, self.lens.mask) ^ memory)

    def grid(self, node: V) -> Grid:
        return self.store.join(node.tiles)

    def facts(self, node: V) -> Sequence[int]:
        """What differs from the start."""
        found: list[int] = frame_facts(self.grid(node), node.tiles, *self._start).tolist()
        return found
