"""Width search again and again, for goals whose best-looking state is a dead end."""

import random
from collections.abc import Hashable
from itertools import count

from planner.planning.best_first_width import width_from
from planner.planning.task import Path, Progress, Task, expand, root

UNIT = 250
"""The states that the shortest run may make without coming nearer."""
LONGEST_WALK = 8


def restarts[S: Hashable](task: Task[S], chance: random.Random) -> Progress[S]:
    """Runs have 1, 2, 1, 4, 1, 2, 1, 8, ... units of patience."""
    best = root(task)
    for number in count(1):
        start = _wander(task, _back_up(best, chance), chance)
        least, idle = start.distance, 0
        for path in width_from(task, start):
            yield path
            least, idle = min(least, path.distance), 0 if path.distance < least else idle + 1
            best = path if path.distance < best.distance else best
            if idle > UNIT * (number & -number):
                break


def _back_up[S](path: Path[S], chance: random.Random) -> Path[S]:
    """As often the start as some state on the way."""
    length = chance.randint(-path.length, path.length)
    while path.before is not None and path.length > length:
        path = path.before
    return path


def _wander[S: Hashable](task: Task[S], path: Path[S], chance: random.Random) -> Path[S]:
    for _ in range(chance.randint(1, LONGEST_WALK)):
        path = chance.choice([*expand(task, path, {path.state})] or [path])
    return path
