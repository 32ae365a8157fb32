"""Orders in which to grow the graph. Each is a generator that pauses after every state.

It yields True when it has made progress by its own lights, and ends when it has nothing left.
"""

import heapq
import itertools
import random
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator

from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.novelty import Novelty

type Strategy = Iterator[bool]
type Measure = Callable[[Node], float]

RATING_WORK = 0.08
"""What it costs to rate a state, in steps."""


def breadth_first(explorer: Explorer) -> Strategy:
    """Complete: it ends only when every candidate has been tried in every state."""
    queue, seen = deque([explorer.root]), {explorer.root}
    while queue:
        for child in explorer.children(queue.popleft()):
            if child not in seen:
                seen.add(child)
                queue.append(child)
        yield False


def distinct(explorer: Explorer, view: Callable[[Node], Hashable]) -> Strategy:
    """Breadth first, but states that are alike in `view` wait until all others have had a turn."""
    order = itertools.count()
    queue, seen = [(0, 0, explorer.root)], {explorer.root}
    alike: Counter[Hashable] = Counter()
    while queue:
        for child in explorer.children(heapq.heappop(queue)[-1]):
            if child not in seen:
                seen.add(child)
                explorer.meter.think(RATING_WORK)
                look = view(child)
                heapq.heappush(queue, (alike[look].bit_length(), next(order), child))
                alike[look] += 1
        yield False


def descend(explorer: Explorer, measure: Measure, pairs: bool = False) -> Strategy:
    """Best-first width search: the lowest measure first, among states that show something new."""
    novelty, order = Novelty(explorer.root, pairs), itertools.count()
    best = measure(explorer.root)
    queue, seen = [(0, best, 0, 0, explorer.root)], {explorer.root}
    while queue:
        node, record = heapq.heappop(queue)[-1], best
        for child in explorer.children(node):
            if child not in seen:
                seen.add(child)
                explorer.meter.think(RATING_WORK)
                value = measure(child)
                best = min(best, value)
                rating = novelty.rate(child, node, hash(value))
                heapq.heappush(queue, (rating, value, child.depth, next(order), child))
        yield best < record


def greedy(explorer: Explorer, measure: Measure) -> Strategy:
    """The lowest measure first, with each value's turn growing rarer the more turns it has had."""
    best = measure(explorer.root)
    waiting, seen = {best: deque([explorer.root])}, {explorer.root}
    turns: Counter[float] = Counter()
    queue = [(0, best)]
    while queue:
        value, record = heapq.heappop(queue)[-1], best
        turns[value] += 1
        for child in explorer.children(waiting[value][0]):
            if child not in seen:
                seen.add(child)
                explorer.meter.think(RATING_WORK)
                found = measure(child)
                best = min(best, found)
                if not waiting.setdefault(found, deque()):
                    heapq.heappush(queue, (turns[found].bit_length() // 3, found))
                waiting[found].append(child)
        waiting[value].popleft()
        if waiting[value]:
            heapq.heappush(queue, (turns[value].bit_length() // 3, value))
        yield best < record


def roam(explorer: Explorer, chance: random.Random) -> Strategy:
    """Try something untried wherever the game stands, so that little is spent on going back."""
    untried: dict[Node, list] = {}
    node = explorer.root
    while True:
        if node not in untried:
            untried[node] = list(explorer.candidates(node))
        moves = untried[node]
        if moves:
            following = explorer.try_out(node, moves.pop(int(len(moves) * chance.random() ** 2)))
        else:
            following = _nearest_open(node, untried) or explorer.root
        explorer.meter.think(RATING_WORK)
        node = explorer.root if following in ENDS else following
        yield False


def _nearest_open(start: Node, untried: dict[Node, list]) -> Node | None:
    from planner.search.graph import nearest

    return next((n for n in nearest([start], 2000) if n not in ENDS and untried.get(n, True)), None)
