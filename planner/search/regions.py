"""Macro-actions for games of selecting, turning and walking.

A region is the states that the arrows join. Its entries are what another action leads to, if it is
repeated: that may select a piece or turn it.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from planner.actions import ARROWS, Action, Route
from planner.planning.breadth_first import reachable
from planner.planning.task import Path, Progress
from planner.search.graph import ENDS, Node
from planner.search.task import GameTask

LARGEST_REGION = 700
LONGEST_RUN = 24


class Regions:
    """A `Sweep` whose parts are the regions next to the base's."""

    def __init__(self, task: GameTask) -> None:
        self._task, self._explorer = task, task.explorer
        self._walked: set[Node] = set()

    def __call__(self, base: Path[Node]) -> Iterator[Progress[Node]]:
        return (self._paths(base, part) for part in self._parts(base.state))

    def _paths(self, base: Path[Node], part: Iterable[Node]) -> Progress[Node]:
        """The graph knows the ways, so the moves are left empty."""
        for node in part:
            yield base.then((), node, self._task.distance(node))
        for _, node in self._task.news():
            yield base.then((), node, self._task.distance(node))

    def _parts(self, base: Node) -> Iterator[Iterable[Node]]:
        if base not in self._walked:
            yield self._region(base)
        yield self._explorer.children(base)
        for action in [action for action in base.edges if action not in ARROWS]:
            entries = self._run(base, action)
            if any(arrow.id in base.available for arrow in ARROWS):
                yield from (self._region(entry) for entry in entries if entry not in self._walked)
            else:
                yield entries

    def _run(self, node: Node, action: Action) -> Iterator[Node]:
        passed = {node}
        while len(passed) <= LONGEST_RUN:
            node = self._explorer.try_out(node, action)
            if node in passed or node in ENDS:
                return
            passed.add(node)
            yield node

    def _region(self, entry: Node) -> Iterator[Node]:
        arrows = [arrow for arrow in ARROWS if arrow.id in entry.available]

        def walks(node: Node) -> list[tuple[Route, Node]]:
            if node in self._walked:
                return []
            self._walked.add(node)
            return [((arrow,), child) for arrow, child in self._explorer.moves(node, arrows)]

        return (path.state for path in islice(reachable(entry, walks), LARGEST_REGION))
