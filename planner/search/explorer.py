"""Grows the state graph on demand. Strategies ask for a state's children, and it finds them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from planner.actions import CLICK, SIZE, UNDO, Action, Route
from planner.search.backtracking import Backtracking
from planner.search.click_pruning import ClickPruning
from planner.search.graph import CLEARED, ENDS, Node
from planner.search.states import LOW_GAUGE, Cleared, States
from planner.vision.clicks import CLICKS, Spot

LOOKUP_WORK = 0.04
"""What it costs to follow a known edge, in steps."""
VERDICT_FRAMES = 6
"""A click that plays this long and changes nothing may win from another state."""
MOST_JUDGES = 10
"""If more actions than this do so, the game only rebukes stray clicks."""
LATTICES = (0, 0, 8, 4, 2, 1)
"""Per breadth, the spacing of the extra clicks that are tried whatever they did before."""
WIDEST = len(LATTICES) - 1


class Explorer:
    """Raises `Cleared` from any call that tries the action which clears the level."""

    def __init__(
        self,
        states: States,
        backtracking: Backtracking,
        clicks: ClickPruning,
        chance: random.Random,
    ) -> None:
        self.states, self.root, self.meter = states, states.root, states.meter
        self.backtracking, self._clicks, self.chance = backtracking, clicks, chance
        self.origin = self.root
        """Where strategies start: the root, or the end of the user's prefix."""
        self.closed: set[int] = set()
        """The keys of the states that an earlier search expanded."""
        self._ways_on: dict[Route, list[Action]] = {}
        self.breadth = 0
        self.stop_at_clear = True
        self.animations: dict[Action, set[int]] = defaultdict(set)
        """The lengths of the animations after which nothing had changed."""
        self.records: list[Node] = []
        """States that some strategy found better than any before, for the others to take up."""

    def widen(self) -> None:
        """Try more moves from now on, up to every move at `WIDEST`."""
        self.breadth = min(self.breadth + 1, WIDEST)

    def seed(self, seed: int) -> None:
        self.chance.seed(seed)
        self._clicks.seed(seed)

    def resume(self, closed: Iterable[int], frontier: Iterable[Route]) -> None:
        """From now on, closed states are left only by the ways to the frontier."""
        self.closed = set(closed)
        for route in frontier:
            for length, action in enumerate(route):
                self._ways_on.setdefault(route[:length], []).append(action)

    def children(self, node: Node, only: Sequence[Action] | None = None) -> list[Node]:
        return [child for _, child in self.moves(node, only)]

    def moves(self, node: Node, only: Sequence[Action] | None = None) -> list[tuple[Action, Node]]:
        """The other states that one action leads to: any candidate, or one of `only`."""
        if node.key in self.closed and self.stop_at_clear:
            only = list(dict.fromkeys(self._ways_on.get(node.visit.route(), ())))
        if self.states.refills and self.stop_at_clear and node.expanded < 0:
            node = self.states.nodes[node.key]  # It may since have been reached with more bar left.
        if only is None and node.expanded < self.breadth and self.states.claim(~node.key):
            self._expand(node)
        edges = node.edges if only is None else {move: self.try_out(node, move) for move in only}
        self.meter.think(LOOKUP_WORK * (1 + len(edges)))
        moves = []
        for action, child in edges.items():
            if child is not node and child not in ENDS:
                moves.append((action, child))
                if child.depth > node.depth + 1:
                    self._shortcut(node, action, child)
        return moves

    def unseen_children(
        self, node: Node, seen: set[Node], only: Sequence[Action] | None = None
    ) -> list[Node]:
        """The children that are not in `seen`, to which they are added."""
        fresh = [child for child in dict.fromkeys(self.children(node, only)) if child not in seen]
        seen.update(fresh)
        return fresh

    def follow(self, node: Node, action: Action) -> Node:
        """The state that one action leads to, tried now if it is not known."""
        if (known := node.edges.get(action)) is not None:
            return known
        states = self.states
        if not self.backtracking.reach(node):
            return node
        if states.visit.gauge <= LOW_GAUGE and states.visit.length > node.depth:
            self._save_budget(node)
            if states.at is not node:
                return node
        child = node.edges[action] = states.step(action)
        if child is CLEARED and self.stop_at_clear:
            raise Cleared(states.visit)
        if child is node and states.frames > 1:
            self.animations[action].add(states.frames)
        self.backtracking.arrived(node)
        if submit := states.clearing_trials.pop(child, None):
            self.follow(child, submit)
        return child

    def walk(self, node: Node, route: Route) -> list[Node]:
        """The states along `route`, until an action does nothing or ends the attempt."""
        way = [node]
        for action in route:
            if (node := self.follow(node, action)) in ENDS or node is way[-1]:
                break
            way.append(node)
        return way[1:]

    def animation(self, node: Node, action: Action) -> int:
        """How many frames an action plays for."""
        node.edges.pop(action, None)
        self.follow(node, action)
        return self.states.frames

    def candidates(self, node: Node) -> Iterator[Action | Spot]:
        for kind in node.available:
            if kind and kind != CLICK and (kind != UNDO.id or self.breadth):
                yield Action(kind)
        if CLICK in node.available:
            before = self.states.grid(node.parent or node)
            yield from self._clicks.spots(self.states.grid(node), before, self.breadth)
            if stride := LATTICES[self.breadth]:
                places = range(stride // 2, SIZE, stride)
                yield from (CLICKS[y * SIZE + x] for y in places for x in places)

    def try_out(self, node: Node, move: Action | Spot) -> Node:
        """Follow a candidate, and let the pruning know how a new click did."""
        if isinstance(move, Action):
            return self.follow(node, move)
        if move.action in node.edges:
            return node.edges[move.action]
        child = self.follow(node, move.action)
        distinct = child is not node and list(node.edges.values()).count(child) == 1
        judges = len(self.animations) <= MOST_JUDGES
        verdict = child is node and self.states.frames >= VERDICT_FRAMES and judges
        self._clicks.learn(move, verdict or (distinct and child is not node.parent))
        if not distinct:
            node.edges.pop(move.action, None)
        return child

    def _expand(self, node: Node) -> None:
        for move in self.candidates(node):
            if self.try_out(node, move) is node and isinstance(move, Action) and move.id == CLICK:
                node.edges.pop(move, None)  # Thousands of these would fill the memory.
        node.expanded = self.breadth

    def _shortcut(self, node: Node, action: Action, child: Node) -> None:
        if self.states.refills:
            return  # The shorter way may leave less of the bar.
        if node.descends_from(child):
            return  # A corrected depth can make a way back look short. Parents must not loop.
        child.parent, child.action, child.depth = node, action, node.depth + 1
        if child.visit.gauge <= LOW_GAUGE:
            child.edges, child.expanded = {}, -1

    def _save_budget(self, node: Node) -> None:
        """Come here again by the shortest known way, which leaves more of the step bar."""
        states = self.states
        states.restart()
        for action in node.path():
            source = states.at
            landed = states.step(action)
            if landed in ENDS:
                break
            if states.visit.length < landed.visit.length and not states.refills:
                landed.visit = states.visit
            self.backtracking.arrived(source)
        if states.at is not node:
            node.depth = node.visit.length
            self.backtracking.reach(node)
