"""Solve with --jobs, then on a loopback Dask cluster that loses a worker, at equal --steps.

python experiments/dask_parity.py [GAME...] [--games-dir DIR] [--steps 5000]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import planner

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from dask_cluster import dask_cluster


class Saboteur(planner.Watcher):
    """Kills a busy Dask worker once some game has saved a level."""

    def __init__(self, workers) -> None:
        self.workers, self.killed = workers, False

    def update(self, solution: planner.Solution, spent: planner.Cost) -> None:
        if solution.levels and not self.killed and self.workers[0].children():
            self.killed = True
            self.workers[0].kill()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--games-dir")
    parser.add_argument("--steps", type=int, default=5000)
    args = parser.parse_args()
    batch = {
        "games_dir": args.games_dir,
        "settings": planner.Settings(seconds=None, steps=args.steps),
    }

    with tempfile.TemporaryDirectory() as folder:
        local = planner.solve(args.games, out=Path(folder, "jobs"), jobs=2, **batch)
        with dask_cluster(workers=2) as (address, workers):
            saboteur, out = Saboteur(workers), Path(folder, "dask")
            dask = planner.solve(args.games, out=out, scheduler=address, watcher=saboteur, **batch)

    same = 0
    for a, b in zip(local.solutions, dask.solutions, strict=True):
        equal = (a.routes, a.cost.steps, a.stop) == (b.routes, b.cost.steps, b.stop)
        same += equal
        print(
            f"{a.game_id:15} {len(a.levels)} levels, {a.stop}: {'same' if equal else 'DIFFERENT'}"
        )
    levels = sum(len(solution.levels) for solution in dask.solutions)
    print(f"{same} of {len(local.solutions)} games the same, {levels} levels")
    print(f"a Dask worker was {'killed' if saboteur.killed else 'NOT killed'} mid-run")
    return int(same != len(local.solutions) or not saboteur.killed)


if __name__ == "__main__":
    sys.exit(main())
