"""What a worker is asked to do, and what it sends back. All of it pickles."""

from dataclasses import dataclass

from planner.findings import Clear, Cost, Outcome, Settings
from planner.results.solution import Solution
from planner.worlds.catalog.source import Game


@dataclass(frozen=True)
class Task:
    game: Game
    settings: Settings
    earlier: Solution
    """The solution to resume from, not yet verified. On a first run it has no levels."""
    known: tuple[Clear, ...] = ()
    """One for each level of `earlier`."""


@dataclass(frozen=True)
class Proof:
    """Levels that held on a fresh game. The first one sent is what held of `Task.earlier`."""

    solution: Solution
    clears: tuple[Clear, ...]


@dataclass(frozen=True)
class Progress:
    cost: Cost


@dataclass(frozen=True)
class End:
    outcome: Outcome
    peak_memory_mb: int | None = None


@dataclass(frozen=True)
class Refusal:
    """The game or its earlier solution cannot be used. Takes the place of `End`."""

    cause: str


type Message = Proof | Progress | End | Refusal
