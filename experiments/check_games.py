"""Run `planner check` on a folder of games, and count the verdicts.

python experiments/check_games.py GAMES_DIR [GAME ...] [--seconds 10] [--cpu-time] [--out FILE]

With --cpu-time, budgets count processor time, so that a busy machine gives an idle one's figures.
"""

import argparse
import json
import os
import sys
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

from planner import check, list_games
from planner.checking.outputs import Results, game_as_text
from planner.runs.attempt import warm_up


def cpu_time():
    return time.process_time() + sum(os.times()[2:4])


def budget_by_cpu_time():
    clock = SimpleNamespace(**{**vars(time), "monotonic": cpu_time})
    for name, module in sys.modules.items():
        budgeted = name.startswith(("planner.checking", "planner.search", "planner.planning"))
        if budgeted and getattr(module, "time", None) is time:
            module.time = clock


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--cpu-time", action="store_true")
    parser.add_argument("--out", type=Path, help="write the results here, as JSON")
    options = parser.parse_args()
    warm_up()
    if options.cpu_time:
        budget_by_cpu_time()
    checked = []
    for game in options.names or list_games(options.games_dir):
        started = cpu_time()
        checked.append(check(game, options.games_dir, options.seconds))
        print(f"{game_as_text(checked[-1])}\n{cpu_time() - started:.1f} s of CPU\n", flush=True)
    results = Results(checked, {})
    print(results.summary())
    print(Counter(str(level.verdict) for found in checked for level in found.levels))
    if options.out:
        options.out.write_text(json.dumps(results.as_data(one_game=False)))


if __name__ == "__main__":
    main()
