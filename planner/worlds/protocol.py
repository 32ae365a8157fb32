"""All that the search knows of a game."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from planner.actions import Action, Observation, Route


class Hint(NamedTuple):
    """What engine access knows about the current state."""

    distances: tuple[float, ...] = ()
    """Estimates of how far the win is, lower being nearer. The same length throughout a level."""
    branches: tuple[int, ...] = ()
    """The branches that the last step took, each with how often. A new one is progress."""
    facts: tuple[int, ...] = ()
    """The parts of the game's own state that differ from the level's start."""
    clicks: tuple[Action, ...] = ()
    """Clicks that the game's code is likely to answer."""


class Stage(Protocol):
    """One level of one game, standing at `start` when new.

    After a step that clears the level, dies or raises, call `restart` or `load` before the next.
    """

    start: Observation

    @property
    def steps(self) -> int:
        """Actions executed, those that reached the level and resets included."""

    def step(self, action: Action) -> Observation: ...

    def restart(self) -> None:
        """Go back to `start`."""

    def save(self) -> object | None:
        """A snapshot for `load`, or None where the only ways back are actions."""

    def load(self, snapshot: object) -> None: ...

    def hint(self) -> Hint | None:
        """Engine access only. Leaves the game as it was."""


class World(Protocol):
    notes: list[str]
    """Things the user should know, such as a fallback to replay."""

    def enter(self, routes: Sequence[Route]) -> Stage:
        """The level that follows `routes`."""

    def confirm(self, routes: Sequence[Route]) -> bool:
        """Whether `routes` hold on a fresh, unmodified game."""
