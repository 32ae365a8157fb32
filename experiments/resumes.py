"""The distinct states that a search reaches in one run, and in parts that resume one another.

    python experiments/resumes.py GAMES_DIR RUN GAME:LEVEL... [--steps 20000] [--parts 4]

RUN has routes to those levels. A state is a frame without the counters, whatever the search's keys.
"""

import argparse
from pathlib import Path
from types import SimpleNamespace

import planner
from planner.actions import frame_hash
from planner.findings import Clear
from planner.runs.attempt import open_world, search
from planner.search.survey import survey
from planner.worlds.catalog.lookup import open_catalog

DEAF = SimpleNamespace(cleared=lambda levels: None, progress=lambda level, cost: None)


def watched(world, level, hear):
    """`world`, with each frame that a step shows in `level` passed to `hear`."""
    enter = world.enter

    def enter_watched(routes):
        stage = enter(routes)
        if len(routes) == level - 1:
            step = stage.step
            stage.step = lambda action: hear(step(action))
        return stage

    world.enter = enter_watched
    return world


def distinct_states(game, routes, steps, parts):
    level, states, unsolved = len(routes) + 1, set(), None
    settings = planner.Settings(seconds=None, steps=steps // parts, level=level)
    mask = survey(open_world(game, settings).enter(routes), 0).mask

    def hear(seen):
        states.add(frame_hash(seen.grid * ~mask))
        return seen

    for _ in range(parts):
        world = watched(open_world(game, settings), level, hear)
        unsolved = search(world, settings, [*map(Clear, routes)], DEAF, unsolved).unsolved
        if unsolved is None:
            return "cleared, or never begun"
    return len(states)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("levels", nargs="+")
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--parts", type=int, default=4)
    args = parser.parse_args()
    for task in args.levels:
        name, level = task.split(":")
        game = open_catalog(args.games_dir).find(name)
        routes = planner.load_solution(args.run / game.id / "solution.json").routes
        for parts in (1, args.parts):
            states = distinct_states(game, routes[: int(level) - 1], args.steps, parts)
            print(f"{task}, {parts} x {args.steps // parts:,} steps: {states}", flush=True)


if __name__ == "__main__":
    main()
