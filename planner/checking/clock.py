"""The time by which `check` shares out its budget: real, or counted in steps so that it repeats."""

import time
from dataclasses import dataclass

STEPS_A_SECOND = 20_000
INTERPRETED_STEP = 10
"""What a step counts for when it runs in the interpreter."""


@dataclass
class Clock:
    counts_steps: bool = False
    steps: int = 0

    def now(self) -> float:
        return self.steps / STEPS_A_SECOND if self.counts_steps else time.monotonic()

    def limits(self, seconds: float) -> tuple[float | None, int | None]:
        """The seconds and the steps of a search that may take so long."""
        return (
            (None, max(1, int(seconds * STEPS_A_SECOND))) if self.counts_steps else (seconds, None)
        )
