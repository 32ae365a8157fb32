"""Sets a known route beside what the search would try. It is for experiments, not for searching."""

import numpy as np

from planner.actions import CLICK, SIZE, Route
from planner.vision.clicks import CLICKS, ClickRanker
from planner.worlds.protocol import Stage


def offered_clicks(stage: Stage, route: Route) -> list[bool]:
    """For each click of `route`, whether some candidate leads to the same frame."""
    ranker, offered = ClickRanker(np.zeros((SIZE, SIZE), np.bool_)), []
    stage.restart()
    before = grid = stage.start.grid
    for action in route:
        here = stage.save()
        frames = set()
        for cell in ranker.candidates(grid, before)[0] if action.id == CLICK else ():
            frames.add(stage.step(CLICKS[cell]).grid.tobytes())
            stage.load(here)
        before, grid = grid, stage.step(action).grid
        offered += [grid.tobytes() in frames] * (action.id == CLICK)
    return offered
