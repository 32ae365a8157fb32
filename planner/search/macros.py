"""Runs of clicks that earlier levels needed, to be tried as single moves."""

from collections.abc import Iterator

from planner.actions import CLICK, Route
from planner.search.graph import Graph
from planner.search.structures import ROOT

LONGEST = 9
EFFECT_FRAMES = 6
"""A click that plays for so long has set something off, and ends its run."""


def find_macros(graph: Graph, route: Route) -> Iterator[Route]:
    """A cell that is clicked twice in a run was clicked by mistake, and taken back."""
    run: Route = ()
    for node, action in zip([ROOT, *graph.walk(ROOT, route)], route, strict=False):
        if action.id == CLICK:
            run = tuple(each for each in run if each != action) if action in run else (*run, action)
        if action.id != CLICK or graph.frames_of(node, action) >= EFFECT_FRAMES:
            yield from [run] * (1 < len(run) <= LONGEST)
            run = ()
