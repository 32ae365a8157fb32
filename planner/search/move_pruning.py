"""Foresees that an action only leads to a known state by another way, which saves trying it.

Having come by one action, a second may commute with it, take it back, or override it. Each such
rule is learned per pair of actions and size of their effects, and is still spot-checked after.
"""

from collections.abc import Hashable, Iterator

from planner.actions import Action
from planner.search.graph import ENDS, Node
from planner.vision.tiles import TileStore

CONFIRMATIONS = 4
PENALTY = 25
"""The confirmations that one wrong forecast cancels."""


class MovePruning:
    def __init__(self, store: TileStore) -> None:
        self._store = store
        self._credit: dict[Hashable, int] = {}
        self._pending: list[tuple[Hashable, Node]] = []

    def foresee(self, node: Node, action: Action) -> Node | None:
        """Where the action is trusted to lead. After None, try it and call `check`."""
        self._pending.clear()
        if (parent := node.parent) is None:
            return None
        came = self._store.difference(parent.tiles, node.tiles)
        for rule, forecast in _forecasts(parent, node, action):
            size = self._store.difference(node.tiles, forecast.tiles)
            case = rule, node.action, action, came, size
            credit = self._credit.get(case, 0)
            if credit >= CONFIRMATIONS and credit & (credit - 1):  # Check at each power of two.
                self._credit[case] += 1
                return forecast
            self._pending.append((case, forecast))
        return None

    def check(self, child: Node) -> None:
        for case, forecast in self._pending:
            credit = self._credit.get(case, 0)
            self._credit[case] = credit + 1 if child is forecast else min(credit, 0) - PENALTY


def _forecasts(parent: Node, node: Node, action: Action) -> Iterator[tuple[str, Node]]:
    sibling = parent.edges.get(action)
    if sibling is not None and sibling not in ENDS:
        swapped = sibling.edges.get(node.action)
        if swapped is not None and swapped not in ENDS:
            yield "commutes", swapped
        yield "overrides", sibling
    yield "takes back", parent
