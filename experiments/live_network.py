"""Play games locally, through the toolkit's server on 127.0.0.1, and through a failing proxy.

python experiments/live_network.py GAME... [--games-dir DIR] [--max-actions 500] [--faults 0.05]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from planner.results.solution import Solution
from planner.runs.play import Rules, play_local, play_remote
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.remote.card import Card
from planner.worlds.remote.client import Server

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from loopback import at_random, faulty_proxy, real_server


def through_server(
    args: argparse.Namespace, game_ids: list[str], out: Path, competition: bool, rate: float
) -> list[Solution]:
    with (
        real_server(args.games_dir, competition) as (url, _),
        faulty_proxy(url, at_random(rate, args.seed)) as (proxy, faults),
    ):
        card = Card(Server(proxy if rate else url, first_wait=0.001), [])
        solutions = play_remote(card, game_ids, out, Rules(args.max_actions, args.seed))
    mode = "competition" if competition else "ordinary"
    print(f"{mode} server, {faults.total() - faults[None]} requests faulted")
    return solutions


def show(solution: Solution, local: Solution) -> None:
    same = (solution.routes, solution.unfinished) == (local.routes, local.unfinished)
    score = solution.scorecard.score if solution.scorecard else 0
    print(
        f"  {solution.game_id:16} {len(solution.levels)} levels, score {score:5.2f}, "
        f"{'the same' if same else 'other'} actions {[len(r) for r in solution.routes]} "
        f"{solution.detail}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--games-dir", type=Path, required=True)
    parser.add_argument("--max-actions", type=int, default=500)
    parser.add_argument("--faults", type=float, default=0.05)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    games = list(map(open_catalog(args.games_dir).find, args.games))
    print(f"First contact, api access, {args.max_actions} actions a game\nlocal")
    with tempfile.TemporaryDirectory() as folder:
        out, rules = Path(folder), Rules(args.max_actions, args.seed)
        local = {game.id: play_local(game, out, rules) for game in games}
        for solution in local.values():
            show(solution, solution)
        for competition, rate in (True, 0), (False, args.faults), (True, args.faults):
            for solution in through_server(args, list(local), out, competition, rate):
                show(solution, local[solution.game_id])


if __name__ == "__main__":
    main()
