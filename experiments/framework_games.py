"""Many games at once inside the real Agents framework, on a competition server on loopback.

They are played twice: as they come, and with a share of all requests answered 429.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import framework
from loopback import real_server

from planner.worlds.catalog.lookup import list_games, short_id


def play(games_dir, folder, share):
    """Prints the framework's cost. Returns each game's levels and actions."""
    rng, refused, closed = random.Random(0), [], []

    def refuse_some(arcade, app):
        @app.before_request
        def refuse():
            refused.append(rng.random() < share)
            return ({"error": "RATE_LIMIT_EXCEEDED"}, 429) if refused[-1] else None

    options = {"extra_api_routes": refuse_some, "on_scorecard_close": closed.append}
    with real_server(games_dir, competition=True, **options) as (url, _):
        began = time.monotonic()
        _, _, usage = os.wait4(framework.start(folder, url).pid, 0)
    if not closed:
        sys.exit((folder / "output").read_text()[-2000:])
    (card,) = closed
    print(
        f"429 for {sum(refused):,} of {len(refused):,} requests: {card.total_environments} games, "
        f"{card.total_levels_completed} levels, {card.total_actions:,} actions, "
        f"score {card.score:.2f}; {usage.ru_maxrss / 1024:.0f} MB at the peak, "
        f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU, {time.monotonic() - began:.0f} s in all",
        flush=True,
    )
    return {game.id: (game.levels_completed, game.actions) for game in card.environments}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", type=Path, help="A checkout of ARC-AGI-3-Agents.")
    parser.add_argument("games_dirs", type=Path, nargs="+")
    parser.add_argument("--games", type=int, default=110, help="How many to take, in order.")
    parser.add_argument("--skip", nargs="*", default=[], help="Games that would hang the server.")
    parser.add_argument("--max-actions", type=int, default=5000)
    parser.add_argument("--shares", type=float, nargs="+", default=[0, 0.2])
    args = parser.parse_args()
    games = [game for folder in args.games_dirs for game in list_games(folder)]
    games = [game for game in games if short_id(game.id) not in args.skip][: args.games]
    with tempfile.TemporaryDirectory() as scratch:
        games_dir, folder = Path(scratch, "games"), Path(scratch, "framework")
        for game in games:
            shutil.copytree(game.source.parent, games_dir / game.id)
        framework.set_up(args.framework, folder, MAX_ACTIONS=args.max_actions)
        first, *others = [play(games_dir, folder, share) for share in args.shares]
    for other in others:
        changed = {game: (first[game], other[game]) for game in first if first[game] != other[game]}
        print(f"Games whose (levels, actions) differ: {changed or 'none'}")


if __name__ == "__main__":
    main()
