"""Solve a folder of games, and print the figures that the docs quote.

    python experiments/benchmark.py GAMES_DIR OUT [--access A] [--seconds 60] [--jobs 2] [--seed N]
    python experiments/benchmark.py GAMES_DIR OUT... --table

`--minimums FILE` is JSON, {"games": {"<id>": {"minimum": [13, 45]}}}. It is read after the search.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from planner import Access, Settings, Stop, compare, solve
from planner.results.solution import load_run


def summary(out, minimums):
    solutions = list(load_run(out)[0].values())
    (total,) = compare(out).totals
    steps = sum(s.cost.steps for s in solutions)
    figures = {
        "levels": f"{total.cleared} of {total.level_count}",
        "score": f"{total.score:.1f}",
        "games with a level": sum(bool(s.levels) for s in solutions),
        "games won": sum(s.stop is Stop.WON for s in solutions),
        "failed": sum(s.stop is Stop.FAILED for s in solutions),
        "steps": f"{steps:,}",
        "deaths per 1,000": f"{1000 * sum(s.cost.deaths for s in solutions) / max(steps, 1):.1f}",
        "backtracks": dict(sum((Counter(s.cost.backtracks) for s in solutions), Counter())),
        "peak MB": max(s.peak_memory_mb or 0 for s in solutions),
    }
    if minimums:
        ours = sum(len(route) for s in solutions for route in s.routes)
        least = sum(sum(minimums[s.game_id]["minimum"][: len(s.levels)]) for s in solutions)
        figures["over the minimum"] = f"{ours / least - 1:.1%} ({ours} against {least})"
    return "; ".join(f"{name}: {value}" for name, value in figures.items())


def print_table(outs):
    runs = [{game.game_id: game for game in compare(out).games} for out in outs]
    print(f"| Game | Levels | {' | '.join(out.name for out in outs)} |")
    print("|---" + "|--:" * (len(outs) + 1) + "|")
    for game_id, game in runs[0].items():
        cleared = " | ".join(str(run[game_id].cleared) for run in runs)
        print(f"| {game_id.partition('-')[0]} | {game.level_count} | {cleared} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("outs", type=Path, nargs="+")
    parser.add_argument("--access", type=Access, default=Access.FRAMES)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", nargs="+", default=[])
    parser.add_argument("--minimums", type=Path)
    parser.add_argument("--table", action="store_true", help="only read finished runs")
    options = parser.parse_args()
    if options.table:
        print_table(options.outs)
    elif (out := options.outs[0]).exists():
        parser.error(f"{out} exists, and a resumed run is no measurement")
    else:
        without = frozenset(options.without)
        settings = Settings(options.access, options.seconds, seed=options.seed, without=without)
        solve(out=out, games_dir=options.games_dir, settings=settings, jobs=options.jobs)
    minimums = json.loads(options.minimums.read_bytes())["games"] if options.minimums else None
    for out in options.outs:
        print(f"{out.name}: {summary(out, minimums)}")


if __name__ == "__main__":
    main()
