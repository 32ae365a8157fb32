"""Decides which state a frame shows, and keeps the graph's edges up to date."""

from collections.abc import Sequence

import numpy as np

from planner.actions import RESET, Action, Grid, Observation, Status
from planner.graph.states import Lens, StateGraph
from planner.search.graph import CLEARED, DEAD, ENDS, RAISED, Node, Visit
from planner.search.meter import Meter
from planner.search.parallel import Claims
from planner.variables import variable_of
from planner.vision.tiles import Tiles
from planner.worlds.protocol import Stage

IDLING = 0
"""Stands among action ids for any action that changes nothing in the frame."""
MOST_IDLING = 8
LOW_GAUGE = 0.12
"""With so little of the step bar left, what an action does may be the bar's doing."""


class Cleared(Exception):
    """Ends whatever search is running: this visit clears the level."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit


class States(StateGraph[Node]):
    """Steps the stage, and knows where it stands: at the state `at`, by the way of `visit`."""

    def __init__(self, stage: Stage, lens: Lens, meter: Meter) -> None:
        super().__init__(stage.start.grid, lens)
        self.stage, self.meter = stage, meter
        self._bar = np.flatnonzero(lens.mask)
        self._full = stage.start.grid.take(self._bar)
        self.refills = False
        self.claims: Claims | None = None
        self.frames = 0
        """The length of the last step's animation."""
        self.finished: Grid | None = None
        """The board as the last clear left it, if that was shown."""
        self.won = False
        meter.restart(stage)
        tiles = self.store.split(stage.start.grid)
        key = self.key(tiles)
        self.root = Node(key, tiles, Visit(snapshot=stage.save()), hint=stage.hint())
        places = self.root.hint.places if self.root.hint else {}
        self._counters = {each for each, cells in places.items() if lens.mask.take(cells).all()}
        """The game's own variables that the mask covers."""
        self.root.available = stage.start.available
        self.nodes[key] = self.root
        self.finds: list[Node] = []
        """New states, until someone takes them."""
        self.clearing_trials: dict[Node, Action] = {}
        """Where engine access has tried an action and seen it clear, until someone takes it."""
        self.at, self.visit = self.root, self.root.visit

    def facts(self, node: Node) -> Sequence[int]:
        """What differs from the start: in the game's sprites if they tell, or else in the frame."""
        return node.hint.facts if node.hint and node.hint.facts else super().facts(node)

    def claim(self, key: int) -> bool:
        """Whether no other process that works on this level has claimed `key`."""
        return self.claims is None or self.claims.take(key)

    def restart(self) -> None:
        self.meter.restart(self.stage)
        self.at, self.visit = self.root, self.root.visit

    def step(self, action: Action) -> Node:
        """Take one action from where the stage stands. The caller decides whether it is an edge."""
        self.meter.step()
        if action.id not in self.at.available and action != RESET and self.at not in ENDS:
            return self.at  # A plan may hold any action, but a replay refuses one not on offer.
        steps = self.stage.steps + 1
        seen = self.stage.step(action)
        self.meter.spend(self.stage.steps - steps)  # The stage may have had to come back first.
        before, self.frames = self.visit, seen.frames
        self.visit = Visit(before, action, before.length + 1)
        if seen.status is Status.DEAD:
            self.meter.cost.deaths += 1
            self.at = DEAD
        elif seen.status is Status.RAISED:
            self.at = RAISED
        elif seen.levels > self.stage.start.levels or seen.status is Status.WON:
            self.at, self.won = CLEARED, seen.status is Status.WON
            self.finished = seen.grid if self.won or seen.previous is None else seen.previous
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
        key, memory, idled = self._identity(tiles, action)
        known = self.nodes.get(key)
        # Where the bar can be refilled, the same picture with more of it left is a better state.
        if known is not None and not (self.refills and visit.gauge > known.visit.gauge):
            return known
        self.meter.cost.states += known is None and self.claim(key)
        depth = parent.depth + 1
        node = Node(key, tiles, visit, parent, action, depth, idled, seen.available, memory=memory)
        self.nodes[key] = node
        self._read_hint(node)
        self.finds.append(node)
        return node

    def _identity(self, tiles: Tiles, action: Action) -> tuple[int, int, int]:
        """The key of the state after `action`, and the `memory` and `idled` that went into it."""
        parent = self.at
        if IDLING in self.lens.remembered and np.array_equal(tiles, parent.tiles):
            idled = min(parent.idled + 1, MOST_IDLING)
            return self.key(tiles, parent.memory) + idled * 8 + action.id, parent.memory, idled
        return *self.identity(parent, action, tiles), 0

    def _read_hint(self, node: Node) -> None:
        hint = self.stage.hint()
        if hint and self._counters:
            facts = [fact for fact in hint.facts if variable_of(fact) not in self._counters]
            hint = hint._replace(facts=tuple(facts))
        node.hint = hint
        if hint and hint.trial:
            self.meter.step()
            node.hint, (action, seen) = hint._replace(trial=None), hint.trial
            goes_on = seen.status is Status.PLAYING and seen.levels == self.stage.start.levels
            if seen.levels > self.stage.start.levels:
                self.clearing_trials[node] = action
            plain = not (self.lens.remembered or self.lens.identify)
            if goes_on and plain and (known := self.find(seen.grid)):
                node.edges[action] = known  # It need not be tried a second time.
