"""Hierarchical width search, after Junyent, Gómez and Jonsson (2021).

A variable with few values, such as a door or a part of the goal, makes *events*. The states with
the same events, now and on the way, form a *class*. Each class is searched with width 1, so
walking about costs the size of the class, and only events multiply.
"""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from itertools import count

from planner.planning.task import Path, Progress, Task, expand, root
from planner.variables import variable_of

FEW_VALUES = 12
TURN = 12
"""The expansions that a class gets before one is chosen again."""
GREED = 0.5
"""The share of turns that go to the class nearest the goal. The others go to rare events."""
CONTENDERS = 100
"""So many of the newest classes, and as many others, are weighed for their rare events."""

type Events = frozenset[int]


@dataclass(eq=False, slots=True)
class Class[S]:
    history: Events
    distance: float
    """The lowest in it."""
    queue: list[tuple[float, int, Path[S]]] = field(default_factory=list)
    known: set[int] = field(default_factory=set)
    turns: int = 0


def hierarchical_width[S: Hashable](task: Task[S], chance: random.Random) -> Progress[S]:
    return HierarchicalWidth(task, chance).run()


class HierarchicalWidth[S: Hashable]:
    def __init__(self, task: Task[S], chance: random.Random) -> None:
        self._task, self._chance = task, chance
        self._values: dict[int, set[int]] = defaultdict(set)
        self._classes: dict[tuple[Events, Events], Class[S]] = {}
        self._open: dict[Class[S], None] = {}
        self._effort = Counter[int]()
        self._order = count()

    def run(self) -> Progress[S]:
        start, seen = root(self._task), {self._task.start}
        self._file(start, frozenset())
        yield start
        while self._open:
            chosen = self._choose()
            for _ in range(TURN):
                if chosen.queue:
                    for path in expand(self._task, heapq.heappop(chosen.queue)[-1], seen):
                        self._file(path, chosen.history)
                        yield path
            chosen.turns += 1
            self._effort.update(chosen.history)
            if not chosen.queue:
                del self._open[chosen]

    def _file(self, path: Path[S], history: Events) -> None:
        facts = self._task.facts(path.state)
        for fact in facts:
            if len(values := self._values[variable_of(fact)]) <= FEW_VALUES:
                values.add(fact)
        events = self._events(facts)
        history = events | self._events(history)
        if (home := self._classes.get((events, history))) is None:
            home = self._classes[events, history] = Class(history, path.distance)
        elif home.known.issuperset(facts):
            return
        self._open[home] = None
        home.known.update(facts)
        home.distance = min(home.distance, path.distance)
        heapq.heappush(home.queue, (path.length, next(self._order), path))

    def _events(self, facts: Collection[int]) -> Events:
        return frozenset([f for f in facts if len(self._values[variable_of(f)]) <= FEW_VALUES])

    def _choose(self) -> Class[S]:
        classes = list(self._open)
        if self._chance.random() < GREED:
            return min(classes, key=lambda each: (each.distance, each.queue[0][0]))
        others = self._chance.sample(classes, min(len(classes), CONTENDERS))
        return max(classes[-CONTENDERS:] + others, key=self._promise)

    def _promise(self, each: Class[S]) -> float:
        rarity = sum([1 / (1 + self._effort[event]) for event in each.history])
        return float((0.01 + rarity) / (1 + each.turns) ** 0.5 / (5 + len(each.history)))
