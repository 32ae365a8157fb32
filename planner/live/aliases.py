"""Notices, in passing, a key after which two states look alike and yet play differently."""

from collections import Counter, defaultdict

from planner.actions import ARROW_IDS, CLICK, UNDO, Action
from planner.live.graph import PlayNode

PROOF = 3
"""The surprises that a key must have caused, beyond those for which no key can be blamed."""


class Aliases:
    def __init__(self) -> None:
        self._doors: defaultdict[tuple[Action, PlayNode], set[PlayNode]] = defaultdict(set)
        """The states from which a key has led to one state."""
        self._suspect: int | None = None
        """The last key of this attempt that led to a state by one of several doors."""
        self._surprises: Counter[int | None] = Counter()

    def restart(self) -> None:
        self._suspect = None

    def watch(self, source: PlayNode, action: Action, target: PlayNode) -> None:
        """Call it before the graph hears of the edge."""
        if source.has_tried(action) and source.edges.get(action, source) is not target:
            self._surprises[self._suspect] += 1
        if action.id not in (*ARROW_IDS, CLICK, UNDO.id) and target is not source:
            (doors := self._doors[action, target]).add(source)
            self._suspect = action.id if len(doors) > 1 else self._suspect

    def deceiving_keys(self) -> frozenset[int]:
        least = PROOF + self._surprises[None]
        return frozenset(key for key, count in self._surprises.items() if key and count >= least)
