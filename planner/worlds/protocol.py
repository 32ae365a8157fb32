"""All that the search knows of a game."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from planner.actions import Action, Observation, Route


class Hint(NamedTuple):
    """What engine access knows about the current state."""

    distance: float | None = None
    """How far the game's own win check is from passing, if one was found."""
    unmet: tuple[tuple[int, int], ...] = ()
    """Each part of that check that does not hold, as a variable, with its gap."""
    facts: tuple[int, ...] = ()
    """The facts of the game's own state that have come or gone since the level's start."""
    trial: tuple[Action, Observation] | None = None
    """An action that had to be tried to learn the distance, and what it showed."""
    trial_frames: int = 0
    """The length of its animation, which is kept when `trial` is dropped."""
    identify: Callable[[], int] | None = None
    """Hashes the game's own state wherever it then stands, counters left out."""
    places: Mapping[int, Sequence[int]] = {}
    """For each variable, cells where it shows at the level's start, as y * 64 + x."""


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
