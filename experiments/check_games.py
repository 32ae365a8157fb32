"""Count the verdicts in the output of `planner check --json`, and list each denial.

python experiments/check_games.py RESULTS.json
"""

import json
import sys
from collections import Counter
from pathlib import Path

games = json.loads(Path(sys.argv[1]).read_bytes())["games"]
levels = [(game["game_id"], level) for game in games for level in game["levels"]]
verdicts = Counter(level["verdict"] for _, level in levels)
for name, level in levels:
    if level["verdict"].startswith("no win"):
        print(f"{name}, level {level['level']}: {level['verdict']}: {level['detail']}")
decided = len(levels) - verdicts["unknown"]
print(f"{decided} of {len(levels)} levels decided ({decided / len(levels):.1%}): {dict(verdicts)}")
