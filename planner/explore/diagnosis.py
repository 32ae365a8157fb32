"""Sets a known route beside what the search would try. It is for experiments, not for searching."""

from planner.actions import CLICK, Observation, Route
from planner.explore.clicks import CLICKS, Ranker
from planner.worlds.protocol import Stage


def offered_clicks(stage: Stage, route: Route) -> list[bool]:
    """For each click of `route`, whether some candidate has the same outcome."""
    ranker, offered = Ranker(), []
    stage.restart()
    before = grid = stage.start.grid
    for action in route:
        here = stage.save()
        outcomes = set()
        for cell in ranker.candidates(grid, before=before)["cell"] if action.id == CLICK else ():
            outcomes.add(_outcome(stage.step(CLICKS[cell])))
            stage.load(here)
        seen = stage.step(action)
        before, grid = grid, seen.grid
        offered += [_outcome(seen) in outcomes] * (action.id == CLICK)
    return offered


def _outcome(seen: Observation) -> tuple[bytes, int]:
    return seen.grid.tobytes(), seen.levels
