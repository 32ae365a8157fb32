"""What every action model is to the drivers."""

from collections.abc import Generator, Iterator
from typing import Any, NamedTuple, Protocol

from planner.actions import Action, Grid, Route
from planner.guess.goals.goal import Goal
from planner.guess.planning.task import Progress, nearest

STATES_A_PAUSE = 100


class Transition(NamedTuple):
    """Frames have their counters masked: those cells look the same in all of a level's frames."""

    before: Grid
    action: Action
    after: Grid | None
    """None if the attempt was lost."""


class Model(Protocol):
    """One model serves a whole game, so that what a level teaches is a guess in the next."""

    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None: ...

    def learn(self, transition: Transition) -> None:
        """Transitions come in any order, from anywhere in the level."""

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        """The next frame, or None if the model does not know."""

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        """Routes from `grid` worth playing: toward the goal, or to settle what it is unsure of.

        It pauses with None after about a millisecond of thought, and ends at once if the model
        does not fit the level. What a route shows is given to `learn` before it goes on.
        """


def ponder(search: Progress[Any], limit: int) -> Generator[None, None, Route]:
    """Runs a search in a model, with pauses. Returns the way to the goal, or the nearest state."""
    best = next(search, None)
    for _ in range(limit // STATES_A_PAUSE):
        if best is None or not best.distance or not (found := nearest(search, STATES_A_PAUSE)):
            break
        best = found if found.distance < best.distance else best
        yield None
    return best.plan() if best else ()
