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
    ORDER = 5
    """By the win check, with its sequences right from their start."""


class Facts(Enum):
    """What a search judges novelty by. One whose facts a level lacks does not run there."""

    BEST = auto()
    """The sprites', or the memory's where sprites are not kept up, or else the frame's."""
    PLAIN = auto()
    """The memory's where it is read, or else the frame's."""
    STEERED = auto()
    """The same, without the memory's that change by themselves."""
    FRAME = auto()
    """The frame's, where the others are the memory's."""
    BOARD = auto()
    """Those that a walk does not change."""
    POSE = auto()
    """Those that it does."""
    CLICKED = auto()
    """The best, where there are clicks beside a pose. The keys may only move a cursor."""
    PASSING = auto()
    """Where the sprites went while the submit action played."""


class Row(NamedTuple):
    name: str
    """For `--without`."""
    kind: str
    """With `options`, the arguments of a `Queue`."""
    weights: tuple[float, float, float, float, float, float]
    """By role."""
    options: Mapping[str, Any] = {}
    facts: Facts = Facts.BEST
    lead: float = 0.0
    """The work that it gets before the others, since it mostly wins soon or never."""

    def style(self, role: Role) -> str:
        """What sets it apart from the other searches of its name."""
        return f"{role.name} {self.kind} {self.facts.name} {self.options}"


REGIONS = {"sample": 12, "region_share": 0.02}
QUICK = {"is_quick": True}
BORROWS = {"borrows": True}
DIRECT = {"is_direct": True}
ONLY_CLICKS = {"only_clicks": True, "listens": False}
DECIDES = {"decides": True}
DECIDING_BEAM = {"decides": True, "width": 1, "forgets": True}
SEARCHES = (
    Row("beam", "beam", (1.5, 5.0, 0, 0.5, 0, 0.3)),
    Row("beam", "beam", (0.7, 0, 0, 0, 0, 0), facts=Facts.PLAIN),
    Row("beam", "beam", (0.4, 0, 0, 0, 0, 0), {"sample": 10, "forgets": True}, Facts.STEERED),
    Row("events", "novelty", (0.8, 6.0, 0, 0.8, 0, 0.4), {"sample": 8}),
    Row("events", "novelty", (0.7, 0, 0.3, 0, 0, 0), {"sample": 8}, Facts.PLAIN),
    Row("events", "novelty", (3.0, 0, 0, 1.5, 0, 0), ONLY_CLICKS, Facts.CLICKED),
    Row("regions", "novelty", (0, 0, 0.4, 0.6, 0, 0), REGIONS),
    Row("regions", "novelty", (0.9, 0, 0, 0, 0, 0), REGIONS, Facts.PLAIN),
    Row("sweeps", "sweeps", (0.8, 0, 0.4, 0.4, 0, 0), facts=Facts.STEERED),
    Row("sweeps", "sweeps", (0, 0, 0.4, 0, 0, 0), facts=Facts.FRAME),
    Row("sweeps", "sweeps", (4.0, 6.0, 0, 0.4, 0, 0), QUICK),
    Row("sweeps", "sweeps", (0, 0, 0, 0, 0.5, 0), QUICK, Facts.STEERED),
    Row("sweeps", "sweeps", (16.0, 0, 8.0, 0, 0, 0), QUICK, Facts.PASSING),
    Row("decisions", "beam", (0, 0, 0, 0, 0, 1.0), DECIDING_BEAM, Facts.BOARD),
    Row("decisions", "beam", (1.0, 0, 0, 0, 0, 0), DECIDING_BEAM | {"sample": 4}, Facts.BOARD),
    Row("decisions", "novelty", (0, 0, 0.3, 1.0, 0, 0), DECIDES, Facts.BOARD),
    Row("decisions", "novelty", (0.6, 0, 0, 0, 0, 1.2), DECIDES | {"sample": 4}, Facts.BOARD),
    Row(
        "decisions", "novelty", (1.2, 0, 0, 0, 0, 0), DECIDES | REGIONS | {"sample": 6}, Facts.BOARD
    ),
    Row("borrowing", "novelty", (3.0, 5.0, 0, 1.0, 0, 0), BORROWS),
    Row("borrowing", "novelty", (1.4, 0, 0, 0.5, 0, 0), BORROWS | DIRECT),
    Row("borrowing", "novelty", (1.2, 0, 0, 0, 0, 0), BORROWS | DIRECT | {"haste": 0.5}),
    Row("borrowing", "novelty", (1.0, 0, 0, 0.5, 0, 0), BORROWS, Facts.FRAME),
    Row("borrowing", "novelty", (1.5, 0, 0, 0, 0, 0), BORROWS | REGIONS, Facts.PLAIN),
    Row("borrowing", "novelty", (0, 0, 1.3, 0.7, 0, 0), BORROWS | REGIONS),
    Row("borrowing", "novelty", (0, 0, 1.2, 1.2, 0, 0), BORROWS, Facts.POSE),
    Row("borrowing", "novelty", (0, 0, 0.6, 0, 0, 0), BORROWS | DIRECT, Facts.POSE),
    Row("splicing", "splicing", (0.9, 0, 0, 0, 0, 0), {"listens": False}),
    Row("doubts", "doubts", (0.25, 0, 0, 0.25, 0, 0), {"listens": False}),
    Row("climbing", "climbing", (0.4, 0, 0, 0, 0, 0), {"listens": False}, lead=1000),
)
"""Those beside a win check win few races, but they win long levels on which the check misleads."""
OTHERS = {"breadth": 0.15, "blind": 0.1, "encore": 6.0, "revisit": 4.0, "models": 6.0, "own": 6.0}
"""The weights of what runs only once. A model that does not fit the level ends at once."""
