"""Random play with rewinds on the simulator, against straight play of the unmodified engine.

    python experiments/differential.py GAMES_DIR [GAME...] [--steps 10000]

Play is spread over all levels, which both sides reach with `set_level`. A step counts when it is
compared: frame, state, level count, available actions and length of the animation.
"""

import argparse
import random
import sys
from pathlib import Path

from deep_levels import starting_at

from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.selfcheck import first_difference, take_walk
from planner.worlds.simulator.stage import SimulatorStage
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession


def compare(game: Game, steps: int, seed: int) -> tuple[str, int, list[str]]:
    """The tier that the self-check chose, the steps compared, and where the two sides differed."""
    rng = random.Random(seed)
    count = LocalSession(game).level_count
    tier = SnapshotWorld(game).enter([]).tier
    compared, faults = 0, []
    for level in range(count):
        with starting_at(game, level) as deep:
            stage = SimulatorStage(deep, tier=tier)
            while compared < steps * (level + 1) / count:
                walk = take_walk(deep, 0, [], rng, frames=min(steps, 1500))
                compared += max(1, len(walk.actions))
                if (index := first_difference(stage, walk, rng)) is not None:
                    faults.append(f"level {level + 1} action {index}")
    return tier.name.lower(), compared, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    catalog = open_catalog(options.games_dir)
    print("| Game | Tier | Steps | Differences |\n|---|---|--:|---|")
    failed = False
    for game in [catalog.find(name) for name in options.games] or catalog.newest():
        tier, compared, faults = compare(game, options.steps, options.seed)
        print(f"| {game.id} | {tier} | {compared} | {'; '.join(faults) or 0} |", flush=True)
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
