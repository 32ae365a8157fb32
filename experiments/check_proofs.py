"""Judge `planner check`'s verdicts on generated games against brute force on fresh games.

python experiments/check_proofs.py [--games 1000] [--first 0] [--steps 20000] [--jobs 2]
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from planner.runs.attempt import warm_up
from planner.worlds.supervision import supervise_each

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from hiding import judge, make_game


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first game's seed")
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    warm_up()
    verdicts, false = Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        seeds = range(options.first, options.first + options.games)
        games = [make_game(seed, Path(folder, str(seed))) for seed in seeds]
        for ended in supervise_each(lambda made: judge(made, options.steps), games, options.jobs):
            judged = ended.result or [(f"failed: {ended.problem}", False)]
            verdicts.update(str(verdict) for verdict, _ in judged)
            false += sum(not true for _, true in judged)
            said = ", ".join(verdict + " (FALSE)" * (not true) for verdict, true in judged)
            print(f"{ended.item.game.source.parent.name} {ended.item.place}: {said}", flush=True)
    print(f"{false} false of {verdicts.total()} verdicts: {dict(verdicts)}")
    sys.exit(bool(false))


if __name__ == "__main__":
    main()
