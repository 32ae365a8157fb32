"""A whole study: how much does a random agent waste, and how short can its routes be made?

    python docs/study.py OUT_DIR

The agent plays through the toolkit, whose recordings are imported, counted, shortened, merged
with the planner's own routes, and written up as a report and as training data.
"""

import logging
import random
import sys
from pathlib import Path

from arc_agi import Arcade, OperationMode
from arcengine import GameState

import planner

GAME, PLAYS, ACTIONS = "floe", 3, 150
BUDGET = planner.Settings(seconds=None, steps=1500)


def record_random_play(arcade, seed):
    chance = random.Random(seed)
    env = arcade.make(GAME, save_recording=True)
    for _ in range(ACTIONS):
        if env.observation_space.state is GameState.WIN:
            return
        if env.observation_space.state is GameState.GAME_OVER:
            env.reset()
        else:
            env.step(chance.choice(env.action_space))


def main(out):
    [game] = [game for game in planner.list_games() if game.id.startswith(GAME)]
    arcade = Arcade(
        operation_mode=OperationMode.OFFLINE,
        environments_dir=str(game.source.parent),
        recordings_dir=str(out / "recordings"),
        logger=logging.getLogger("study"),
    )
    for seed in range(PLAYS):
        record_random_play(arcade, seed)

    planner.import_recordings(out / "recordings", out=out / "random")
    planner.shorten(out / "random", out=out / "short", settings=BUDGET)
    planner.solve([GAME], out=out / "planner", settings=BUDGET)
    planner.merge([out / "short", out / "planner"], out=out / "best")

    for row in planner.waste(out / "random", against=[out / "best"]).levels:
        wasted = row.no_effect + row.loop + row.failed_attempt
        print(
            f"play {row.play}, level {row.level}: {wasted} of {row.actions} actions wasted; "
            f"shortest known {row.shortest}"
        )
    for name in ("random", "short", "planner", "best"):
        [total] = planner.compare(out / name).totals
        print(f"{name}: {total.cleared} levels, score {total.score:.1f} ({total.kind})")
    planner.report(out / "random", out / "random.html")
    planner.export(out / "best", "npz", out / "data")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
