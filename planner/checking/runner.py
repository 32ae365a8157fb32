"""Runs the jobs on one game, each in a process of its own, and keeps what they saw and spent."""

from collections.abc import Callable, Iterable
from pathlib import Path

from planner.checking.clock import Clock
from planner.checking.watch import HANG, Sightings, Watch
from planner.worlds.blame import OUR_FAULT
from planner.worlds.supervision import Limits, supervise_each

PATIENCE = 5.0
"""Seconds for one call into the game, after which it hangs."""
OVERRUN = 20.0
"""Seconds that a job gets beyond its own, for loading, replaying and hanging once."""
SLOWEST = 100
"""Where time is counted in steps, a job may take this many times as long."""


class JobRunner:
    def __init__(self, files: Iterable[Path], levels: int, clock: Clock, memory_mb: int) -> None:
        self._files, self._clock, self._memory_mb = files, clock, memory_mb
        self.seen = [Sightings() for _ in range(levels)]
        self.problems: dict[int, str] = {}
        """By level, what last ended a job before its time."""
        self.faults: list[str] = []
        """Those of the problems that are the planner's own."""
        self.trusts_compiler = True
        """Until compiled code has differed from CPython, or a job has crashed in native code."""

    def hangs(self, index: int) -> bool:
        return self.problems.get(index, "").startswith(HANG)

    def run[Result](
        self, index: int, seconds: float, work: Callable[[Watch], Result], is_aside: bool = False
    ) -> Result | None:
        """What a job `is_aside` sees does not count for the level."""
        seen, clock = Sightings() if is_aside else self.seen[index], self._clock

        def watched(_: int) -> tuple[Result, Sightings, int]:
            return work(Watch(self._files, seen, clock)), seen, clock.steps

        allowed = seconds * (SLOWEST if clock.counts_steps else 1) + OVERRUN
        [ended] = supervise_each(
            watched, [index], limits=Limits(PATIENCE, allowed, self._memory_mb)
        )
        if ended.result is None:
            self.faults += [str(ended.problem)] * str(ended.problem).startswith(OUR_FAULT)
            self.trusts_compiler &= "died of signal" not in str(ended.problem)
            if not (self.hangs(index) or is_aside):
                self.problems[index] = str(ended.problem)
            clock.steps += clock.limits(seconds)[1] or 0
            return None
        result, now_seen, clock.steps = ended.result
        vars(seen).update(vars(now_seen))
        return result
