"""How `solve` uses any action model: teach it the graph, play its plans, teach it the outcome."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from planner.actions import Action, Route
from planner.explore.states import Graph
from planner.explore.structures import CLEARED, ROOT, NodeId
from planner.guess.goals.goal import Goal
from planner.guess.models.model import Model, Transition

FIRST_STATES, OTHER_STATES = 20, 60
"""The states whose edges a model hears of before it plans: the first found, and a sample."""
MOST_LESSONS = 500
LESSON_WORK, PAUSE_WORK = 8.0, 120.0
"""What it costs to teach one transition, and to let a model think."""
MODELLED_GOALS = 4
ROUNDS = 4
KEPT_FRAMES = 64
NO_GUESS = Goal("none", lambda _: 1.0, 1.0)
"""A model may have experiments and guesses of its own."""


def model_search(
    graph: Graph, model: Model, goals: Sequence[Goal], chance: random.Random
) -> Iterator[None]:
    graph.expand(ROOT)  # Models are also asked before any search has run.
    tutor = Tutor(graph, model)
    yield from tutor.teach_graph(chance)
    goals = goals[:MODELLED_GOALS] or [NO_GUESS]
    pursuits = {index: tutor.pursue(goal) for index, goal in enumerate(goals)}
    spent = dict.fromkeys(pursuits, 0.0)
    while pursuits:
        index = min(pursuits, key=lambda each: spent[each] / goals[each].promise ** 2)
        began = graph.meter.work
        if next(pursuits[index], True):
            del pursuits[index]
        spent[index] += graph.meter.work - began
        yield None


class Tutor:
    def __init__(self, graph: Graph, model: Model) -> None:
        self._graph, self._model = graph, model
        self._grid = lru_cache(KEPT_FRAMES)(graph.grid)
        self._taught: set[tuple[NodeId, Action]] = set()
        self._played: Route = ()
        """The actions since the level's start, while nobody else has moved the game."""
        self._steps = -1

    def teach_graph(self, chance: random.Random) -> Iterator[None]:
        graph = self._graph
        sample = [
            graph[node].parent or ROOT for node in chance.choices(graph.nodes, k=OTHER_STATES)
        ]
        nodes = dict.fromkeys([*graph.nodes[:FIRST_STATES], *sample])
        edges = ((node, *edge) for node in nodes for edge in graph.edges(node))
        for edge in islice(edges, MOST_LESSONS):
            self._teach(*edge)
            yield None

    def pursue(self, goal: Goal) -> Iterator[None]:
        """Plan again, from the nearest state so far, for as long as plans show something new."""
        graph, best = self._graph, ROOT
        least = goal.distance(graph.grid(best))
        for _ in range(ROUNDS):
            start, known = best, len(self._taught)
            for route in self._model.plans(graph.grid(start), goal):
                graph.meter.think(PAUSE_WORK if route is None else LESSON_WORK)
                end = self._play(start, route) if route else best
                if end != best and (distance := goal.distance(graph.grid(end))) < least:
                    best, least = end, distance
                    graph.share(end)
                yield None
            if len(self._taught) == known:
                return

    def _play(self, start: NodeId, route: Route) -> NodeId:
        """The last state along `route` at which the level goes on."""
        node = start
        for done, action in enumerate(route, 1):
            self._teach(node, action, child := self._graph.follow(node, action))
            if child == node and done < len(route):
                return self._play_blind(self._graph.route_to(start) + route) or node
            if child == node or child < ROOT:
                break
            node = child
        return node

    def _play_blind(self, route: Route) -> NodeId | None:
        """From the start and past the graph, since an action that shows nothing may still count."""
        graph, last = self._graph, None
        is_undisturbed = graph.meter.budget.steps == self._steps and graph.head.at >= ROOT
        if not is_undisturbed or route[: len(self._played)] != self._played:
            graph.restart()  # Otherwise it goes on: a plan often extends the one before.
            self._played = ()
        for action in route[len(self._played) :]:
            self._tell(graph.head.at, action, child := graph.step(action))
            if child < ROOT:
                break
            last = child
        self._played, self._steps = route, graph.meter.budget.steps
        return last

    def _teach(self, node: NodeId, action: Action, child: NodeId) -> None:
        if (node, action) not in self._taught:
            self._tell(node, action, child)

    def _tell(self, node: NodeId, action: Action, child: NodeId) -> None:
        if child != CLEARED:
            self._taught.add((node, action))
            self._graph.meter.think(LESSON_WORK)
            after = self._grid(child) if child >= ROOT else None
            self._model.learn(Transition(self._grid(node), action, after))
