"""Runs game code for many plays at once, each in a supervised process, and reports progress."""

import gc
import os
from collections.abc import Callable, Sequence

from planner.errors import PlannerError
from planner.worlds.supervision import USUAL, Ended, Limits, supervise_each

type Progress = Callable[[str, int, int], None]
"""Hears the name of a stage, how many of its items are done, and how many it has."""
YOUNG_OBJECTS = 50_000
"""Between two collections. Most of what the work makes is kept."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Jobs:
    def __init__(self, count: int | None = None, progress: Progress | None = None) -> None:
        if count is not None and count < 1:
            raise PlannerError(f"--jobs must be a number above 0, not {count}")
        self.count = count or usable_cores()
        self.progress: Progress = progress or (lambda *_: None)

    def each[Item, Result](
        self,
        stage: str,
        work: Callable[[Item], Result],
        items: Sequence[Item],
        limits: Limits = USUAL,
        heard: Callable[[Ended[Item, Result]], None] | None = None,
    ) -> list[Ended[Item, Result]]:
        """In the order of `items`. What `heard` notes is seen by the work that starts later."""
        ends: dict[int, Ended[Item, Result]] = {}
        numbers = range(len(items))
        if items:
            self.progress(stage, 0, len(items))

        def do(number: int) -> Result:
            gc.freeze()  # Or each full collection would copy the pages that the fork shares.
            gc.set_threshold(YOUNG_OBJECTS)
            return work(items[number])

        for end in supervise_each(do, numbers, self.count, limits):
            ends[end.item] = Ended(items[end.item], end.result, end.problem)
            if heard:
                heard(ends[end.item])
            self.progress(stage, len(ends), len(items))
        return [ends[number] for number in numbers]
