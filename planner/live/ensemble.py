"""The action models of one game: how well each predicts, and what each expects."""

from collections.abc import Mapping

import numpy as np

from planner.actions import Action, Grid, Route
from planner.guess.models.experiment import Experimenter
from planner.guess.models.model import Model, Transition

FIRST_ACCURACY, MEMORY = 0.65, 0.88
MOSTLY = 0.75
"""A prediction is right if this share of the change that it foretold comes about."""
TOLERANCE = 0.15
"""A frame is a surprise if the wrong cells number more than this share of those foretold."""
TRUSTED = 0.5
"""The accuracy from which a model's predictions are relied on."""
LEAST_TRUST = 0.02


class Ensemble:
    def __init__(self, models: Mapping[str, Model]) -> None:
        self.models = models
        self.accuracy = dict.fromkeys(self.models.values(), FIRST_ACCURACY)
        """A running mean, of how often what a model expects to change does change."""
        self.surprise = dict.fromkeys(self.models.values(), 0.0)
        """A running mean, of how often a frame is a surprise."""

    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        for model in self.models.values():
            model.begin_level(start, available)

    def learn(self, transition: Transition) -> set[Model]:
        """Gives the models whose plans are out of date.

        Where something changes unforeseen at every step, only a miss of the foretold counts.
        """
        before, action, after = transition
        upset = set()
        for model in self.models.values():
            if after is not None and (expected := model.predict(before, action)) is not None:
                foretold, wrong = expected != before, expected != after
                missed = np.count_nonzero(wrong & foretold) > (1 - MOSTLY) * foretold.sum()
                surprised = np.count_nonzero(wrong) > TOLERANCE * np.count_nonzero(foretold)
                if missed or (surprised and self.surprise[model] < 0.5):
                    upset.add(model)
                self.surprise[model] += (1 - MEMORY) * (surprised - self.surprise[model])
                if foretold.any() and (after != before).any():
                    self.accuracy[model] += (1 - MEMORY) * (1 - missed - self.accuracy[model])
            model.learn(transition)
        return upset

    def trust(self, model: Model) -> float:
        return max(LEAST_TRUST, min(1.0, self.accuracy[model] / FIRST_ACCURACY) ** 3)

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        for model in sorted(self.accuracy, key=self.accuracy.__getitem__, reverse=True):
            if self.accuracy[model] < TRUSTED:
                break
            if (expected := model.predict(grid, action)) is not None:
                return expected
        return None

    def experimenters(self) -> list[Experimenter]:
        return [model for model in self.models.values() if isinstance(model, Experimenter)]

    def outlook(self, grid: Grid) -> list[Grid]:
        """A sample of the frames that the trusted models can reach."""
        trusted = (model for model in self.experimenters() if self.accuracy[model] >= TRUSTED)
        return [frame for model in trusted for frame in model.outlook(grid)]


def end_of(route: Route, grid: Grid, model: Model) -> Grid | None:
    for action in route:
        if (after := model.predict(grid, action)) is None:
            return None
        grid = after
    return grid
