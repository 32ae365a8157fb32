"""One attempt at a proof about a level, and what it came to."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from planner.actions import Route
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.watch import Watch
from planner.compiler.errors import Difference, Refusal
from planner.engine.proofs.bounds import LowerBound
from planner.engine.proofs.fingerprint import fingerprint
from planner.engine.proofs.game import ExactGame
from planner.engine.proofs.prover import Prover
from planner.engine.proofs.space import Question
from planner.worlds.processes import MB
from planner.worlds.simulator.world import SnapshotWorld

MEMORY_SHARE = 0.5
SHOWN_STATES = 24
RENEWED = {"_levels", "_action", "_action_complete", "_full_reset"}
"""The engine's own fields that tell how a level was entered, and are not left there by play."""


@dataclass
class Proof:
    route: Route | None = None
    """A shortest path to the goal, not yet tried on a fresh game."""
    finished: bool = False
    """Every shorter path was tried, or every path if there is no route."""
    doubt: str | None = None
    """Why the game allows no proof."""
    least: int = 0
    states: int = 0
    open_share: float = 0.0
    carried: tuple[str, ...] = ()
    """The attributes that the level reads, and that the way into it was seen to change."""
    raising: Sequence[Route] = ()
    """Some paths whose last action raises."""
    sample: Sequence[Route] = ()
    """If no path wins, the ways to some of the states, which show how far play came."""
    is_exhaustive: bool = False
    """No path wins, in any state."""
    differs: bool = False
    """Compiled code was seen not to play this level as CPython does."""

    def is_refuted_by(self, path: Route) -> bool:
        return len(path) < self.least or self.is_exhaustive


class Attempt(NamedTuple):
    entry: EnteredLevel
    seconds: float
    memory_mb: float = math.inf
    known: Route = ()
    levels: int = 1
    """How many to clear in a row."""
    sampling: float = 0
    """Seconds for holding a finished proof against CPython."""


def prove_run(first: Attempt, later: Sequence[Route], watch: Watch) -> list[Proof]:
    """Goes on through the next levels, whose known paths are `later`, while each has a way on."""
    prover, attempt, proofs = Prover(SnapshotWorld(first.entry.game, first.entry.seed)), first, []
    for known in [*later, None]:
        proofs.append(proof := _prove(prover, attempt, watch))
        way = proof.route or attempt.known
        if known is None or not way or (known and proof.route):
            break
        entry = replace(attempt.entry, routes=(*attempt.entry.routes, way))
        attempt = attempt._replace(entry=entry, known=known)
    return proofs


def _prove(prover: Prover, attempt: Attempt, watch: Watch) -> Proof:
    entry = attempt.entry
    question = Question(entry.routes, attempt.levels)
    try:
        bound, finished = prover.attempt(partial(_search, question, attempt, watch))
        if finished or attempt.known:
            bound.confirm(attempt.sampling)
            prover.vouch(entry.routes)
    except Refusal as refusal:
        doubt = f"no proof is possible with {refusal}"
        return Proof(finished=True, doubt=doubt, differs=isinstance(refusal, Difference))
    proof = Proof(bound.route, finished, None, bound.least, len(bound.space), bound.open_share)
    proof.is_exhaustive = bound.is_exhausted
    if attempt.levels == 1:
        proof.raising = bound.space.raising
        states = range(len(bound.space))[:: -(len(bound.space) // SHOWN_STATES + 1)]
        proof.sample = [*map(bound.space.route_to, states if bound.is_exhausted else ())]
        proof.carried = _carried(entry, prover.game.attributes_read(bound.space.rules))
    return proof


def _search(
    question: Question, attempt: Attempt, watch: Watch, game: ExactGame
) -> tuple[LowerBound, bool]:
    bound = LowerBound(game, question, attempt.known)
    clock, before = watch.clock, watch.clock.steps
    deadline, room = clock.now() + attempt.seconds, MEMORY_SHARE * attempt.memory_mb * MB
    while not (is_done := bound.is_searched(len(attempt.known) or math.inf)):
        if clock.now() > deadline or bound.size > room:
            break
        bound.search()
        clock.steps = before + bound.steps
    return bound, is_done


def _carried(entry: EnteredLevel, read: set[str]) -> tuple[str, ...]:
    if entry.routes:
        direct = EnteredLevel(replace(entry.game, start_level=entry.index), entry.seed)
        with suppress(Exception):
            ours, other = vars(FreshPlay(entry).game), vars(FreshPlay(direct).game)
            names = sorted((read - RENEWED) & {*ours, *other})
            return tuple(n for n in names if fingerprint(ours.get(n)) != fingerprint(other.get(n)))
    return ()
