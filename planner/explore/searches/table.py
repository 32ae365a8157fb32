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
    ERRANDS = 6
    """By the win check, and the walks to the things that it wants elsewhere."""


CHECK, GUESS, BESIDE, ALONE, CHANGES, ORDER, ERRANDS = Role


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
    weights: Mapping[Role, float]
    """It runs in these roles alone."""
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
    Row("beam", "beam", {CHECK: 2.0, GUESS: 5.0, ALONE: 0.5, ORDER: 0.3}),
    Row("beam", "beam", {CHECK: 0.7}, facts=Facts.PLAIN),
    Row("beam", "beam", {CHECK: 0.4}, {"sample": 10, "forgets": True}, Facts.STEERED),
    Row("beam", "beam", {CHECK: 3.0}, {"sample": 10, "forgets": True}),
    Row("errands", "beam", {ERRANDS: 6.0}),
    Row("errands", "beam", {ERRANDS: 4.0}, {"forgets": True}),
    Row("errands", "beam", {ERRANDS: 4.0}, DECIDING_BEAM | {"sample": 4, "width": 4}, Facts.BOARD),
    Row("events", "novelty", {CHECK: 0.8, GUESS: 6.0, ALONE: 0.8, ORDER: 0.4}, {"sample": 8}),
    Row("events", "novelty", {CHECK: 0.7, BESIDE: 0.3}, {"sample": 8}, Facts.PLAIN),
    Row("events", "novelty", {CHECK: 3.0, ALONE: 1.5}, ONLY_CLICKS, Facts.CLICKED),
    Row("regions", "novelty", {BESIDE: 0.4, ALONE: 0.6}, REGIONS),
    Row("regions", "novelty", {CHECK: 0.9}, REGIONS, Facts.PLAIN),
    Row("sweeps", "sweeps", {CHECK: 0.8, BESIDE: 0.4, ALONE: 0.4}, facts=Facts.STEERED),
    Row("sweeps", "sweeps", {BESIDE: 0.4}, facts=Facts.FRAME),
    Row("sweeps", "sweeps", {CHECK: 4.0, GUESS: 6.0, ALONE: 0.4}, QUICK),
    Row("sweeps", "sweeps", {CHANGES: 0.5}, QUICK, Facts.STEERED),
    Row("sweeps", "sweeps", {CHECK: 16.0, BESIDE: 8.0}, QUICK, Facts.PASSING),
    Row("decisions", "beam", {ORDER: 1.0}, DECIDING_BEAM, Facts.BOARD),
    Row("decisions", "beam", {CHECK: 1.0}, DECIDING_BEAM | {"sample": 4}, Facts.BOARD),
    Row("decisions", "novelty", {BESIDE: 0.3, ALONE: 1.0}, DECIDES, Facts.BOARD),
    Row("decisions", "novelty", {CHECK: 0.6, ORDER: 1.2}, DECIDES | {"sample": 4}, Facts.BOARD),
    Row("decisions", "novelty", {CHECK: 1.2}, DECIDES | REGIONS | {"sample": 6}, Facts.BOARD),
    Row("borrowing", "novelty", {CHECK: 5.0, GUESS: 5.0, ALONE: 1.0}, BORROWS),
    Row("borrowing", "novelty", {CHECK: 1.4, ALONE: 0.5}, BORROWS | DIRECT),
    Row("borrowing", "novelty", {CHECK: 1.8}, BORROWS | DIRECT | {"haste": 0.5}),
    Row("borrowing", "novelty", {CHECK: 1.0, ALONE: 0.5}, BORROWS, Facts.FRAME),
    Row("borrowing", "novelty", {CHECK: 2.2}, BORROWS | REGIONS, Facts.PLAIN),
    Row("borrowing", "novelty", {BESIDE: 1.3, ALONE: 0.7}, BORROWS | REGIONS),
    Row("borrowing", "novelty", {BESIDE: 1.2, ALONE: 1.2}, BORROWS, Facts.POSE),
    Row("borrowing", "novelty", {BESIDE: 0.6}, BORROWS | DIRECT, Facts.POSE),
    Row("splicing", "splicing", {CHECK: 0.9}, {"listens": False}),
    Row("doubts", "doubts", {CHECK: 0.25, ALONE: 0.25}, {"listens": False}),
    Row("climbing", "climbing", {CHECK: 0.4}, {"listens": False}, lead=1000),
)
"""Those beside a win check win few races, but they win long levels on which the check misleads."""
OTHERS = {"breadth": 0.15, "blind": 0.1, "encore": 6.0, "revisit": 4.0, "models": 6.0, "own": 6.0}
"""The weights of what runs only once. A model that does not fit the level ends at once."""
