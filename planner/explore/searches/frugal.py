"""The table of searches for access without snapshots, where each way back costs actions."""

from planner.explore.searches import table
from planner.explore.searches.table import QUICK, REGIONS, Row

FEW_MOVES = {"sample": 2}
"""Each further move from one state takes a way back. A beam tries them all, so there is none."""
SEARCHES = (
    Row("events", "novelty", (1.4, 2.4, 0, 0.8), FEW_MOVES),
    Row("regions", "novelty", (1.0, 0, 0, 0.6), REGIONS | FEW_MOVES),
    Row("sweeps", "sweeps", (0.5, 0, 0, 0.4)),
    Row("sweeps", "sweeps", (1.4, 2.4, 0, 0.4), QUICK),
    Row("roam", "roam", (0, 0, 0, 3.0), {"listens": False}),
    Row("doubts", "doubts", (0, 0, 0, 0.25), {"listens": False}),
)
OTHERS = table.OTHERS
