"""What `--without` may name."""

from planner.explore.searches import frugal, table
from planner.guess.parts import GOALS, MODELS, PLAY_ONLY

MECHANISMS = (
    *GOALS,
    *(name for name in MODELS if name not in PLAY_ONLY),
    *dict.fromkeys(row.name for row in (*table.SEARCHES, *frugal.SEARCHES)),
    *("blind", "encore", "learned-goals", "animation", "aliases", "undo", "shortening"),
    *("goal-distance", "true-state", "compiler", "skipping", "proofs"),
)
