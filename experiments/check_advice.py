"""Judge `planner analyse`'s proved answers on every bundled level against brute force.

python experiments/check_advice.py

Every position of each play is judged, so that also checks which of its actions was the fatal one.
"""

import sys
from collections import Counter
from pathlib import Path

from planner.results.analysis import STEPS

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from brute_force import judge_advice
from pars import PAR_ROUTES

PLAYS, RANDOM_MOVES = 3, 66

total = Counter()
for name, routes in PAR_ROUTES.items():
    for index in range(len(routes)):
        judged = judge_advice(name, index, PLAYS, RANDOM_MOVES, STEPS)
        counts = Counter(str(certainty) if holds else "WRONG" for certainty, holds in judged)
        print(f"{name}, level {index + 1}: {dict(counts)}", flush=True)
        total += counts
print(f"{total['WRONG']} wrong of {total.total()}: {dict(total)}")
sys.exit(bool(total["WRONG"]))
