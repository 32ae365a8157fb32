"""First-contact levels and score of the player and of a random policy, over several seeds.

python experiments/live_scores.py OUT [--games-dir DIR] [--max-actions 5000] [--seeds 0 1 2]

Each run goes to OUT/POLICY-SEED. A game that has already been played to its end there is kept.
"""

import argparse
from itertools import takewhile
from pathlib import Path
from statistics import mean, median

from planner.findings import Stop
from planner.live.player import Player
from planner.live.policy import RandomPolicy
from planner.results.solution import Solution, load_solution, solution_path
from planner.results.verify import verify
from planner.runs.play import Rules, play_local
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game

POLICIES = {"player": Player, "random": RandomPolicy}
CUT_OFF = 5
"""Official evaluations end a game once a level has taken this many times the human count."""


def played(game: Game, out: Path, rules: Rules) -> Solution:
    path = solution_path(out, game.id)
    if path.exists() and (kept := load_solution(path)).stop in (Stop.WON, Stop.OUT_OF_STEPS):
        return kept
    solution = play_local(game, out, rules)
    if solution.stop is Stop.INTERRUPTED:
        raise KeyboardInterrupt
    return solution


def cut_off(game: Game, solution: Solution) -> Solution:
    """The play as far as the first level that ran over, scored again by the toolkit."""
    pairs = zip(solution.levels, game.baselines, strict=False)
    within = takewhile(lambda pair: len(pair[0].actions) <= CUT_OFF * pair[1], pairs)
    return verify(game, solution.but(levels=[level for level, _ in within], unfinished=())).solution


def totals(solutions: list[Solution]) -> tuple[int, float]:
    scores = [solution.scorecard.score if solution.scorecard else 0 for solution in solutions]
    return sum(len(solution.levels) for solution in solutions), mean(scores)


def measure(games: list[Game], out: Path, rules: Rules) -> tuple[float, ...]:
    solutions = [played(game, out, rules) for game in games]
    thought = max(solution.cost.seconds for solution in solutions)
    return *totals(solutions), *totals(list(map(cut_off, games, solutions))), thought


def show(name: str, figures: tuple[float, ...]) -> None:
    layout = "{:14} {:6.0f} {:6.2f} {:11.0f} {:10.2f} {:15.0f}s"
    print(layout.format(name, *figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--games-dir", type=Path)
    parser.add_argument("--max-actions", type=int, default=5000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--policies", nargs="+", choices=POLICIES, default=list(POLICIES))
    args = parser.parse_args()
    games = open_catalog(args.games_dir).newest()
    print(f"First contact, api access, {len(games)} games, {args.max_actions} actions a game")
    print(f"{'':14} levels  score  cut levels  cut score  longest thought")
    for name in args.policies:
        rows = []
        for seed in args.seeds:
            rules = Rules(args.max_actions, seed, POLICIES[name])
            rows.append(measure(games, args.out / f"{name}-{seed}", rules))
            show(f"{name} {seed}", rows[-1])
        show(f"{name} median", tuple(map(median, zip(*rows, strict=True))))


if __name__ == "__main__":
    main()
