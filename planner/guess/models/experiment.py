"""What a model offers if it can tell where it has most to learn."""

from typing import NamedTuple, Protocol, runtime_checkable

from planner.actions import Grid, Route
from planner.guess.models.model import Model

SETTING_OUT = 3
"""Actions added to a route's length, so that the nearest is not always the best."""


class Experiment(NamedTuple):
    route: Route
    promise: float
    """1 for the first touch of a thing that has no like, and less for what is more familiar."""

    @property
    def cost(self) -> float:
        return (len(self.route) + SETTING_OUT) / self.promise


@runtime_checkable
class Experimenter(Model, Protocol):
    def experiment(self, grid: Grid, limit: float) -> Experiment | None:
        """The cheapest from `grid`, if any costs less than `limit`."""

    def outlook(self, grid: Grid) -> list[Grid]:
        """A sample of the frames that it expects to be within reach."""

    def covers(self, grid: Grid) -> tuple[int, ...]:
        """The keys that its experiments from `grid` take care of."""
