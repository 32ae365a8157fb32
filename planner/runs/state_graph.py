"""A level's explored graph in networkx, with a frame for each state."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import networkx as nx

from planner.actions import Action, Grid
from planner.errors import PlannerError
from planner.results.exports.graphml import load_graphs
from planner.results.solution import Solution, load_run
from planner.runs.simulator import Simulator
from planner.worlds.catalog.lookup import open_catalog, short_id
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised


def state_graph(
    run_dir: Path | str,
    game: str,
    level: int,
    *,
    games_dir: Path | str | None = None,
    frames: bool = True,
) -> nx.MultiDiGraph[int]:
    """The graph that `export` writes, for a cleared level or for the one that was left.

    With `frames`, each node gets the `frame` that a shortest way to it shows.
    """
    path, solution = _find(Path(run_dir), game)
    graphs = load_graphs(path, solution)
    if level not in graphs:
        raise PlannerError(f"{path.parent} holds no graph for level {level}")
    graph = graphs[level]
    if frames:
        source = open_catalog(games_dir).find(solution.game_id)
        grids = supervised(partial(_frames, source, solution, level, graph))
        nx.set_node_attributes(graph, grids, "frame")
    return graph


def _find(run_dir: Path, name: str) -> tuple[Path, Solution]:
    solutions, problems = load_run(run_dir)
    for path, solution in solutions.items():
        if name.strip().casefold() in (solution.game_id.casefold(), short_id(solution.game_id)):
            return path, solution
    raise PlannerError("; ".join([f"no solution for {name} in {run_dir}", *problems[:1]]))


def _frames(
    game: Game, solution: Solution, level: int, graph: nx.MultiDiGraph[int]
) -> dict[int, Grid]:
    simulator = Simulator(game, solution.routes[: level - 1], game_seed=solution.seed)
    saved = {0: simulator.save()}
    for source, target in nx.bfs_edges(graph, 0):
        if source not in saved:
            continue
        simulator.restore(saved[source])
        edge = next(iter(graph[source][target].values()))
        if not simulator.over:  # The graph leaves out counters, and one may have run out.
            simulator.step(Action(edge["action"], edge.get("x", 0), edge.get("y", 0)))
            saved[target] = simulator.save()
    return {node: state.observation.grid for node, state in saved.items()}
