"""Fits the weights in the table of searches, and tests them on games that were left out.

    python experiments/fit_weights.py GAMES [GAMES ...] --steps 1000000 --rounds 2

In each round every game is searched. A search gains weight if it found a greater share of the
winning routes' states than its share of the work, and hard levels count most. Every third game is
left out of the fit. The last table is printed in the form of explore/searches/table.py.
"""

import argparse
import multiprocessing
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from planner import Access, Settings, list_games
from planner.explore.context import GameContext
from planner.explore.searches import table
from planner.runs.attempt import attempt, warm_up

HARD = 200_000
"""A level that took less work counts for less."""
PRIOR, PACE, LEAST_WEIGHT = 0.25, 0.8, 0.08
"""The levels' worth of evidence that a weight is right, and how far one round moves it."""


@dataclass
class Trial:
    """It listens to one game's search."""

    levels: int = 0
    found: Counter = field(default_factory=Counter)
    spent: Counter = field(default_factory=Counter)

    def cleared(self, levels) -> None:
        self.levels = len(levels)

    def progress(self, level, cost) -> None:
        pass

    def note(self, finders, entries, work) -> None:
        worth, total = min(1.0, work / HARD), sum(entry.work for entry in entries) or 1
        for entry in finders:
            self.found[entry.method, entry.style] += worth / len(finders)
        for entry in entries:
            self.spent[entry.method, entry.style] += worth * entry.work / total


def run(order) -> Trial:
    game, settings = order
    trial, reward = Trial(), GameContext.reward
    GameContext.reward = lambda context, *heard: (trial.note(*heard), reward(context, *heard))
    attempt(game, settings, [], trial)
    return trial


def refitted(trials: list[Trial]) -> tuple[table.Row, ...]:
    found = sum((trial.found for trial in trials), Counter())
    spent = sum((trial.spent for trial in trials), Counter())

    def weight(row: table.Row, role: table.Role) -> float:
        key = row.name, row.style(role)
        fitted = row.weights[role] * ((found[key] + PRIOR) / (spent[key] + PRIOR)) ** PACE
        return round(fitted, 2) if fitted >= LEAST_WEIGHT else 0

    rows = [
        row._replace(weights=tuple(weight(row, r) for r in table.Role)) for row in table.SEARCHES
    ]
    return tuple(row for row in rows if any(row.weights))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, nargs="+")
    parser.add_argument("--only", nargs="*", default=[], help="the short ids of the games to use")
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    games = [game for folder in args.games for game in list_games(folder)]
    games = [game for game in games if not args.only or game.id.split("-")[0] in args.only]
    warm_up()
    for number in range(args.rounds):
        without = frozenset({"shortening", "proofs"})
        settings = Settings(
            Access.ENGINE, args.seconds, args.steps, args.seed + number, without=without
        )
        with multiprocessing.get_context("fork").Pool(args.jobs, maxtasksperchild=1) as pool:
            trials = pool.map(run, [(game, settings) for game in games], chunksize=1)
        fitted, left_out = [t for i, t in enumerate(trials) if i % 3], trials[::3]
        print(*(f"{g.id[:4]}={t.levels}" for g, t in zip(games, trials, strict=True)))
        print(
            f"round {number}: {sum(t.levels for t in fitted)} levels in the fitted games,", end=" "
        )
        print(f"{sum(t.levels for t in left_out)} in those left out")
        table.SEARCHES = refitted(fitted)
        for row in table.SEARCHES:
            print(
                f"    Row({row.name!r}, {row.kind!r}, {row.weights}, {row.options}, {row.facts}),",
                flush=True,
            )


if __name__ == "__main__":
    main()
