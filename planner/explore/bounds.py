"""Spends spare work on proofs that no route through a cleared level is shorter."""

from collections.abc import Sequence

from planner.actions import Route
from planner.compiler.errors import Refusal
from planner.explore.context import GameContext
from planner.explore.routes import Routes
from planner.worlds.protocol import Proof, Prover

DOUBT = 16
"""A proof that seems out of reach may slow its growth, so it gets 1 / DOUBT as much work."""


class Bounds:
    """A proof holds for one way into its level, so it begins anew when an earlier route changes."""

    def __init__(self, prover: Prover | None, routes: Routes, context: GameContext) -> None:
        self._prover, self._routes, self._context = prover, routes, context
        self._meter = context.meter
        self._proofs: dict[int, tuple[Sequence[Route], Proof | None]] = {}
        """By level: the routes before it, and the proof, unless that was given up."""
        self.spent = 0.0

    def work(self, amount: float, left: float) -> bool:
        """On the proof that seems nearest to its end. False if none can gain from `left` work."""
        estimates = {index: self._estimate(index, left) for index in range(len(self._routes))}
        hopeful = {index: work for index, work in estimates.items() if work is not None}
        if not hopeful:
            return False
        index, began = min(hopeful, key=hopeful.__getitem__), self._meter.work
        try:
            self._advance(index, began + amount / (DOUBT if hopeful[index] > left else 1))
        except Refusal as refusal:
            self._proofs[index] = self._routes.actions()[:index], None
            self._routes.set_bound(index, 0)
            self._context.note(f"no proof of a shortest path is possible with {refusal}")
        self.spent += self._meter.work - began
        return True

    def _estimate(self, index: int, left: float) -> float | None:
        """The work that is still needed, or None if it is not worth any."""
        routes, gap = self._routes.actions(), self._routes.gap(index)
        if not (self._prover and gap and self._routes.is_chosen(index)):
            self._proofs.pop(index, None)
            return None
        before, proof = self._proofs.get(index, (None, None))
        if before != routes[:index]:
            self._proofs.pop(index, None)
            return 0.0
        if proof is None or proof.layer_work > left:
            return None
        without_growth = proof.work + proof.layer_work * gap
        return min(proof.work_needed(len(routes[index])), DOUBT * without_growth)

    def _advance(self, index: int, until: float) -> None:
        assert self._prover
        routes, meter = self._routes.actions(), self._meter
        if index not in self._proofs:
            self._proofs[index] = routes[:index], self._prover.prove(routes[:index], routes[index])
        proof = self._proofs[index][1]
        assert proof
        try:
            while meter.work < until and not proof.is_done(len(routes[index])):
                steps, work = proof.steps, proof.work
                proof.advance()
                meter.charge(proof.steps - steps, proof.work - work)
        finally:
            self._routes.set_bound(index, proof.least)
        if proof.route:
            self._routes.offer(index, proof.route)
        if proof.is_done(len(routes[index])):
            self._proofs[index] = routes[:index], None
        self._make_room(index)

    def _make_room(self, favourite: int) -> None:
        """The largest proof is given up, but the one at work only if it is too large alone."""
        sizes = {index: proof.size for index, (_, proof) in self._proofs.items() if proof}
        if sum(sizes.values()) > self._context.memory.room_for_proofs:
            largest = max(sizes, key=lambda index: (index != favourite, sizes[index]))
            self._proofs[largest] = self._proofs[largest][0], None
