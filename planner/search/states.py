"""Decides which state a frame shows, and keeps the graph's edges up to date."""

import numpy as np
import xxhash

from planner.actions import Action, Grid, Observation, Status
from planner.search.graph import CLEARED, DEAD, RAISED, Node, Visit
from planner.search.meter import Meter
from planner.vision.counters import Mask
from planner.vision.tiles import TileStore
from planner.worlds.protocol import Hint, Stage

LOW_GAUGE = 0.12
"""With so little of the step bar left, what an action does may be the bar's doing."""


class Cleared(Exception):
    """Ends whatever search is running: this visit clears the level."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit


class States:
    """Steps the stage, and knows where it stands: at the state `at`, by the way of `visit`."""

    def __init__(
        self, stage: Stage, mask: Mask, meter: Meter, remembered: frozenset[int] = frozenset()
    ) -> None:
        self.stage, self.mask, self.meter = stage, mask, meter
        self.remembered = remembered
        """Action ids whose effect on hidden state depends on where they were taken."""
        self.store = TileStore(stage.start.grid, mask)
        self._bar = np.flatnonzero(mask)
        self._full = stage.start.grid.take(self._bar)
        self.refills = False
        self.winning_frame: Grid | None = None
        stage.restart()
        tiles = self.store.split(stage.start.grid)
        key = stage.start.key or xxhash.xxh3_64_intdigest(tiles.data)
        self.root = Node(key, tiles, Visit(snapshot=stage.save()), hint=stage.hint())
        self.root.available = stage.start.available
        self.nodes = {key: self.root}
        self.at, self.visit = self.root, self.root.visit

    def grid(self, node: Node) -> Grid:
        return self.store.join(node.tiles)

    def restart(self) -> None:
        self.stage.restart()
        self.at, self.visit = self.root, self.root.visit

    def step(self, action: Action) -> Node:
        """Take one action from where the stage stands. The caller decides whether it is an edge."""
        self.meter.step()
        seen = self.stage.step(action)
        before = self.visit
        self.visit = Visit(before, action, before.length + 1)
        if seen.status is Status.DEAD:
            self.meter.cost.deaths += 1
            self.at = DEAD
        elif seen.status is Status.RAISED:
            self.at = RAISED
        elif seen.levels > self.stage.start.levels or seen.status is Status.WON:
            self.at, self.winning_frame = CLEARED, seen.grid
        elif seen.levels < self.stage.start.levels:
            self.at = DEAD
        else:
            if len(self._bar):
                left = np.count_nonzero(seen.grid.take(self._bar) == self._full)
                self.visit.gauge = left / len(self._bar)
                self.refills |= self.visit.gauge > before.gauge > LOW_GAUGE
            self.at = self._recognise(seen, action)
        return self.at

    def _recognise(self, seen: Observation, action: Action) -> Node:
        parent, visit = self.at, self.visit
        tiles = self.store.split(seen.grid)
        memory = parent.memory
        key = seen.key or xxhash.xxh3_64_intdigest(tiles.data, memory)
        if action.id in self.remembered and key != parent.key and seen.key is None:
            memory = parent.key
            key = xxhash.xxh3_64_intdigest(tiles.data, memory)
        known = self.nodes.get(key)
        # Where the bar can be refilled, the same picture with more of it left is a better state.
        if known is not None and not (self.refills and visit.gauge > known.visit.gauge):
            return known
        self.meter.cost.states += known is None
        depth = parent.depth + 1
        node = Node(key, tiles, visit, parent, action, depth, memory, seen.available)
        self.nodes[key] = node
        node.hint = self._hint()
        return node

    def _hint(self) -> Hint | None:
        steps = self.stage.steps
        hint = self.stage.hint()
        for _ in range(self.stage.steps - steps):  # It may have tried an action.
            self.meter.step()
        return hint
