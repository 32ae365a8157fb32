"""Every kind of goal and every model, under its `--without` name, for `solve` and `play` alike."""

from collections.abc import Callable, Set

from planner.guess.goals.copies import copy_goals
from planner.guess.goals.counts import count_goals
from planner.guess.goals.fits import fit_goals
from planner.guess.goals.goal import GoalKind
from planner.guess.goals.holes import hole_goals
from planner.guess.goals.places import place_goals
from planner.guess.goals.slots import slot_goals
from planner.guess.models.cursor import AtCursor
from planner.guess.models.drawing import DrawingModel
from planner.guess.models.model import Model
from planner.guess.models.movement.model import MovementModel
from planner.guess.models.patches import PatchModel
from planner.guess.models.permutation import PermutationModel
from planner.guess.models.stamps import StampModel
from planner.guess.models.toggles import ToggleModel
from planner.guess.models.tours import TourModel

GOALS: dict[str, GoalKind] = {
    "count-goals": count_goals,
    "place-goals": place_goals,
    "fit-goals": fit_goals,
    "hole-goals": hole_goals,
    "copy-goals": copy_goals,
    "slot-goals": slot_goals,
}

MODELS: dict[str, Callable[[], Model]] = {
    "shuffles": PermutationModel,
    "toggles": lambda: AtCursor(ToggleModel()),
    "stamps": StampModel,
    "movement": MovementModel,
    "patches": PatchModel,
    "drawing": DrawingModel,
    "tours": TourModel,
}
PLAY_ONLY = frozenset({"movement", "patches"})
"""They think in order to save actions. Where exploring is free, a step is cheaper than thought."""


def make_models(without: Set[str]) -> dict[str, Model]:
    return {name: make() for name, make in MODELS.items() if name not in without}
