"""Judge `planner check`'s verdicts on generated games against brute force on fresh games.

python experiments/check_proofs.py [--games 1000] [--first 0] [--seconds 0.5] [--cpu-time]
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from check_games import budget_by_cpu_time

from planner.runs.attempt import warm_up

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from hiding import judge, make_game


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first game's seed")
    parser.add_argument("--seconds", type=float, default=0.5)
    parser.add_argument("--cpu-time", action="store_true")
    options = parser.parse_args()
    warm_up()
    if options.cpu_time:
        budget_by_cpu_time()
    verdicts, false = Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.first, options.first + options.games):
            made = make_game(seed, Path(folder, str(seed)))
            judged = judge(made, options.seconds)
            verdicts.update(str(verdict) for verdict, _ in judged)
            false += sum(not true for _, true in judged)
            said = ", ".join(verdict + " (FALSE)" * (not true) for verdict, true in judged)
            print(f"{seed} {made.place}: {said}", flush=True)
    print(f"{false} false of {verdicts.total()} verdicts: {dict(verdicts)}")
    sys.exit(bool(false))


if __name__ == "__main__":
    main()
