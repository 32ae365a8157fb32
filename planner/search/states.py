"""Decides which state a frame shows, and keeps the graph's edges up to date."""

from typing import NamedTuple

import numpy as np
import xxhash

from planner.actions import Action, Grid, Observation, Status
from planner.search.crew import Claims
from planner.search.graph import CLEARED, DEAD, RAISED, Node, Visit
from planner.search.meter import Meter
from planner.vision.counters import Mask
from planner.vision.tiles import Tiles, TileStore
from planner.worlds.protocol import Hint, Stage

IDLING = 0
"""Stands among action ids for any action that changes nothing in the frame."""
MOST_IDLING = 8
LOW_GAUGE = 0.12
"""With so little of the step bar left, what an action does may be the bar's doing."""


class Cleared(Exception):
    """Ends whatever search is running: this visit clears the level."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit


class Lens(NamedTuple):
    """What is taken out of a frame, and added to it, to make a state."""

    mask: Mask
    remembered: frozenset[int] = frozenset()
    """Action ids whose effect on hidden state depends on where they were taken."""


class States:
    """Steps the stage, and knows where it stands: at the state `at`, by the way of `visit`."""

    def __init__(self, stage: Stage, lens: Lens, meter: Meter) -> None:
        self.stage, self.lens, self.meter = stage, lens, meter
        self.store = TileStore(stage.start.grid, lens.mask)
        self._bar = np.flatnonzero(lens.mask)
        self._full = stage.start.grid.take(self._bar)
        self.refills = False
        self.claims: Claims | None = None
        self.frames = 0
        """The length of the last step's animation."""
        self.ending: Observation | None = None
        """What the last clear showed."""
        meter.restart(stage)
        tiles = self.store.split(stage.start.grid)
        key = self._key(stage.start, tiles, 0)
        self.root = Node(key, tiles, Visit(snapshot=stage.save()), hint=stage.hint())
        self.root.available = stage.start.available
        self.nodes = {key: self.root}
        self.finds: list[Node] = []
        """New states, until someone takes them."""
        self.at, self.visit = self.root, self.root.visit

    def grid(self, node: Node) -> Grid:
        return self.store.join(node.tiles)

    def claim(self, key: int) -> bool:
        """Whether no other process that works on this level has claimed `key`."""
        return self.claims is None or self.claims.take(key)

    def restart(self) -> None:
        self.meter.restart(self.stage)
        self.at, self.visit = self.root, self.root.visit

    def step(self, action: Action) -> Node:
        """Take one action from where the stage stands. The caller decides whether it is an edge."""
        self.meter.step()
        seen = self.stage.step(action)
        before, self.frames = self.visit, seen.frames
        self.visit = Visit(before, action, before.length + 1)
        if seen.status is Status.DEAD:
            self.meter.cost.deaths += 1
            self.at = DEAD
        elif seen.status is Status.RAISED:
            self.at = RAISED
        elif seen.levels > self.stage.start.levels or seen.status is Status.WON:
            self.at, self.ending = CLEARED, seen
        elif seen.levels < self.stage.start.levels:
            self.at = DEAD
        else:
            gauge = self.visit.gauge = self._gauge(seen.grid)
            self.refills |= gauge > before.gauge > LOW_GAUGE
            lost_life = self.refills and before.gauge == 0 and gauge > 0
            self.at = DEAD if lost_life else self._recognise(seen, action)
        return self.at

    def _gauge(self, grid: Grid) -> float:
        if not len(self._bar):
            return 1.0
        return int(np.count_nonzero(grid.take(self._bar) == self._full)) / len(self._bar)

    def _recognise(self, seen: Observation, action: Action) -> Node:
        parent, visit = self.at, self.visit
        tiles = self.store.split(seen.grid)
        key, memory, idled = self._identity(seen, tiles, action)
        known = self.nodes.get(key)
        # Where the bar can be refilled, the same picture with more of it left is a better state.
        if known is not None and not (self.refills and visit.gauge > known.visit.gauge):
            return known
        self.meter.cost.states += known is None and self.claim(key)
        depth = parent.depth + 1
        node = Node(key, tiles, visit, parent, action, depth, memory, idled, seen.available)
        node.hint = self._hint()
        self.nodes[key] = node
        self.finds.append(node)
        return node

    def _identity(self, seen: Observation, tiles: Tiles, action: Action) -> tuple[int, int, int]:
        """The key of the state after `action`, and the `memory` and `idled` that went into it."""
        parent, remembered = self.at, self.lens.remembered
        key = self._key(seen, tiles, parent.memory)
        if IDLING in remembered and np.array_equal(tiles, parent.tiles):
            idled = min(parent.idled + 1, MOST_IDLING)
            return key + idled * 8 + action.id, parent.memory, idled
        if action.id in remembered and key != parent.key:
            return self._key(seen, tiles, parent.key), parent.key, 0
        return key, parent.memory, 0

    def _hint(self) -> Hint | None:
        steps = self.stage.steps
        hint = self.stage.hint()
        self.meter.spend(self.stage.steps - steps)  # It may have tried an action.
        return hint

    def _key(self, seen: Observation, tiles: Tiles, memory: int) -> int:
        """Of the masked frame rather than its tiles, whose numbers differ between processes."""
        content = self.store.join(tiles).data if seen.key is None else seen.key.to_bytes(8)
        return xxhash.xxh3_64_intdigest(content, memory)
