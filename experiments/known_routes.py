"""Record known routes with the toolkit, import them, and shorten them.

    python experiments/known_routes.py GAMES_DIR ROUTES_DIR OUT [--games ID...]
    python experiments/known_routes.py GAMES_DIR ROUTES_DIR OUT --minimums FILE [--seconds 60]

ROUTES_DIR/<short id>.json lists action ids and [6, x, y]. With `--minimums`, which is JSON as in
{"games": {"<id>": {"minimum": [13, 45]}}}, the routes are shortened too. That is no result of the
planner's own: it starts from other people's routes.
"""

import argparse
import json
import logging
from pathlib import Path

from arc_agi import Arcade, OperationMode
from arcengine import GameAction

import planner


def record(options, files):
    """The toolkit's score for each game."""
    arcade = Arcade(
        operation_mode=OperationMode.OFFLINE,
        environments_dir=str(options.games_dir),
        recordings_dir=str(options.out / "recordings"),
        logger=logging.getLogger("known_routes"),
    )
    card = arcade.open_scorecard()
    for file in files:
        env = arcade.make(file.stem, scorecard_id=card, save_recording=True)
        for action in json.loads(file.read_bytes()):
            kind, *cell = action if isinstance(action, list) else [action]
            env.step(GameAction.from_id(kind), data=dict(zip("xy", cell, strict=False)))
    return {game.id: game.score for game in arcade.close_scorecard(card).environments}


def shorten(options, plays):
    minimums = json.loads(options.minimums.read_bytes())["games"]
    run = planner.shorten(
        options.out / "imported",
        out=options.out / "short",
        games_dir=options.games_dir,
        settings=planner.Settings(options.access, options.seconds, options.steps),
        jobs=options.jobs,
    )
    before = {play.game_id: play.routes for play in plays}
    levels = [
        (len(old), len(new), least)
        for s in run.solutions
        for old, new, least in zip(
            before[s.game_id], s.routes, minimums[s.game_id]["minimum"], strict=False
        )
    ]
    old, new, least = map(sum, zip(*levels, strict=True))
    print(
        f"shortened: {old} to {new} actions, minimum {least}; "
        f"{(old - new) / max(old - least, 1):.0%} of the gap closed; "
        f"{sum(map(len, before.values())) - len(levels)} levels lost, "
        f"{sum(after > was for was, after, _ in levels)} longer",
        *run.problems,
        sep="\n",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("games_dir", "routes_dir", "out", "--minimums"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--games", nargs="+")
    parser.add_argument("--access", type=planner.Access, default=planner.Access.FRAMES)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists, and a resumed run is no measurement")
    files = sorted(options.routes_dir.glob("*.json"))
    scores = record(options, [f for f in files if not options.games or f.stem in options.games])
    run = planner.import_recordings(
        options.out / "recordings", out=options.out / "imported", games_dir=options.games_dir
    )
    same = sum(play.scorecard.score == scores[play.game_id] for play in run.solutions)
    levels = sum(len(play.levels) for play in run.solutions)
    print(f"imported: {levels} levels; the toolkit's score in {same} of {len(scores)} games")
    print(*run.problems, sep="\n")
    if options.minimums:
        shorten(options, run.solutions)


if __name__ == "__main__":
    main()
