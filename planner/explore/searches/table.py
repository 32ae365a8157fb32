"""The table of searches: each one's name, its queue, and the share of the work that it gets."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple


class Role(IntEnum):
    """A search runs once for each signal, and once by none. Each of these has a weight."""

    CHECK = 0
    """By the game's own win check, or by the user's heuristic."""
    GUESS = 1
    """By a guessed goal that is fully believed."""
    BESIDE = 2
    """By no signal, where there is a win check."""
    ALONE = 3
    """By no signal, where there is none."""


class Row(NamedTuple):
    name: str
    """For `--without`."""
    kind: str
    """With `options`, the arguments of a `Queue`."""
    weights: tuple[float, float, float, float]
    """By role."""
    options: Mapping[str, Any] = {}
    by_frame: bool = False
    """Whether it takes the frame's facts even where the game's own are known."""

    @property
    def style(self) -> str:
        """What sets it apart from the other rows of its name."""
        return " ".join(
            [*(f"{k}={v}" for k, v in self.options.items()), *["frame"] * self.by_frame]
        )


REGIONS = {"sample": 12, "region_share": 0.02}
QUICK = {"is_quick": True}
SEARCHES = (
    Row("beam", "beam", (1.4, 2.0, 0, 0.5)),
    Row("beam", "beam", (0.6, 0, 0, 0), by_frame=True),
    Row("beam", "beam", (0.5, 0, 0, 0), {"sample": 10, "forgets": True}, by_frame=True),
    Row("events", "novelty", (0.8, 2.4, 0, 0.8), {"sample": 8}),
    Row("events", "novelty", (0.6, 0, 0.5, 0), {"sample": 8}, by_frame=True),
    Row("regions", "novelty", (0, 0, 0.4, 0.6), REGIONS),
    Row("regions", "novelty", (1.0, 0, 0, 0), REGIONS, by_frame=True),
    Row("sweeps", "sweeps", (0, 0, 0, 0.4)),
    Row("sweeps", "sweeps", (0.5, 0, 0.3, 0), by_frame=True),
    Row("sweeps", "sweeps", (1.4, 2.4, 0, 0.4), QUICK),
    Row("doubts", "doubts", (0.25, 0, 0, 0.25), {"listens": False}),
    Row("climbing", "climbing", (1.0, 0, 0, 0), {"listens": False}),
)
OTHERS = {"breadth": 0.15, "blind": 0.1, "encore": 4.0, "revisit": 4.0, "models": 3.0, "own": 4.0}
"""The weights of what runs only once. A model that does not fit the level ends at once."""
