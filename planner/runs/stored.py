"""The rule for writing over a stored solution: nothing that it holds may be lost.

A file for another game or seed is left alone, a better result is never replaced by a worse one,
and a file that cannot be taken over whole is copied first.
"""

import itertools
import shutil
from pathlib import Path

from planner.errors import PlannerError
from planner.files import replacing
from planner.results.solution import Solution, load_solution


def load_stored(path: Path, blank: Solution) -> Solution:
    """What a result like `blank` would replace at `path`. That is `blank`, if nothing is there."""
    if not path.exists():
        return blank
    stored = load_solution(path)
    for name, label in (("game_id", "game"), ("seed", "game seed")):
        if (found := getattr(stored, name)) != (wanted := getattr(blank, name)):
            raise PlannerError(f"{path} is for {label} {found}, not {wanted}: choose another --out")
    return stored


def keep_what_is_lost(path: Path, stored: Solution, held: Solution) -> list[str]:
    """Copy the file, and return a note on it, unless `held`, its replay, has all of `stored`."""
    if len(held.levels) < len(stored.levels):
        cause = f"the saved level {len(held.levels) + 1} did not replay"
    elif any(
        each not in held.direct_levels and each.level > len(held.levels)
        for each in stored.direct_levels
    ):
        cause = "a saved route through a level that was entered directly did not replay"
    elif stored.uncounted and not held.uncounted and stored.uncounted.level > len(held.levels):
        cause = "the saved route through the level that ends by win() did not replay"
    elif stored.unfinished:
        cause = f"a route keeps no unfinished actions, and there were {len(stored.unfinished)}"
    else:
        return []
    copies = (path.with_name(f"rejected-{n}.json") for n in itertools.count(1))
    copy = next(each for each in copies if not each.exists())
    with replacing(copy) as draft:
        shutil.copyfile(path, draft)
    return [f"{cause}; that file is kept as {copy.name}"]


def merit(solution: Solution) -> tuple[int, float, int]:
    """More levels, then a higher score, then fewer actions."""
    score = solution.scorecard.score if solution.scorecard else 0.0
    return len(solution.levels), score, -sum(map(len, solution.routes))
