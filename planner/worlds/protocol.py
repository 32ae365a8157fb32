"""All that the search knows of a game."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntFlag
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from planner.actions import Action, Observation, Route, Status
from planner.compiler.errors import Refusal
from planner.worlds.native import Native


class Rating(NamedTuple):
    """What engine access knows about a state."""

    cost: int
    """How far the game's own win check is from passing, packed as in `branch_distance`."""
    trial_frames: int
    """The length of the submit action's animation, if there is one."""
    trial_clears: bool
    facts: Sequence[int]
    disorder: int
    """The items of the win check's sequences, from the first wrong one on."""
    strays: Sequence[int]
    """For each thing that it wants elsewhere: its x, its y, and how far it must go."""


class Key(IntFlag):
    """What tells states apart."""

    FRAME = 1
    MEMORY = 2
    HIDDEN = 4
    """The part of the memory that frames do not show, and that has been seen to matter."""
    SPRITES = 8
    """The place and look of each sprite in the level, even if another covers it."""
    UNSEEN = 16
    """The objects of a game that has no use for sprites, even if they are off the screen."""


class Sensing(NamedTuple):
    """How to know a level's states by the game's memory."""

    sensor: int
    """The address of a `Sensor` of game.h."""
    mask: NDArray[np.bool_]
    """The cells that show the game's clocks."""
    keyed_by: Key
    has_sprites: bool
    """Whether the sprites are kept up in steps that are not drawn."""
    variables: tuple[str, ...]
    has_board: bool
    has_pose: bool
    has_census: bool
    undo_is_a_move: bool


class Study(Protocol):
    def __call__(
        self,
        plays: Sequence[Route],
        guess: NDArray[np.bool_],
        may_skip: bool,
        keeps_all: bool,
        clicks_matter: bool,
    ) -> Sensing | None:
        """Judges by `plays`, and moves the stage. None if what it said last still holds.

        `guess` is the mask by the frames alone. With `keeps_all`, only clocks and histories are
        left out of a state, and the loss of a life does not end an attempt.
        """


class Insight(Protocol):
    """Engine access to a stage. Each call is about where the game stands, and leaves it there."""

    @property
    def has_goal(self) -> bool:
        """Whether a win check was found."""

    @property
    def submit(self) -> Action | None:
        """The action during which the win check runs, if it does not run after every move."""

    @property
    def places(self) -> Mapping[int, Sequence[int]]:
        """For each variable, cells where it shows at the level's start, as y * 64 + x."""

    @property
    def grain(self) -> int:
        """The pixels along one cell of the game's own grid."""

    @property
    def study(self) -> Study | None:
        """If the game's memory can be read."""

    @property
    def identify(self) -> Callable[[], int] | None:
        """Hashes the game's own state, counters left out."""

    def rate(self) -> Rating: ...

    def unmet(self) -> dict[str, float]:
        """Each part of the win check that does not hold, by name, with its gap."""


class Stage(Protocol):
    """One level of one game, standing at `start` when new.

    After a step that clears the level, dies or raises, call `restart` or `load` before the next.
    """

    start: Observation

    @property
    def steps(self) -> int:
        """Actions executed, with the resets and replays that a restart takes."""

    def step(self, action: Action) -> Observation: ...

    def restart(self) -> None:
        """Go back to `start`."""

    def save(self) -> object | None:
        """A snapshot for `load`, or None where the only ways back are actions."""

    def load(self, snapshot: object) -> None: ...

    @property
    def insight(self) -> Insight | None: ...

    @property
    def native(self) -> Native | None:
        """If the game is compiled. Any call may then raise `Refusal`."""


@runtime_checkable
class Skipping(Protocol):
    """A `Stage` that can leave out of its steps what seems to make no difference to them."""

    steps: int
    effort: int
    """Of all steps so far, in the units of game.h."""

    def skip_needless_work(self, routes: Sequence[Route]) -> bool:
        """Judges by `routes`, and says whether it now skips anything. Undo is then a dead end."""


class Proof(Protocol):
    """A search of all of a level's exact states, nearest first. Work is as in search/meter.py."""

    least: int
    """No route has fewer actions."""
    route: Route | None
    """A shortest one, not yet replayed."""

    @property
    def steps(self) -> int: ...

    @property
    def work(self) -> float: ...

    @property
    def layer_work(self) -> float:
        """About what it takes until `least` next rises."""

    @property
    def size(self) -> int:
        """In bytes."""

    def is_done(self, shorter_than: float) -> bool: ...

    def work_needed(self, shorter_than: int) -> float:
        """A guess at what it takes until `is_done`."""

    def advance(self) -> None:
        """By one state. Raises `Refusal` if the game turns out to allow no proof."""


class Prover(Protocol):
    def prove(self, routes: Sequence[Route], known: Route) -> Proof:
        """Of the level that follows `routes`, which `known` clears. It may raise `Refusal`."""


class World(Protocol):
    notes: list[str]
    """Things the user should know, such as a fallback to replay."""

    @property
    def prover(self) -> Prover | None:
        """Only with engine access."""

    def enter(self, routes: Sequence[Route]) -> Stage:
        """The level that follows `routes`."""

    def fall_back(self, index: int, refusal: Refusal) -> None:
        """From now on, enter the level with that index in the interpreter."""

    def confirm(self, routes: Sequence[Route]) -> bool:
        """Whether `routes` hold on a fresh, unmodified game."""


def goes_on(stage: Stage, seen: Observation) -> bool:
    """Whether a sample of play may go on after the step that gave `seen`."""
    is_playing = seen.status is Status.PLAYING and seen.levels == stage.start.levels
    return is_playing and not getattr(stage, "is_bogged_down", False)
