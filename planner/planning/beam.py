"""A widening beam search. It compares states at equal depth, which respects step budgets."""

import random
from collections import Counter
from collections.abc import Generator, Hashable

from planner.planning.task import Path, Progress, Task, expand, root

FIRST_WIDTH = 4
PATIENCE = 40
"""The layers without a nearer state after which a beam is given up for a wider one."""


def widening_beam[S: Hashable](task: Task[S], chance: random.Random) -> Progress[S]:
    width = FIRST_WIDTH
    while (yield from beam(task, chance, width)):
        width *= 2


def beam[S: Hashable](
    task: Task[S], chance: random.Random, width: int
) -> Generator[Path[S], None, bool]:
    """Half of each layer is nearest the goal, and half has the rarest facts. True if it pruned."""
    layer, seen, counts = [root(task)], {task.start}, Counter[int]()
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
        layer, rest = following[: width // 2], following[width // 2 :]
        rest.sort(key=lambda path: min(map(counts.__getitem__, task.facts(path.state)), default=0))
        layer += rest[: width - width // 2]
        for path in layer:
            counts.update(task.facts(path.state))
        pruned |= len(layer) < len(following)
        stalled += 1
        if layer and layer[0].distance < best:
            best, stalled = layer[0].distance, 0
    return pruned or bool(layer)
