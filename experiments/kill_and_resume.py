"""SIGKILL `planner solve` at random moments, resume each time, and look for damage.

python experiments/kill_and_resume.py [GAME...] [--games-dir DIR] [--kills 20]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import planner

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from unruly import alive


def saved_levels(out: Path) -> dict[str, int]:
    """Raises if any file is unreadable."""
    for sidecar in out.glob("*/search.json"):
        json.loads(sidecar.read_bytes())
    solutions = map(planner.load_solution, out.glob("*/solution.json"))
    return {solution.game_id: len(solution.levels) for solution in solutions}


def last_write(out: Path) -> int:
    return max((path.stat().st_mtime_ns for path in out.glob("*/solution.json")), default=0)


def kill_after(command: list[str], out: Path, seconds: float, everything: bool) -> tuple[bool, int]:
    """Whether the command was still running, and how many of its processes outlived it by 5 s."""
    before = last_write(out)
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while last_write(out) == before and process.poll() is None:  # A kill in start-up shows little.
        time.sleep(0.01)
    time.sleep(seconds)
    if process.poll() is not None:
        return False, 0
    family = process.children(recursive=True)
    for victim in [process, *family] if everything else [process]:
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    process.wait()
    _, left = psutil.wait_procs(family, timeout=5)
    return True, sum(map(alive, left))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--games-dir")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--within", type=float, default=2, help="seconds after the first write")
    args, rng = parser.parse_args(), random.Random(0)

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        where = ["--games-dir", args.games_dir] if args.games_dir else []
        games = args.games or [game.id for game in planner.list_games(args.games_dir)]
        solve = [sys.executable, "-m", "planner", "solve", *where, "--out", folder]
        solve += ["--jobs", "2", "--seconds", "2"]
        before: dict[str, int] = {}
        kills = lost = survivors = 0
        while kills < args.kills:
            rng.shuffle(games)  # So that each kill falls among new levels.
            moment = rng.uniform(0, args.within)
            killed, left = kill_after([*solve, *games], out, moment, everything=kills % 2 == 1)
            after = saved_levels(out)
            lost += sum(max(0, count - after.get(game, 0)) for game, count in before.items())
            kills, survivors, before = kills + killed, survivors + left, after
            event = f"kill {kills}" if killed else "ended first"
            print(f"{event} at {moment:.1f} s: {sum(after.values())} levels saved", flush=True)
        subprocess.run([*solve, *games], check=True, capture_output=True)
        final = saved_levels(out)
        lost += sum(max(0, count - final[game]) for game, count in before.items())
        faults = sum(bool(replay.fault) for replay in planner.replay(out, args.games_dir))

    print(f"{kills} kills: {lost} levels lost, every file readable, {survivors} processes left")
    print(f"after the last resume: {sum(final.values())} levels, {faults} replay faults")
    return int(bool(lost or survivors or faults))


if __name__ == "__main__":
    sys.exit(main())
