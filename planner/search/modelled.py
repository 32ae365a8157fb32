"""How `solve` uses any action model: teach it the graph, play its plans, teach it the outcome."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from planner.actions import Action, Route
from planner.goals.goal import ANY, Goal, picture_goal
from planner.models.model import Model, Transition
from planner.search.explorer import Explorer
from planner.search.graph import CLEARED, ENDS, Node
from planner.search.states import Cleared

FIRST_STATES, OTHER_STATES = 20, 60
"""The states whose edges a model hears of before it plans: the first found, and a sample."""
MOST_LESSONS = 500
LESSON_WORK, PAUSE_WORK = 0.1, 1.5
"""What it costs to teach one transition, and to let a model think, in steps."""
MODELLED_GOALS = 4
ROUNDS = 4
NO_GUESS = Goal("none", lambda _: 1.0, 1.0)
"""A model may have experiments and guesses of its own."""


def model_search(explorer: Explorer, model: Model, goals: Sequence[Goal]) -> Iterator[Node | None]:
    """Yields each state that is nearer to a goal than the model had come before."""
    explorer.children(explorer.root)  # Models are also asked before any search has run.
    tutor = Tutor(explorer, model)
    yield from tutor.teach_graph()
    goals = goals[:MODELLED_GOALS] or [NO_GUESS]
    pursuits = {index: tutor.pursue(goal) for index, goal in enumerate(goals)}
    spent = dict.fromkeys(pursuits, 0.0)
    while pursuits:
        index = min(pursuits, key=lambda each: spent[each] / goals[each].promise ** 2)
        began = explorer.meter.work
        try:
            record = next(pursuits[index])
        except StopIteration:
            del pursuits[index]
        else:
            spent[index] += explorer.meter.work - began
            yield record


def model_routes(
    explorer: Explorer, model: Model, goal: Goal, route: Route
) -> Iterator[Route | None]:
    """A new model's ways to leave the things that `goal` is about where `route` leaves them."""
    grid, root = explorer.states.grid, explorer.root
    model.begin_level(grid(root), root.available)
    yield from Tutor(explorer, model).teach_graph()
    end = model.predict(grid([root, *explorer.walk(root, route[:-1])][-1]), route[-1])
    if end is not None:
        wanted = np.where(np.isin(end, goal.movers), end, ANY).astype(np.int8)
        for plan in model.plans(grid(root), picture_goal("arrangement", wanted, 1, goal.movers)):
            explorer.meter.think(PAUSE_WORK)
            yield plan


class Tutor:
    def __init__(self, explorer: Explorer, model: Model) -> None:
        self._explorer, self._model, self._grid = explorer, model, explorer.states.grid
        self._taught: set[tuple[Node, Action]] = set()

    def teach_graph(self) -> Iterator[None]:
        nodes = list(self._explorer.states.nodes.values())
        expanded = [node for node in nodes[FIRST_STATES:] if node.edges]
        sample = self._explorer.chance.sample(expanded, min(len(expanded), OTHER_STATES))
        edges = [(node, action) for node in nodes[:FIRST_STATES] + sample for action in node.edges]
        for node, action in islice(edges, MOST_LESSONS):
            self._teach(node, action, node.edges.get(action, CLEARED))
            yield None

    def pursue(self, goal: Goal) -> Iterator[Node | None]:
        """Plan again, from the nearest state so far, for as long as plans show something new."""
        best = self._explorer.root
        least = goal.distance(self._grid(best))
        for _ in range(ROUNDS):
            start, known = best, len(self._taught)
            for route in self._model.plans(self._grid(start), goal):
                self._explorer.meter.think(PAUSE_WORK if route is None else LESSON_WORK)
                end = self._play(start, route) if route else best
                if end is not best and (distance := goal.distance(self._grid(end))) < least:
                    best, least = end, distance
                    yield end
                else:
                    yield None
            if len(self._taught) == known:
                return

    def _play(self, start: Node, route: Route) -> Node:
        """The last state along `route` at which the level goes on."""
        node = start
        for done, action in enumerate(route, 1):
            self._teach(node, action, child := self._explorer.follow(node, action))
            if child is node and done < len(route):
                return self._play_blind(start.path() + route) or node
            if child is node or child in ENDS:
                break
            node = child
        return node

    def _play_blind(self, route: Route) -> Node | None:
        """From the start and past the graph, since an action that shows nothing may still count."""
        states, last = self._explorer.states, None
        if states.at in ENDS or states.visit.route() != route[: states.visit.length]:
            states.restart()  # Otherwise it goes on: a plan often extends the one before.
        for action in route[states.visit.length :]:
            source = states.at
            if states.step(action) is CLEARED and self._explorer.stop_at_clear:
                raise Cleared(states.visit)
            self._explorer.backtracking.arrived(source)
            self._tell(source, action, states.at)
            if states.at in ENDS:
                break
            last = states.at
        return last

    def _teach(self, node: Node, action: Action, child: Node) -> None:
        if (node, action) not in self._taught:
            self._tell(node, action, child)

    def _tell(self, node: Node, action: Action, child: Node) -> None:
        if child is not CLEARED:
            self._taught.add((node, action))
            self._explorer.meter.think(LESSON_WORK)
            after = None if child in ENDS else self._grid(child)
            self._model.learn(Transition(self._grid(node), action, after))
