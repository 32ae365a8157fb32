"""Two plain methods to hold the planner against, on its simulator, with frames access.

    python experiments/baselines.py random|breadth GAMES_DIR OUT [--seconds 20] [--jobs 2]

`random` restarts the level when it dies. `breadth` hashes whole frames, counters and all, and
clicks once on each object. Neither shortens its paths.
"""

import argparse
import random
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from planner import Action, Cost, Solution, compare, list_games
from planner.actions import CLICK, SIZE, Status
from planner.results.layout import lay_out
from planner.results.solution import Level
from planner.results.verify import verify
from planner.runs.attempt import warm_up
from planner.search.meter import Meter, OutOfBudget
from planner.vision.objects import find_objects
from planner.worlds.simulator.world import SnapshotWorld


def take(stage, action, meter):
    meter.step()
    seen = stage.step(action)
    meter.cost.deaths += seen.status is Status.DEAD
    return seen, seen.levels > stage.start.levels or seen.status is Status.WON


def at_random(stage, meter):
    chance, route = random.Random(0), []
    while True:
        kind = chance.choice(stage.start.available)
        place = (chance.randrange(SIZE), chance.randrange(SIZE)) if kind == CLICK else ()
        route.append(Action(kind, *place))
        seen, cleared = take(stage, route[-1], meter)
        if cleared:
            return tuple(route)
        if seen.status is not Status.PLAYING:
            stage.restart()
            route.clear()


def breadth_first(stage, meter):
    queue, known = deque([(stage.save(), stage.start, ())]), {hash(stage.start.grid.tobytes())}
    while queue:
        snapshot, before, route = queue.popleft()
        actions = [Action(kind) for kind in before.available if kind != CLICK]
        if CLICK in before.available:
            things = find_objects(before.grid)
            actions += map(partial(Action, CLICK), things.x.tolist(), things.y.tolist())
        for action in actions:
            stage.load(snapshot)
            seen, cleared = take(stage, action, meter)
            if cleared:
                return (*route, action)
            if seen.status is Status.PLAYING and (key := hash(seen.grid.tobytes())) not in known:
                known.add(key)
                queue.append((stage.save(), seen, (*route, action)))
    return None


METHODS = {"random": at_random, "breadth": breadth_first}


def play(method, seconds, out, game):
    began, meter, routes = time.monotonic(), Meter(seconds), []
    world = SnapshotWorld(game)
    with suppress(OutOfBudget):
        while (stage := world.enter(routes)).start.status is Status.PLAYING:
            if (route := METHODS[method](stage, meter)) is None:
                break
            routes.append(route)
    cost = Cost(meter.cost.steps, 0, meter.cost.deaths, time.monotonic() - began)
    claim = Solution.blank(game, levels=[Level(actions=route) for route in routes], cost=cost)
    (out / game.id).mkdir(parents=True)
    (out / game.id / "solution.json").write_text(verify(game, claim).solution.model_dump_json())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    one = partial(play, options.method, options.seconds, options.out)
    with ProcessPoolExecutor(options.jobs, initializer=warm_up) as pool:
        list(pool.map(one, list_games(options.games_dir)))
    print(lay_out(compare(options.out), levels=False))


if __name__ == "__main__":
    main()
