"""Every goal, model and search, under its `--without` name. Both drivers read this table."""

from collections.abc import Callable

from planner.goals.copies import copy_goals
from planner.goals.counts import count_goals
from planner.goals.fits import fit_goals
from planner.goals.goal import GoalKind
from planner.goals.holes import hole_goals
from planner.goals.places import place_goals
from planner.goals.slots import slot_goals
from planner.models.drawing import DrawingModel
from planner.models.model import Model
from planner.models.movement.model import MovementModel
from planner.models.patches import PatchModel
from planner.models.permutation import PermutationModel
from planner.models.stamps import StampModel
from planner.models.toggles import ToggleModel
from planner.models.tours import TourModel
from planner.planning.beam import widening_beam
from planner.planning.best_first_width import best_first_width
from planner.planning.restarts import restarting
from planner.planning.surprise import most_surprising
from planner.planning.task import Search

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
    "toggles": ToggleModel,
    "stamps": StampModel,
}

GUESSING_MODELS: dict[str, Callable[[], Model]] = {
    "drawing": DrawingModel,
    "tours": TourModel,
}
"""They try whole solutions, each from the level's start, so `play` turns to them last."""

PLAY_MODELS: dict[str, Callable[[], Model]] = {
    **MODELS,
    "movement": MovementModel,
    "patches": PatchModel,
}
"""The last two save actions, which is of no use where exploring is free."""

SEARCHES: dict[str, Search] = {
    "beam": widening_beam,
    "width": best_first_width,
    "events": most_surprising,
    "restarts": restarting,
}

MECHANISMS = (
    *GOALS,
    *MODELS,
    *GUESSING_MODELS,
    *SEARCHES,
    *("learned-goals", "animation", "sweeps", "leaps", "reach", "roam", "blind", "encore"),
    *("detours", "aliases", "marks", "undo", "shortening", "goal-distance", "true-state"),
)
"""What `Settings.without` may name."""
RETIRED = ("novelty", "coverage", "facts", "exact-clicks")
"""Names that are still accepted, though there is nothing left to switch off."""
