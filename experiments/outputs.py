"""Write the report and every export of a run, read the exports back, and print the sizes.

python experiments/outputs.py RUN_DIR OUT_DIR [--games-dir DIR]
"""

import argparse
import json
import sys
from pathlib import Path

import networkx as nx
import numpy as np
from PIL import Image

import planner

READERS = {
    "recording": ("rows", lambda file: len([*map(json.loads, file.read_text().splitlines())])),
    "gif": ("frames", lambda file: Image.open(file).n_frames),
    "graphml": ("states", lambda file: len(nx.read_graphml(file))),
    "npz": ("actions", lambda file: len(np.load(file)["frames"])),
}


def size(written: planner.Written) -> str:
    megabytes = sum(file.stat().st_size for file in written.files) / 1e6
    return f"{len(written.files):4} files {megabytes:8.2f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--games-dir", type=Path)
    args = parser.parse_args()

    for total in planner.compare(args.run).totals:
        print(f"{total.games} games, {total.cleared} levels, {total.access} access, {total.kind}")
    report = planner.report(args.run, args.out / "report.html", args.games_dir)
    print(f"{'report':10}{size(report)}")
    problems = report.problems
    for format, (unit, count) in READERS.items():
        written = planner.export(args.run, format, args.out / format, args.games_dir)
        print(f"{format:10}{size(written)} {sum(map(count, written.files)):9,} {unit} read back")
        problems += written.problems
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
