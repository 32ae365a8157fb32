"""The table of searches for access without snapshots, where each way back costs actions."""

from planner.explore.searches import table
from planner.explore.searches.table import ALONE, CHECK, GUESS, Row

ONE_MOVE = {"sample": 1}
"""Each further move from one state takes a way back. A beam tries them all, so there is none."""
SEARCHES = (
    Row("roam", "roam", {CHECK: 2.8, GUESS: 7.0, ALONE: 1.4}, ONE_MOVE),
    Row("regions", "roam", {CHECK: 1.0, ALONE: 0.85}, table.REGIONS | ONE_MOVE),
    Row("doubts", "doubts", {ALONE: 0.15}, {"listens": False}),
)
OTHERS = table.OTHERS | {"breadth": 0.1, "encore": 4.0, "models": 3.0, "own": 4.0}
TURN = 5000
"""Turns are long, since each may begin with a replay to where the search had been."""
