"""Upper bounds on distances, from the graph of the planner's own search. Each way is played."""

from collections.abc import Sequence
from contextlib import suppress

from planner.actions import RESET, UNDO, Action, Observation, Route, Status
from planner.engine.analysis.advice import Advice, Certainty
from planner.engine.analysis.distances import Edges, best_moves, distances_to, frame_edges, way_down
from planner.explore.context import GameContext
from planner.explore.level import LevelSearch
from planner.explore.meter import Meter, OutOfBudget
from planner.explore.searches.queues import Queue
from planner.explore.shortening import Shortener
from planner.explore.states import Graph
from planner.explore.structures import CLEARED, ROOT, NodeId
from planner.findings import Settings
from planner.worlds.protocol import Stage

TURN, MOST_WAYS = 5000, 4
SEARCH_SHARE, SHORTENING_SHARE = 0.5, 0.7
"""Of the steps, the most that are spent by the end of each part."""
WITHOUT = frozenset({"undo", "skipping", "doubts"})


class _Trial:
    """Plays ways from positions. One that goes on from the last is not replayed from the start."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._position: Route = ()
        self._snapshot: object | None = None

    def clears(self, position: Route, way: Sequence[Action]) -> bool:
        stage, done = self._stage, len(self._position)
        if self._snapshot is not None and position[:done] == self._position:
            stage.load(self._snapshot)
        else:
            stage.restart()
            done = 0
        seen = self._play(position[done:])
        if seen is None or seen.status is not Status.PLAYING or seen.levels != stage.start.levels:
            return False
        self._position, self._snapshot = position, stage.save()
        end = self._play(way)
        return end is not None and end.levels > stage.start.levels

    def _play(self, actions: Sequence[Action]) -> Observation | None:
        """From a state that is in play. None if the level ends before the last action."""
        seen = start = self._stage.start
        for action in actions:
            if seen.levels != start.levels or (
                seen.status is not Status.PLAYING and action != RESET
            ):
                return None
            seen = self._stage.step(action)
        return seen


def search_ways(
    stage: Stage, positions: Sequence[Route], known: Sequence[Route], steps: int, undo: Route
) -> list[Advice]:
    """`known` are routes that may clear the level. No way has an action of `undo`."""
    meter = Meter(steps=steps + sum(map(len, known)) + TURN)
    try:
        search = LevelSearch(stage, GameContext(Settings(without=WITHOUT), meter))
    except OutOfBudget:
        return [Advice()] * len(positions)
    try:
        with suppress(OutOfBudget):
            _grow(search, meter, positions, known)
        graph = search.graph
        meter.lift_limits()
        nodes = [_node_after(graph, position) for position in positions]
        edges = frame_edges(graph, undo)
    finally:
        search.graph.close()
    distances = distances_to([CLEARED], edges)
    trial = _Trial(stage)
    return [_played(trial, *each, edges, distances) for each in zip(positions, nodes, strict=True)]


def _grow(
    search: LevelSearch, meter: Meter, positions: Sequence[Route], known: Sequence[Route]
) -> None:
    for route in known:
        search.graph.play(_last_attempt(route))
    while not search.work(TURN) and not search.exhausted and meter.share_spent < SEARCH_SHARE:
        pass
    graph = search.graph
    if graph.route:
        shortener = Shortener(graph, None, search.lineup.signals.win_check)
        while not shortener.settled and meter.share_spent < SHORTENING_SHARE:
            shortener.work(TURN)
    around = Queue(graph, "breadth", listens=False)
    around.offer(node for node in (_node_after(graph, each) for each in positions) if node >= ROOT)
    while around.run(TURN):
        pass


def _last_attempt(route: Route) -> Route:
    return route[len(route) - route[::-1].index(RESET) :] if RESET in route else route


def _node_after(graph: Graph, position: Route) -> NodeId:
    attempt = _last_attempt(position)
    return graph.play(attempt) if UNDO in attempt else [ROOT, *graph.walk(ROOT, attempt)][-1]


def _played(
    trial: _Trial, position: Route, node: NodeId, edges: Edges, distances: dict[int, int]
) -> Advice:
    """The graph leaves out counters and hidden state, so what it suggests may not hold."""
    if node < ROOT or node not in distances:
        return Advice()
    ways = [
        (a, *way_down(child, edges, distances)) for a, child in best_moves(node, edges, distances)
    ]
    held = [way for way in ways[:MOST_WAYS] if trial.clears(position, way)]
    return (
        Advice(Certainty.UPPER_BOUND, held[0], tuple(way[0] for way in held)) if held else Advice()
    )
