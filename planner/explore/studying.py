"""Asks engine access how a graph's states should be told apart, and charges the work."""

from planner.actions import CLICK
from planner.explore.context import GameContext
from planner.explore.sampling import sample_plays
from planner.explore.states import Graph
from planner.explore.structures import NodeId
from planner.worlds.protocol import Sensing, Skipping

STUDY_STEPS, STUDY_STEP_WORK = 2000, 3
"""About what a study takes, and the work of each of its steps beyond the game's own."""
MOST_SPLIT, FEW_SPLITS = 2.5, 100
"""The states that the memory may make of each frame, and so many more in all."""


class Studied:
    """A study that has been made. `found` is None if the graph's lens still holds."""

    def __init__(
        self,
        graph: Graph,
        context: GameContext,
        best: list[NodeId],
        may_skip: bool,
        keeps_all: bool,
    ) -> None:
        stage, self._meter = graph.stage, graph.meter
        assert stage.insight and stage.insight.study and isinstance(stage, Skipping)
        plays = sample_plays(graph, context.chance, best)
        steps, effort = stage.steps, stage.effort
        has_clicked = any(action.id == CLICK for action in context.earlier_actions)
        self.found: Sensing | None = stage.insight.study(
            plays, graph.lens.mask, may_skip, keeps_all, graph.clicks_matter or has_clicked
        )
        self.steps, self._effort = stage.steps - steps, stage.effort - effort
        graph.restart()

    def charge(self) -> None:
        """Call it once the graph has been replaced, since the budget may end here."""
        self._meter.charge(self.steps, self.steps * STUDY_STEP_WORK + self._effort / 700)


def can_study(graph: Graph) -> bool:
    stage = graph.stage
    return bool(stage.insight and stage.insight.study and isinstance(stage, Skipping))


def fits(graph: Graph, step_work: float) -> bool:
    """A study cannot be stopped, so it must fit well into what is left of the budget."""
    return STUDY_STEPS * step_work <= graph.meter.work_left / 2


def splits_in_vain(graph: Graph) -> bool:
    """Whether the memory makes many states of one frame, with no sign that it matters."""
    return bool(graph.head.drawn > MOST_SPLIT * graph.head.looks + FEW_SPLITS)
