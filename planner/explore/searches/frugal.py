"""The table of searches for access without snapshots, where each way back costs actions."""

from planner.explore.searches import table
from planner.explore.searches.table import Row

ONE_MOVE = {"sample": 1}
"""Each further move from one state takes a way back. A beam tries them all, so there is none."""
SEARCHES = (
    Row("roam", "roam", (2.8, 7.0, 0, 1.4, 0, 0), ONE_MOVE),
    Row("regions", "roam", (1.0, 0, 0, 0.85, 0, 0), table.REGIONS | ONE_MOVE),
    Row("doubts", "doubts", (0, 0, 0, 0.15, 0, 0), {"listens": False}),
)
OTHERS = table.OTHERS | {"breadth": 0.1, "encore": 4.0, "models": 3.0, "own": 4.0}
TURN = 5000
"""Turns are long, since each may begin with a replay to where the search had been."""
