"""What is known about one position. A distance counts actions other than undo and RESET."""

from enum import StrEnum
from typing import NamedTuple

from planner.actions import Route


class Certainty(StrEnum):
    EXACT = "exact"
    """It is proved that no way is shorter."""
    UPPER_BOUND = "upper bound"
    """A way of this length was played, and there may be a shorter one."""
    DEAD_END = "dead end"
    """It is proved that the level cannot be cleared without undo or RESET."""
    UNKNOWN = "unknown"


class Advice(NamedTuple):
    certainty: Certainty = Certainty.UNKNOWN
    way: Route = ()
    """The shortest known from here to the clear."""
    best: Route = ()
    """The actions that begin such a way. If it is exact, one for each outcome that does."""

    @property
    def distance(self) -> int | None:
        return len(self.way) or None

    @property
    def is_proved(self) -> bool:
        return self.certainty in (Certainty.EXACT, Certainty.DEAD_END)
