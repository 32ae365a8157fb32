"""The table of searches: each one's name, its queue, and the share of the work that it gets."""

from collections.abc import Mapping
from enum import Enum, IntEnum, auto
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
    CHANGES = 4
    """By how much of the board has changed."""


class Facts(Enum):
    """What a search judges novelty by. One whose facts a level lacks does not run there."""

    BEST = auto()
    """The sprites', or the memory's where sprites are not kept up, or else the frame's."""
    MEMORY = auto()
    STEERED = auto()
    """The memory's, without those that change by themselves."""
    FRAME = auto()
    BOARD = auto()
    """Those that a walk does not change."""
    PASSING = auto()
    """Where the sprites went while the submit action played."""


class Row(NamedTuple):
    name: str
    """For `--without`."""
    kind: str
    """With `options`, the arguments of a `Queue`."""
    weights: tuple[float, ...]
    """By role."""
    options: Mapping[str, Any] = {}
    facts: Facts = Facts.BEST

    def style(self, role: Role) -> str:
        """What sets it apart from the other searches of its name."""
        return f"{role.name} {self.kind} {self.facts.name} {self.options}"


REGIONS = {"sample": 12, "region_share": 0.02}
QUICK = {"is_quick": True}
SEARCHES = (
    Row("beam", "beam", (1.4, 2.0, 0, 0.5)),
    Row("beam", "beam", (0.6, 0, 0, 0), facts=Facts.FRAME),
    Row("beam", "beam", (0.5, 0, 0, 0), {"sample": 10, "forgets": True}, facts=Facts.FRAME),
    Row("events", "novelty", (0.8, 2.4, 0, 0.8), {"sample": 8}),
    Row("events", "novelty", (0.6, 0, 0.5, 0), {"sample": 8}, facts=Facts.FRAME),
    Row("regions", "novelty", (0, 0, 0.4, 0.6), REGIONS),
    Row("regions", "novelty", (1.0, 0, 0, 0), REGIONS, facts=Facts.FRAME),
    Row("sweeps", "sweeps", (0, 0, 0, 0.4)),
    Row("sweeps", "sweeps", (0.5, 0, 0.3, 0), facts=Facts.FRAME),
    Row("sweeps", "sweeps", (1.4, 2.4, 0, 0.4), QUICK),
    Row("decisions", "beam", (1.0, 0, 0, 0), {"decides": True, "width": 1}, Facts.BOARD),
    Row("decisions", "novelty", (1.0, 0, 0.4, 1.0), {"decides": True}, Facts.BOARD),
    Row(
        "decisions", "beam", (0.7, 0, 0, 0), {"decides": True, "width": 1, "sample": 4}, Facts.BOARD
    ),
    Row("sweeps", "sweeps", (0, 0, 2.0, 0), QUICK, Facts.PASSING),
    Row("splicing", "splicing", (0.6, 0, 0, 0), {"listens": False}),
    Row("decisions", "novelty", (0.7, 0, 0, 0), {"decides": True, "haste": 1.5}, Facts.BOARD),
    Row("events", "novelty", (0.4, 0, 0, 0), {"sample": 8, "haste": 1.5}),
    Row("events", "novelty", (0.5, 0, 0, 0.5), {"sample": 8}, Facts.MEMORY),
    Row("regions", "novelty", (0.5, 0, 0, 0.5), REGIONS, Facts.MEMORY),
    Row("doubts", "doubts", (0.25, 0, 0, 0.25), {"listens": False}),
    Row("climbing", "climbing", (0.6, 0, 0, 0), {"listens": False}),
)
OTHERS = {"breadth": 0.15, "blind": 0.1, "encore": 4.0, "revisit": 4.0, "models": 3.0, "own": 4.0}
"""The weights of what runs only once. A model that does not fit the level ends at once."""
