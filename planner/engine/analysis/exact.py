"""Proves distances and dead ends, by growing the exact states around all positions at once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from planner.actions import RESET, Action, Route
from planner.engine.analysis.advice import Advice, Certainty
from planner.engine.analysis.distances import best_moves, distances_to, way_down
from planner.engine.proofs.checks import FOR_A_STEP
from planner.engine.proofs.game import ExactGame, Refined
from planner.engine.proofs.space import CLEARED, Question, State, StateSpace
from planner.worlds.native import unpack_action

FIRST_ROUND = 50
"""The states that are expanded before the positions are first judged. It doubles each time."""
SAMPLE = 500_000
"""What playing some of the moves in CPython may cost, roughly in microseconds."""


class ExactAdviser:
    def __init__(self, game: ExactGame, routes: Sequence[Route], undo: Route) -> None:
        self._space = StateSpace(game, Question(routes, leaves_out=(RESET, *undo)))
        self._edges: dict[State, list[tuple[Action, State]]] = {}

    def advise(self, positions: Sequence[Route], steps: int) -> list[Advice]:
        """Raises `Refusal` if the game allows no proof."""
        while True:
            self._edges.clear()
            with suppress(Refined):
                return self._confirmed(self._advise(self._space.states_after(positions), steps))

    def _confirmed(self, found: list[Advice]) -> list[Advice]:
        if any(each != Advice() for each in found):
            self._space.checks.finish(SAMPLE + FOR_A_STEP * self._space.rules.steps)
        return found

    def _advise(self, states: Sequence[State], steps: int) -> list[Advice]:
        rules, size = self._space.rules, FIRST_ROUND
        while True:
            found = self._judge(states)
            wanted = [s for s, each in zip(states, found, strict=True) if not each.is_proved]
            if rules.steps >= steps or max(wanted, default=-1) < 0:
                return found
            for done, _ in enumerate(self._expand_around(wanted), 1):
                if done == size or rules.steps >= steps:
                    break
            size *= 2

    def _expand_around(self, states: Sequence[State]) -> Iterator[None]:
        queue = [state for state in dict.fromkeys(states) if state >= 0]
        met = set(queue)
        for state in queue:
            if state not in self._edges:
                moves = self._space.expand(state)
                self._edges[state] = [(unpack_action(code), child) for code, child in moves]
                yield None
            for _, child in self._edges[state]:
                if child >= 0 and child not in met:
                    met.add(child)
                    queue.append(child)

    def _judge(self, states: Sequence[State]) -> list[Advice]:
        """A distance is exact once every state that is nearer than the goal has been expanded."""
        edges = self._edges
        to_goal = distances_to([CLEARED], edges)
        to_open = distances_to((s for s in range(len(self._space)) if s not in edges), edges)

        def judge(state: State) -> Advice:
            if state < 0 or state not in to_goal:
                return Advice() if state < 0 or state in to_open else Advice(Certainty.DEAD_END)
            is_exact = to_open.get(state, to_goal[state]) >= to_goal[state]
            best = tuple(action for action, _ in best_moves(state, edges, to_goal))
            certainty = Certainty.EXACT if is_exact else Certainty.UPPER_BOUND
            return Advice(certainty, way_down(state, edges, to_goal), best)

        return list(map(judge, states))
