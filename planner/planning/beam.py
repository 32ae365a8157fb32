"""A widening beam search. It compares states at equal depth, which respects step budgets."""

import random
from collections import Counter
from collections.abc import Generator, Hashable

from planner.planning.count_novelty import Values
from planner.planning.task import Path, Progress, Task, expand, root
from planner.variables import VALUE_BITS

FIRST_WIDTH = 4
PATIENCE = 60
"""The layers without a nearer state after which a beam is given up for a wider one."""


def widening_beam[S: Hashable](task: Task[S], chance: random.Random) -> Progress[S]:
    width, values = FIRST_WIDTH, Values()
    while (yield from beam(task, chance, width, values)):
        width *= 2


def beam[S: Hashable](
    task: Task[S], chance: random.Random, width: int, values: Values
) -> Generator[Path[S], None, bool]:
    """Whether it left any state out."""
    layer, seen, kept = [root(task)], {task.start}, Counter[int]()
    best, stalled, pruned = layer[0].distance, 0, False
    yield layer[0]
    while layer and stalled < PATIENCE:
        following = []
        for path in layer:
            for child in expand(task, path, seen):
                following.append(child)
                yield child
        chance.shuffle(following)
        following.sort(key=lambda path: path.distance)
        layer = _select(task, following, width, kept, values)
        pruned |= len(layer) < len(following)
        stalled += 1
        if layer and layer[0].distance < best:
            best, stalled = layer[0].distance, 0
    return pruned or bool(layer)


def _select[S: Hashable](
    task: Task[S], nearest_first: list[Path[S]], width: int, kept: Counter[int], values: Values
) -> list[Path[S]]:
    """Half are nearest the goal. The others have a fact that few nearer or earlier states had."""
    facts, counts, rarity = {}, Counter[int](), {}
    for path in nearest_first:
        found = facts[path] = task.facts(path.state)
        values.add(found)
        counts.update(found)
        rarity[path] = min(
            [(kept.get(fact, 0) + counts[fact]) * values.of[fact >> VALUE_BITS] for fact in found],
            default=0,
        )
    half = width // 2
    layer = nearest_first[:half] + sorted(nearest_first[half:], key=rarity.__getitem__)[:half]
    for path in layer:
        kept.update(facts[path])
    return layer
