"""The vector environment's steps a second on one core, beside the toolkit's, under random play.

python experiments/environment_speed.py GAMES_DIR [GAME...] [--envs 8] [--steps 300]

Both take the same actions, draw their frames, and start again after a loss. Times are CPU times, in
the best of three passes. The first pass also holds what is new against CPython.
"""

import argparse
import random
from pathlib import Path
from statistics import geometric_mean
from time import process_time

import numpy as np

from planner.actions import CLICK, RESET, SIZE, Action
from planner.learning.environment import GameVectorEnv, action_number
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.toolkit import GAME_ACTIONS, LocalSession

PASSES = 3


def random_actions(offered: tuple[int, ...], count: int) -> list[Action]:
    chance = random.Random(0)
    kinds = chance.choices([kind for kind in offered if kind != RESET.id], k=count)
    return [
        Action(k, *divmod(chance.randrange(SIZE**2), SIZE) if k == CLICK else ()) for k in kinds
    ]


def time_toolkit(session: LocalSession, actions: list[Action]) -> float:
    env, is_over, began = session.env, True, process_time()
    for action in actions:
        data = {"x": action.x, "y": action.y} if action.id == CLICK else {}
        reply = env.reset() if is_over else env.step(GAME_ACTIONS[action.id], data)
        is_over = reply is not None and reply.state.name in ("GAME_OVER", "WIN")
    return (process_time() - began) / len(actions)


def time_ours(env: GameVectorEnv, actions: list[Action]) -> float:
    batches = np.array([*map(action_number, actions)]).reshape(env.num_envs, -1).T.copy()
    env.reset()
    began = process_time()
    for batch in batches:
        env.step(batch)
    return (process_time() - began) / batches.size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--envs", type=int, default=8)
    parser.add_argument("--steps", type=int, default=300, help="for each environment")
    options = parser.parse_args()
    catalog, rows = open_catalog(options.games_dir), []
    print("| Game | Toolkit, steps/s | Ours, steps/s | Ratio |")
    for game in [catalog.find(name) for name in options.games] or catalog.newest():
        session, env = LocalSession(game), GameVectorEnv(game, options.envs)
        actions = random_actions(session.last.available, options.steps * options.envs)
        passes = [
            (time_toolkit(session, actions[: options.steps]), time_ours(env, actions))
            for _ in range(PASSES)
        ]
        toolkit, ours = (1 / min(times) for times in zip(*passes, strict=True))
        rows.append((toolkit, ours))
        print(f"| {game.id} | {toolkit:,.0f} | {ours:,.0f} | {ours / toolkit:.1f} |", flush=True)
    toolkit, ours = map(geometric_mean, zip(*rows, strict=True))
    print(f"| Geometric mean | {toolkit:,.0f} | {ours:,.0f} | {ours / toolkit:.1f} |")


if __name__ == "__main__":
    main()
