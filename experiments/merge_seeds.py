"""Solve with three seeds, merge the runs, and check the merge against each of them.

python experiments/merge_seeds.py GAMES_DIR OUT [--games ID...] [--steps 30000]
"""

import argparse
from pathlib import Path

import planner

SEEDS = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--games", nargs="+", default=[])
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    runs = [options.out / f"seed-{seed}" for seed in range(SEEDS)]
    for seed, run in enumerate(runs):
        settings = planner.Settings(seconds=None, steps=options.steps, seed=seed)
        planner.solve(
            options.games,
            out=run,
            games_dir=options.games_dir,
            settings=settings,
            jobs=options.jobs,
        )
    merged = planner.merge(runs, out=options.out / "merged", games_dir=options.games_dir)
    for run in runs:
        change = planner.compare_runs(run, options.out / "merged")
        kinds = [level.change for level in change.changes]
        counts = ", ".join(f"{kinds.count(k)} {k}" for k in ("gained", "shorter", "lost", "longer"))
        print(f"{run.name}: {change.a.cleared} levels, merged {change.b.cleared}; {counts}")
    notes = [f"{each.game_id}: {note}" for each in merged.solutions for note in each.notes]
    print(*notes, *merged.problems, sep="\n")


if __name__ == "__main__":
    main()
