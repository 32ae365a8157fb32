"""The trials of one configuration, for run.py. It uses only what every release has."""

import json
import multiprocessing
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass(frozen=True)
class Config:
    """Written as `name=value` words."""

    command: str = "solve"
    """Or `play`, for which `steps` are the most actions. Or `random`, which plays by chance."""
    access: str = "frames"
    steps: str = ""
    seconds: str = ""
    without: str = ""
    """Names, joined by commas."""
    diagnose: str = ""
    """If set, an uncleared level is tried again from ever nearer the end of its known route."""
    checkout: str = str(Path(__file__).parents[1])
    label: str = ""
    """Keeps apart the results of two versions of one checkout."""


ORDER = json.loads(sys.argv[1])
CONFIG = Config(**dict(word.split("=") for word in ORDER["config"].split()))
sys.path.insert(0, CONFIG.checkout)

from route_files import read_routes  # noqa: E402

from planner import Access, Action, Cost, Settings, list_games  # noqa: E402
from planner.findings import Clear  # noqa: E402
from planner.live.player import Player  # noqa: E402
from planner.live.policy import RandomPolicy  # noqa: E402
from planner.results.solution import Level, Solution  # noqa: E402
from planner.results.verify import verify  # noqa: E402
from planner.runs.attempt import attempt, open_world, warm_up  # noqa: E402
from planner.runs.play import Rules, play_local  # noqa: E402
from planner.worlds.toolkit import LocalSession  # noqa: E402

GAMES = {game.id.split("-")[0]: game for game in list_games(Path(ORDER["games"]))}
SETTINGS = Settings(
    Access(CONFIG.access),
    float(CONFIG.seconds) if CONFIG.seconds else None,
    int(CONFIG.steps) if CONFIG.steps else None,
    without=frozenset(CONFIG.without.split(",")) - {""},
)
POLICIES = {
    "play": partial(Player, without=SETTINGS.without) if SETTINGS.without else Player,
    "random": RandomPolicy,
}
TAILS = (64, 32, 16, 8, 4, 2)
CUT_OFF = 5
"""Official evaluations end a game once a level has taken this many times the human count."""


class Enough(BaseException):
    """The level that was asked for is cleared."""


class Listener:
    def __init__(self, last_level: int | None) -> None:
        self.routes, self.cost, self._last_level = [], Cost(), last_level

    def cleared(self, levels) -> None:
        self.routes = [clear.route for clear in levels]
        if len(levels) == self._last_level:
            self.cost = levels[-1].cost
            raise Enough

    def progress(self, level, cost) -> None:
        self.cost = cost


def known_routes(name: str) -> list[tuple[Action, ...]]:
    return read_routes(ORDER["routes"], GAMES[name])


def solve(game, before, level, settings) -> tuple[Solution, Cost]:
    """What holds on a fresh game, and what it cost to find."""
    listener = Listener(level)
    with suppress(Enough):
        listener.cost = attempt(game, settings, [*map(Clear, before)], listener).cost
    claim = Solution.blank(game, levels=[Level(actions=route) for route in listener.routes])
    return verify(game, claim).solution, listener.cost


def diagnosis(game, before, route, settings) -> dict:
    """How many actions from the end of `route` the search finishes, and the clicks that it had."""
    from planner.explore.diagnosis import offered_clicks

    def finishes(tail: int) -> bool:
        helped = replace(settings, prefix=route[:-tail])
        return len(solve(game, before, len(before) + 1, helped)[0].levels) > len(before)

    offered = offered_clicks(open_world(game, settings).enter(before), route)
    tail = next((tail for tail in TAILS if tail < len(route) and finishes(tail)), 0)
    return {"tail": f"{tail} of {len(route)}", "offered": f"{sum(offered)}/{len(offered)} clicks"}


def trial(order: tuple[str, int]) -> dict:
    task, seed = order
    settings = replace(SETTINGS, seed=seed)
    name, _, number = task.partition(":")
    game, level = GAMES[name], int(number) if number else None
    known = known_routes(name) if level else []
    before, began = known[: level - 1] if level else [], time.process_time()
    if CONFIG.command in POLICIES:
        with TemporaryDirectory() as folder:
            rules = Rules(settings.steps, seed, POLICIES[CONFIG.command])
            solution = play_local(game, Path(folder), rules)
        cost = solution.cost
    else:
        solution, cost = solve(game, before, level, settings)
    lengths = [len(route) for route in solution.routes[len(before) :]]
    pairs = zip(lengths, game.baselines[len(before) :], strict=False)
    row = {
        "config": ORDER["config"],
        "task": task,
        "seed": seed,
        "lengths": lengths,
        "in time": len(list(takewhile(lambda pair: pair[0] <= CUT_OFF * pair[1], pairs))),
        "won": len(solution.levels) == solution.level_count,
        "score": solution.scorecard.score if solution.scorecard and not level else 0.0,
        "steps": cost.steps,
        "seconds": round(time.process_time() - began, 2),
    }
    if CONFIG.diagnose and level and not lengths and level <= len(known):
        row |= diagnosis(game, before, known[level - 1], settings)
    return row


def expanded(task: str) -> list[str]:
    name = task.removesuffix(":*")
    if name == task:
        return [task]
    count = min(len(known_routes(name)) + 1, LocalSession(GAMES[name]).level_count)
    return [f"{name}:{level}" for level in range(1, count + 1)]


def main() -> None:
    tasks = [each for task in ORDER["tasks"] or GAMES for each in expanded(task)]
    due = [(t, seed) for seed in ORDER["seeds"] for t in tasks if [t, seed] not in ORDER["done"]]
    warm_up()
    with multiprocessing.get_context("fork").Pool(ORDER["jobs"], maxtasksperchild=1) as pool:
        for row in pool.imap_unordered(trial, due):
            with open(ORDER["out"], "a") as out:
                print(json.dumps(row), file=out)


if __name__ == "__main__":
    main()
