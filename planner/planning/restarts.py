"""Runs a randomised search again and again, for goals whose best-looking state is a dead end."""

import random
from collections.abc import Hashable

from planner.planning.count_novelty import count_based_novelty
from planner.planning.task import Progress, Task

FIRST_PATIENCE = 600
"""The states that the first run may make without coming nearer."""
GROWTH = 1.5


def restarting[S: Hashable](task: Task[S], chance: random.Random) -> Progress[S]:
    patience = float(FIRST_PATIENCE)
    while True:
        least, idle = task.distance(task.start), 0
        for path in count_based_novelty(task, chance):
            yield path
            least, idle = min(least, path.distance), 0 if path.distance < least else idle + 1
            if idle > patience:
                break
        else:
            return
        patience *= GROWTH
