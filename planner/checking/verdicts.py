"""What `check` reports, as plain values."""

from dataclasses import dataclass, field
from enum import StrEnum

from planner.actions import Route
from planner.checking.difficulty import Difficulty
from planner.checking.watch import Crash
from planner.findings import Access
from planner.worlds.catalog.source import Game

ALL_MOVES = "all moves"
SHORTCUT = {"par": 2, "human": 3}
"""A path is suspect if the baseline is at least this many times as long."""


class Verdict(StrEnum):
    SHORTEST = "shortest"
    WINNABLE = "winnable"
    NO_WIN = "no win exists"
    NO_WIN_IN_MODEL = "no win in model"
    UNKNOWN = "unknown"


@dataclass
class LevelCheck:
    level: int
    """From 1."""
    baseline: int | None
    verdict: Verdict = Verdict.UNKNOWN
    path: Route | None = None
    moves: str | None = None
    """The moves that the proof covers, if there is one."""
    detail: str = ""
    shortcut: bool = False
    par_too_high: bool = False
    """Par stands for the fewest actions, and the path has fewer."""
    crashes: list[Crash] = field(default_factory=list)
    entered_at: int = 1
    """The level that play began with. Past 1, it was entered directly."""
    depends_on: tuple[str, ...] = ()
    """What the level reads, and earlier levels were seen to leave behind."""
    unmet: list[str] = field(default_factory=list)
    """The win conditions that no play met, each with its line."""
    lower_bound: int | None = None
    """It is proved that no path from this entry has fewer actions."""
    is_uncounted: bool = False
    """Its path ends the game by `win()`, which the toolkit does not count as a level."""
    difficulty: Difficulty | None = None

    @property
    def decided(self) -> bool:
        return self.verdict is not Verdict.UNKNOWN

    @property
    def unwinnable(self) -> bool:
        return self.verdict in (Verdict.NO_WIN, Verdict.NO_WIN_IN_MODEL)

    @property
    def baseline_too_low(self) -> bool:
        proven = self.verdict is Verdict.SHORTEST and not self.depends_on
        return proven and 0 < (self.baseline or 0) < len(self.path or ())


@dataclass(frozen=True)
class GameCheck:
    game: Game
    seed: int
    seconds: float
    levels: list[LevelCheck]
    notes: list[str]
    access: Access = Access.ENGINE
    level_count: int = 0
    """Of the game, though fewer may have been checked."""
    unreached: list[str] = field(default_factory=list)
    """The ranges of lines that nothing ran."""
    steps: int | None = None
    """If the budget was counted in these."""
    is_scored: bool = True
    """False if the game's own `handle_reset` keeps the toolkit from opening a play."""

    @property
    def too_few_baselines(self) -> bool:
        return 0 < len(self.game.baselines) < self.level_count
