"""Gets the game back to a known state: by a snapshot where there are any, or else by actions."""

from collections import deque
from typing import Protocol

from planner.actions import UNDO, Action, Route
from planner.search.graph import ENDS, Node, Visit
from planner.search.memory import LANDMARK, Memory
from planner.search.states import LOW_GAUGE, States

WALK_HORIZON = 60
"""How many states are looked through for a walk."""
UNDO_TRIAL = 20


class Backtracking(Protocol):
    def reach(self, node: Node) -> bool:
        """Bring the game to `node`. False when the game did not do what it did before."""

    def arrived(self, source: Node) -> None:
        """Hear of a step from `source` to where the game now stands."""


class BySnapshot:
    """Rebuilds by replay the snapshots that `memory` has dropped."""

    def __init__(self, states: States, memory: Memory) -> None:
        self._states, self._memory = states, memory

    def reach(self, node: Node) -> bool:
        states, visit = self._states, node.visit
        if states.visit is not visit:
            states.meter.backtrack("snapshot")
            if visit.snapshot is None:
                self._rebuild(visit)
            else:
                states.stage.load(visit.snapshot)
            states.at, states.visit = node, visit
        return True

    def arrived(self, source: Node) -> None:
        visit = self._states.visit
        if self._states.at.visit is visit:
            self._keep(visit)

    def _rebuild(self, visit: Visit) -> None:
        lost = []
        while visit.snapshot is None and visit.before is not None:
            lost.append(visit)
            visit = visit.before
        self._states.stage.load(visit.snapshot)
        for visit in reversed(lost):
            self._states.meter.step()
            self._states.stage.step(visit.action)
            if visit in lost[:2] or not visit.length % LANDMARK:  # Its siblings may be next.
                self._keep(visit)

    def _keep(self, visit: Visit) -> None:
        self._memory.keep(visit, self._states.stage.save())


class ByActions:
    """Takes the cheapest of undo, a walk along known edges, and a reset with a replay."""

    def __init__(self, states: States, undo: bool) -> None:
        self._states = states
        self._undo = undo and UNDO.id in states.root.available
        self._behind: list[Node] = []
        """Where undo should lead, the next one last."""
        self._undone = self._misled = 0

    def reach(self, node: Node) -> bool:
        states = self._states
        if states.visit is states.root.visit:  # Any reset has cut off what undo could reach.
            self._behind.clear()
        if states.at is node:
            return True
        goes_on = states.at not in ENDS and states.visit.gauge > 2 * LOW_GAUGE
        if goes_on and self._go_by(self._nearby(node), node):
            return True
        states.meter.backtrack("reset")
        return any(self._replay(route, node) for route in (node.path(), node.visit.route()))

    def arrived(self, source: Node) -> None:
        if self._states.at is not source:
            self._behind.append(source)

    def _nearby(self, target: Node) -> Route:
        """The shortest way by undos and then known edges, if that beats a reset."""
        ways: dict[Node, Route] = {self._states.at: ()}
        queue = deque(ways)
        trusted = self._undo and self._misled * 3 <= self._undone + UNDO_TRIAL
        behind = self._behind[-target.depth - 1 :] if trusted else []
        undos: Route = ()
        while len(ways) < WALK_HORIZON and target not in ways and (queue or behind):
            if behind and (not queue or len(ways[queue[0]]) >= len(undos)):
                undos += (UNDO,)
                moves = [(undos, behind.pop())]
            else:
                node = queue.popleft()
                moves = [((*ways[node], action), child) for action, child in node.edges.items()]
            for way, child in moves:
                if child not in ways and len(way) <= target.depth:
                    ways[child] = way
                    queue.append(child)
        return ways.get(target, ())

    def _go_by(self, way: Route, target: Node) -> bool:
        if way:
            self._states.meter.backtrack("undo" if way[0] == UNDO else "walk")
        return all(map(self._take, way)) and self._states.at is target

    def _replay(self, route: Route, target: Node) -> bool:
        states = self._states
        states.restart()
        self._behind.clear()
        for action in route:
            self._take(action)
            if states.at in ENDS:
                return False
        return states.at.key == target.key

    def _take(self, action: Action) -> bool:
        """Whether the action landed where it should."""
        source = self._states.at
        landed = self._states.step(action)
        if action != UNDO:
            self.arrived(source)
            return landed is source.edges.get(action)
        self._undone += 1
        if self._behind and landed is self._behind.pop():
            return True
        self._misled += 1
        self._behind.clear()
        return False
