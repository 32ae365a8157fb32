"""Solve the bundled games beside copies that hang, eat memory and crash on level 2.

python experiments/unruly_batch.py [--seconds 10] [--jobs 2]
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

import planner
from planner.worlds.catalog.lookup import BUNDLED, bundled_games

FAULTS = {
    "hangs": "__import__('time').sleep(10**6)",  # Compiled, an endless loop is just a dead end.
    "eats": "[b'x' * 2**24 for _ in range(400)]",
    "crashes": "__import__('os').abort()",
}
UNRULY = """

class Unruly({base}):
    def step(self):
        if self.level_index == 1:
            {fault}
        super().step()
"""


def write_games(folder: Path) -> None:
    shutil.copytree(BUNDLED, folder)
    game = bundled_games()[0]
    for name, fault in FAULTS.items():
        (folder / name).mkdir()
        source = game.source.read_text() + UNRULY.format(base=game.class_name, fault=fault)
        (folder / name / "unruly.py").write_text(source)
        metadata = {"game_id": f"{name}-v1", "class_name": "Unruly"}
        (folder / name / "metadata.json").write_text(json.dumps(metadata))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        games, out = Path(folder, "games"), Path(folder, "run")
        write_games(games)
        settings, started = planner.Settings(seconds=args.seconds), time.monotonic()
        run = planner.solve(out=out, games_dir=games, settings=settings, jobs=args.jobs)
        took = time.monotonic() - started

    for s in run.solutions:
        print(f"{s.game_id:11} {len(s.levels)}/{s.level_count} {s.stop:7} {s.detail}")
    allowed = args.seconds * -(-len(run.solutions) // args.jobs)
    print(f"{took:.0f} s, of the {allowed:.0f} s that the budgets add up to")
    failed = [s for s in run.solutions if s.stop is not planner.Stop.WON]
    kept = all(len(s.levels) == 1 and s.stop is planner.Stop.FAILED for s in failed)
    return int(not (kept and len(failed) == len(FAULTS) and took < allowed))


if __name__ == "__main__":
    sys.exit(main())
