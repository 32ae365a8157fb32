"""Breadth-first search over exact states. Each layer that has no clear raises a lower bound."""

import math
from contextlib import suppress

from planner.actions import Route
from planner.compiler.errors import Refusal
from planner.engine.proofs.checks import FOR_A_DISTANCE, FOR_A_STEP, FOR_NO_WAY
from planner.engine.proofs.game import ExactGame, Refined
from planner.engine.proofs.space import CLEARED, Question, StateSpace
from planner.worlds.native import unpack_action

EFFORT_IN_WORK, STATE_WORK, COST_IN_WORK = 700, 1.0, 10
"""Work is as in explore/meter.py."""
FIRST_CLAIM = 300_000
"""The work before an unfinished search has its bound checked, since checks can take 100,000."""


class LowerBound:
    """A `Proof`. `known` is any route that clears the level, or is empty."""

    def __init__(self, game: ExactGame, question: Question, known: Route = ()) -> None:
        self.least = self._depth = 1
        """The search has come to `_depth`, and its moves have been checked up to `least`."""
        self.route: Route | None = None
        self.is_exhausted = False
        self.space = StateSpace(game, question)
        self._known, self._rehearsed, self._is_checked = known, 0, True
        self._next = self._layer_end = self._expansions = 0
        self._layers: list[int] = []
        """The count of states at each depth, up to the one that is being expanded."""

    @property
    def steps(self) -> int:
        return int(self.space.rules.steps)

    @property
    def work(self) -> float:
        return self._search_work + self.space.checks.cost / COST_IN_WORK

    @property
    def _search_work(self) -> float:
        return float(self.space.rules.effort / EFFORT_IN_WORK + self._expansions * STATE_WORK)

    @property
    def size(self) -> int:
        return self.space.size

    @property
    def layer_work(self) -> float:
        return (self._layer_end - self._next) * self._search_work / max(self._expansions, 1)

    def work_needed(self, shorter_than: int) -> float:
        """If the layers go on growing by the same power of their depth."""
        layers, depth = self._layers, len(self._layers)
        if layers and not layers[-1]:  # Only its checks are left.
            return 0.0
        if depth < 3:
            return math.inf
        power = math.log(layers[-1] / layers[-3]) / math.log(depth / (depth - 2))
        ahead = (layers[-1] * (later / depth) ** power for later in range(depth + 1, shorter_than))
        return self.layer_work + sum(ahead) * self._search_work / self._expansions

    @property
    def open_share(self) -> float:
        """Of the states, those still to be expanded. It stays high while their number explodes."""
        return 1 - self._next / max(len(self.space), 1)

    def is_searched(self, shorter_than: float) -> bool:
        """Nothing may be claimed yet."""
        is_settled = self._depth >= shorter_than and self._rehearsed >= len(self._known)
        return is_settled or self.is_exhausted or self.route is not None

    def is_done(self, shorter_than: float) -> bool:
        return self._is_checked and self.is_searched(shorter_than)

    def advance(self) -> None:
        """By one state, or by one check of what the search has found so far."""
        if self._is_checked or not (self._is_last or self._search_work >= FIRST_CLAIM):
            self.search()
        else:
            self._check()

    def search(self) -> None:
        """By one state, with the checks put off until `confirm`."""
        self._expansions += 1
        with suppress(Refined):
            if self._rehearsed < len(self._known):
                self._rehearse()
            else:
                self._expand()
        if self._depth > self.least or self.is_exhausted or self.route:
            self._is_checked = False

    def confirm(self, seconds: float = 0) -> None:
        """If the search has ended, its sample gets about `seconds`, or the usual if more."""
        if self._is_last:
            self.space.checks.finish(int(seconds * 1e6))
        while not self._is_checked:
            self._check()

    @property
    def _is_last(self) -> bool:
        return self.is_searched(len(self._known) or math.inf)

    def _check(self) -> None:
        for_the_claim = FOR_NO_WAY if self.is_exhausted else FOR_A_DISTANCE
        if not self.space.checks.advance(FOR_A_STEP * self.steps + self._is_last * for_the_claim):
            self.least, self._is_checked = self._depth, True

    def _rehearse(self) -> None:
        """Along the known route the rules learn what the game reads, while that costs little."""
        space, done = self.space, self._rehearsed
        ends = [target for _, target in space.expand(space.state_after(self._known[:done]))]
        space.clear()
        if done + 1 == len(self._known) and CLEARED not in ends:
            raise Refusal("a route that the compiled game does not follow")
        self._rehearsed += 1

    def _expand(self) -> None:
        space = self.space
        if not len(space):
            self._next, self._layer_end, self._layers = space.state_after(()), 1, [1]
        is_last = len(self._layers) + 1 == len(self._known)
        for action, target in space.expand(self._next, only_clears=is_last):
            if target == CLEARED:
                self.route = *space.route_to(self._next), unpack_action(action)
                space.checks.note(self.route, 0)
                return
        self._next += 1
        if self._next == self._layer_end:
            self._depth = max(self._depth, len(self._layers) + 1)
            self.is_exhausted = self._next == len(space) and not is_last
            self._layer_end = len(space)
            self._layers.append(len(space) - self._next)
