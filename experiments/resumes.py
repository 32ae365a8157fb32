"""The distinct states that a search reaches in one run, and in parts that resume one another.

    python experiments/resumes.py GAMES_DIR RUN GAME:LEVEL... [--steps 400000] [--parts 4]

RUN has routes to those levels. A state is a frame without the counters, whatever the search's keys.
"""

import argparse
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import planner
from planner.explore.states import Graph
from planner.findings import Clear
from planner.runs.attempt import attempt
from planner.worlds.catalog.lookup import open_catalog

DEAF = SimpleNamespace(cleared=lambda levels: None, progress=lambda level, cost: None)


def distinct_states(game, routes, steps, parts):
    looks, unsolved, close = set(), None, Graph.close
    settings = planner.Settings(seconds=None, steps=steps // parts, level=len(routes) + 1)

    def count_and_close(graph):
        if graph.address and graph.stage.start.levels == len(routes):
            looks.update(graph[node].look for node in graph.nodes)
        close(graph)

    with patch.object(Graph, "close", count_and_close):
        for _ in range(parts):
            unsolved = attempt(game, settings, [*map(Clear, routes)], DEAF, unsolved).unsolved
            if unsolved is None:
                return "cleared, or never begun"
    return len(looks)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("levels", nargs="+")
    parser.add_argument("--steps", type=int, default=400_000)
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
