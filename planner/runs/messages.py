"""What a worker is asked to do, and what it sends back. All of it pickles."""

from dataclasses import dataclass

from planner.findings import Clear, Cost, Outcome, Settings, Unsolved
from planner.results.best_routes import RouteSource
from planner.results.solution import Solution
from planner.worlds.catalog.source import Game


@dataclass(frozen=True)
class Assignment:
    game: Game
    settings: Settings
    earlier: Solution
    """The solution to resume from, not yet verified. On a first run it has no levels."""
    known: tuple[Clear, ...] = ()
    """One for each level of `earlier`."""
    unsolved: Unsolved | None = None
    """What was found in the level after those."""
    others: tuple[RouteSource, ...] = ()
    """Other runs' solutions, whose routes are taken where they are better."""


@dataclass(frozen=True)
class Verified:
    """Levels that held on a fresh game. The first one sent is what held of `Assignment.earlier`."""

    solution: Solution
    clears: tuple[Clear, ...]
    spent: Cost | None = None
    """What the search had taken by then. None for levels that were not found by it."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Building:
    """Sent before the game is compiled, and again after. Its clock starts with the second."""

    seconds: float | None = None


@dataclass(frozen=True)
class Spending:
    cost: Cost


@dataclass(frozen=True)
class End:
    outcome: Outcome
    peak_memory_mb: int | None = None


@dataclass(frozen=True)
class Refusal:
    """The game or its earlier solution cannot be used. Takes the place of `End`."""

    cause: str


type Message = Building | Verified | Spending | End | Refusal
