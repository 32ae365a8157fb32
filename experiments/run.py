"""Runs configurations on tasks, and prints one table. Finished trials are kept and not run again.

    python experiments/run.py GAMES OUT.jsonl [TASK ...] --config 'access=engine steps=30000'

A task is a game (`ls20`), one level of it (`ls20:7`), or every level of it (`ls20:*`); the default
is every game. A level is entered by the routes in `--routes`: GAME.json, a list of action ids and
[6, x, y] clicks. `checkout=DIR` in a configuration measures another copy of the planner.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, mean

TRIALS = Path(__file__).with_name("trials.py")


def read(out: Path) -> list[dict]:
    return [json.loads(line) for line in out.read_text().splitlines()] if out.exists() else []


def cell(row: dict) -> str:
    if ":" not in row["task"]:
        return f"{len(row['lengths'])}{'*' * row['won']}"
    if row["lengths"]:
        return f"{row['lengths'][0]} in {row['steps']:,}"
    return "no" + (f", last {row['tail']}; {row['offered']}" if "tail" in row else "")


def table(rows: list[dict], configs: list[str], tasks: list[str]) -> str:
    """A game's cell is its levels, starred if won. A level's is its actions and the steps taken.

    Slashes part the seeds. Counts are summed over them.
    """
    found: dict[str, dict[str, list[dict]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: (row["task"], row["seed"])):
        if not tasks or row["task"] in tasks or row["task"].split(":")[0] + ":*" in tasks:
            found[row["task"]][row["config"]].append(row)
    lines = [["Task", *configs], ["---"] * (1 + len(configs))]
    for task, by_config in found.items():
        lines.append([task, *(" / ".join(map(cell, by_config[c])) for c in configs)])
    columns = [[row for each in found.values() for row in each[c]] for c in configs]
    for name, total in TOTALS.items():
        lines.append([name, *(total(column) if column else "" for column in columns)])
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


TOTALS = {
    "Levels": lambda rows: str(sum(len(row["lengths"]) for row in rows)),
    "Within five times human": lambda rows: str(sum(row["in time"] for row in rows)),
    "With a level": lambda rows: str(sum(bool(row["lengths"]) for row in rows)),
    "Actions": lambda rows: str(sum(sum(row["lengths"]) for row in rows)),
    "Mean score": lambda rows: f"{mean(row['score'] for row in rows):.2f}",
    "Steps": lambda rows: f"{sum(row['steps'] for row in rows):,}",
    "Steps a CPU second": lambda rows: (
        f"{sum(row['steps'] for row in rows) / sum(row['seconds'] for row in rows):,.0f}"
    ),
    "The same, as a geometric mean": lambda rows: (
        f"{geometric_mean(max(row['steps'], 1) / row['seconds'] for row in rows):,.0f}"
    ),
    "Longest, in CPU seconds": lambda rows: f"{max(row['seconds'] for row in rows):.0f}",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--config", action="append", required=True, help="see trials.Config")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--routes", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    for config in args.config:  # A process each, since each may import another checkout.
        done = [[row["task"], row["seed"]] for row in read(args.out) if row["config"] == config]
        order = json.dumps({**vars(args), "config": config, "done": done}, default=str)
        subprocess.run([sys.executable, TRIALS, order], check=True)
    rows = [r for r in read(args.out) if r["config"] in args.config and r["seed"] in args.seeds]
    print(table(rows, args.config, args.tasks))


if __name__ == "__main__":
    main()
