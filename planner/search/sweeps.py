"""Settles a level one part at a time, so that independent parts cost their sum, not their product.

A sweep visits every state that differs from a base in one part. The best state found becomes the
next base. Unlike single steps, a sweep sees past the dips in a goal's distance.
"""

from collections import deque
from collections.abc import Callable, Iterator

from planner.actions import Action
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.ladder import Ladder
from planner.search.strategies import Rater, Strategy

type Sweep = Callable[[Node], Iterator[Iterator[Node]]]
"""The states around a base, part by part."""

ARROWS = tuple(map(Action, (1, 2, 3, 4)))
LARGEST_ROOM = 700
LONGEST_RUN = 24
LARGEST_SWEEP = 4000


def settle(rater: Rater, sweep: Sweep) -> Strategy:
    """Sweep one more part from the best state there is, most of the time."""
    ladder = Ladder[Node](rater.explorer.chance)
    ladder.push(rater.best, rater.start)
    begun: dict[Node, Iterator[Iterator[Node]]] = {}
    while ladder:
        value, base = ladder.pop()
        parts = begun.pop(base, None) or sweep(base)
        if (part := next(parts, None)) is not None:
            begun[base] = parts
            ladder.push(value, base, first=True)
        for node in part or [base]:
            for found, fresh in rater.rate([node]):
                ladder.push(found, fresh)
            yield rater.record()


class Rooms:
    """A `Sweep`: repeat one action, which may select or turn a part, then go anywhere by arrows."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer
        self._walked: set[Node] = set()

    def __call__(self, base: Node) -> Iterator[Iterator[Node]]:
        if base not in self._walked:
            yield self._room(base)
        yield iter(self._explorer.children(base))
        for action in [action for action in base.edges if action not in ARROWS]:
            doors = self._run(base, action)
            if ARROWS[0].id in base.available:
                yield from (self._room(door) for door in doors if door not in self._walked)
            else:
                yield doors

    def _run(self, node: Node, action: Action) -> Iterator[Node]:
        passed = {node}
        while len(passed) <= LONGEST_RUN:
            node = self._explorer.try_out(node, action)
            if node in passed or node in ENDS:
                return
            passed.add(node)
            yield node

    def _room(self, door: Node) -> Iterator[Node]:
        arrows = [arrow for arrow in ARROWS if arrow.id in door.available]
        queue, inside = deque([door]), {door}
        yield door
        while queue and len(inside) < LARGEST_ROOM:
            if (node := queue.popleft()) in self._walked:
                continue
            self._walked.add(node)
            for child in self._explorer.children(node, arrows):
                if child not in inside:
                    inside.add(child)
                    queue.append(child)
                    yield child


def by_facts(explorer: Explorer, base: Node) -> Iterator[Iterator[Node]]:
    """A `Sweep` for engine access: breadth first, on only from states that bring a new fact."""
    yield _with_new_facts(explorer, base)


def _with_new_facts(explorer: Explorer, base: Node) -> Iterator[Node]:
    known = set(base.hint.facts if base.hint else ())
    queue, size = deque([base]), 0
    while queue and size < LARGEST_SWEEP:
        size += 1
        for child in explorer.children(queue.popleft()):
            if child.hint and not known.issuperset(child.hint.facts):
                known.update(child.hint.facts)
                queue.append(child)
            yield child
