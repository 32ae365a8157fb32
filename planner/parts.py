"""Every goal, model and search, under its `--without` name. Both drivers read this table."""

from collections.abc import Callable, Iterable

from planner.models.model import Model
from planner.planning.beam import widening_beam
from planner.planning.best_first_width import best_first_width
from planner.planning.task import Search
from planner.vision.copies import copy_goals
from planner.vision.goals import Goal, count_goals, hole_goals, place_goals
from planner.vision.scene import Scene

GOALS: dict[str, Callable[[Scene], Iterable[Goal]]] = {
    "count-goals": count_goals,
    "place-goals": place_goals,
    "hole-goals": hole_goals,
    "copy-goals": copy_goals,
}

MODELS: dict[str, Callable[[], Model]] = {}

SEARCHES: dict[str, Search] = {
    "beam": widening_beam,
    "width": best_first_width,
}
