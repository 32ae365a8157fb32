"""What a mechanism is worth: the same games and steps, with it and without it.

    python experiments/ablations.py GAMES_DIR NAME=GAME,GAME... [--access A] [--steps 20000]

NAME is as for `planner solve --without`. Join several with + to switch them off together.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from planner import Access, Settings, solve


def run(games, options, settings):
    with tempfile.TemporaryDirectory() as out:
        done = solve(
            games, out=out, games_dir=options.games_dir, settings=settings, jobs=options.jobs
        )
    return {solution.game_id.partition("-")[0]: solution for solution in done.solutions}


def describe(solution):
    per_state = solution.cost.steps / max(solution.cost.states, 1)
    clearing = sum(level.cost.steps for level in solution.levels)
    actions = sum(map(len, solution.routes))
    return f"{len(solution.levels)} | {clearing:,} | {actions} | {per_state:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--access", type=Access, default=Access.FRAMES)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    cases = {name: games.split(",") for name, games in (case.split("=") for case in options.cases)}
    settings = Settings(options.access, seconds=None, steps=options.steps)
    whole = run(sorted({game for games in cases.values() for game in games}), options, settings)
    columns = "levels | steps to clear them | actions | steps per state"
    print(f"| Without | Game | With: {columns} | Without: {columns} |\n|---|---" + "|--:" * 8 + "|")
    for name, games in cases.items():
        less = run(games, options, replace(settings, without=frozenset(name.split("+"))))
        for game in games:
            print(
                f"| {name} | {game} | {describe(whole[game])} | {describe(less[game])} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
