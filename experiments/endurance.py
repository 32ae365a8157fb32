"""Whether a long search keeps its pace and its memory cap, and what a second core adds.

    python experiments/endurance.py long GAMES_DIR GAME... [--seconds 600] [--memory 2000]
    python experiments/endurance.py cores GAMES_DIR GAME... [--seconds 60]

Both run `solve` with frames access, one game at a time, into a folder that is thrown away.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from planner import Cost, Settings, Solution, Watcher, solve


class Readings(Watcher):
    def __init__(self) -> None:
        self.costs: list[Cost] = []

    def update(self, solution: Solution, spent: Cost) -> None:
        self.costs.append(replace(spent))

    def rate(self, since: float, until: float) -> float:
        """Steps a second between two times."""
        first, last = (min(self.costs, key=lambda c: abs(c.seconds - t)) for t in (since, until))
        return (last.steps - first.steps) / (last.seconds - first.seconds)


def run(games_dir: Path, game: str, settings: Settings, jobs: int) -> tuple[Solution, Readings]:
    readings = Readings()
    with tempfile.TemporaryDirectory() as out:
        done = solve(
            [game], out=out, games_dir=games_dir, settings=settings, jobs=jobs, watcher=readings
        )
    return done.solutions[0], readings


def print_long(games_dir: Path, games: list[str], settings: Settings) -> None:
    print(
        "| Game | Seconds | States | Steps/s, first tenth | Steps/s, all | Kept "
        "| Steps/s, last tenth | Peak MB | Cap MB |\n|---" + "|--:" * 8 + "|"
    )
    for game in games:
        solution, readings = run(games_dir, game, settings, jobs=1)
        cost = solution.cost
        early, whole = readings.rate(0, cost.seconds / 10), cost.steps / cost.seconds
        late = readings.rate(cost.seconds * 0.9, cost.seconds)
        print(
            f"| {game} | {cost.seconds:.0f} | {cost.states:,} | {early:,.0f} | {whole:,.0f} "
            f"| {whole / early:.0%} | {late:,.0f} | {solution.peak_memory_mb} "
            f"| {settings.memory_mb} |",
            flush=True,
        )


def print_cores(games_dir: Path, games: list[str], settings: Settings) -> None:
    print("| Game | States, 1 job | States, 2 jobs | Ratio | Levels |\n|---" + "|--:" * 4 + "|")
    for game in games:
        one, two = (run(games_dir, game, settings, jobs)[0] for jobs in (1, 2))
        print(
            f"| {game} | {one.cost.states:,} | {two.cost.states:,} "
            f"| {two.cost.states / one.cost.states:.2f} "
            f"| {len(one.levels)} and {len(two.levels)} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["long", "cores"])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--seconds", type=float, help="600 for long, 60 for cores")
    parser.add_argument("--memory", type=int, default=2000, help="the cap, in MB")
    options = parser.parse_args()
    table, seconds = (print_long, 600) if options.what == "long" else (print_cores, 60)
    settings = Settings(seconds=options.seconds or seconds, memory_mb=options.memory)
    table(options.games_dir, options.games, settings)


if __name__ == "__main__":
    main()
