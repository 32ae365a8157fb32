"""Breadth-first search over exact states, which proves a path shortest or a level unwinnable.

Three things must agree before a search counts as a proof: the audit of the game's code, the hash
of the state after every rewind, and replays on fresh games. If one does not, the search still
finds paths, and `doubt` says why it proves nothing.
"""

import math
import random
import time
from collections import deque
from dataclasses import dataclass, field
from operator import ge
from typing import NamedTuple

import psutil
from arcengine import ARCBaseGame, GameState

from planner.actions import RESET, Route, Status
from planner.checking.entry import EnteredLevel
from planner.checking.exact import ExactState, StateReader
from planner.checking.replays import Claim, disagreement
from planner.checking.rules import GameRules
from planner.checking.watch import Watch, unwind
from planner.worlds.processes import MB
from planner.worlds.simulator.stage import Tier

MEMORY_SHARE = 0.75
"""Of the cap, at which the search stops by itself and is not killed."""
MEMORY_PERIOD = 64
"""New states between looks at the memory."""
TWINS = 32
"""How many pairs of paths to one state are kept for the replays."""


@dataclass
class Proof:
    route: Route | None = None
    """A path to the goal, not yet tried on a fresh game."""
    finished: bool = False
    """Every shorter path was tried, or every path if there is no route."""
    doubt: str | None = None
    """Why it is no proof. None only if it is one."""
    states: int = 0
    open_share: float = 0.0
    """Of the states, those still to be tried. It stays high while their number explodes."""
    carried: tuple[str, ...] = ()
    """What may outlast a level, so that the result holds only for this way of entering it."""


class Question(NamedTuple):
    entry: EnteredLevel
    seconds: float
    memory_mb: float = math.inf
    shorter_than: float = math.inf
    levels: int = 1
    """How many to clear in a row."""


class _Node(NamedTuple):
    snapshot: object
    """Or the trail, where the way back is a replay."""
    state: ExactState
    depth: int


class _Unfaithful(Exception):
    """This way of rewinding the game does not bring back its state."""


def prove(question: Question, rules: GameRules, watch: Watch) -> Proof:
    """Search with the quickest way of rewinding that proves faithful to the game."""
    deadline = time.monotonic() + question.seconds
    fast = Tier.FAST if rules.display.overlays.sealed else Tier.EVERY_FRAME
    one_level = question.levels == 1 and not rules.carry.other_levels
    proof = Proof()
    for tier in [fast] * one_level + [Tier.PLAIN, Tier.REPLAY]:
        search = _Search(question, rules, watch, tier, deadline)
        try:
            return search.run()
        except _Unfaithful as cause:
            proof = search.proof
            proof.doubt = search.reader.doubt or str(cause)
            if proof.finished and time.monotonic() > deadline:
                break
    proof.finished = True
    return proof


@dataclass
class _Search:
    question: Question
    rules: GameRules
    watch: Watch
    tier: Tier
    deadline: float
    proof: Proof = field(default_factory=Proof)

    def __post_init__(self) -> None:
        self.watch.look_away()
        self._stage = self.watch.follow(self.question.entry.simulate(self.tier))
        self.reader = StateReader(self.rules)
        self._goal = self._game._score + self.question.levels
        self._seen: dict[bytes, list[tuple[float, ...]]] = {}
        """For each state, the budgets that it was reached with."""
        self._first: dict[bytes, object] = {}
        self._queue: deque[_Node] = deque()
        self._twins: list[tuple[Route, Route]] = []
        self._meetings, self._rng = 0, random.Random(0)
        self._resets: set[bytes] = set()
        self._full = False

    @property
    def _game(self) -> ARCBaseGame:
        game: ARCBaseGame = self._stage.game
        return game

    def run(self) -> Proof:
        proof, queue = self.proof, self._queue
        self._visit(self.reader.read(self._game), 0)
        stopped = None
        while queue and not (proof.route or stopped):
            if queue[0].depth + 1 >= self.question.shorter_than:
                break
            stopped = self._expand(queue.popleft())
        self.watch.look_away()
        proof.states, proof.open_share = len(self._seen), len(queue) / len(self._seen)
        proof.carried = self.rules.carry.names or ("its state",) * (len(self._resets) > 1)
        proof.finished = not stopped
        hangs = "a move that hangs was left out" if self.watch.hanging else None
        proof.doubt = self.reader.doubt or stopped or hangs or self._confirm()
        return proof

    def _expand(self, node: _Node) -> str | None:
        """Try every move. Says why, if the search must stop."""
        self._rewind(node)
        state = node.state
        for action in self.rules.moves(self._game):
            if self._full or time.monotonic() > self.deadline:
                limit = "memory" if self._full else "time"
                return f"out of {limit} at depth {node.depth}, {len(self._seen):,} states"
            self._rewind(node, unmoved=state.key == node.state.key)
            status = self._stage.step(action, draw=False).status
            if self._game._score >= self._goal or self._game._state is GameState.WIN:
                if status in (Status.PLAYING, Status.WON):
                    self.proof.route = self._stage.path
                    return None
                self.reader.doubt = "a path clears the level, but loses or raises as it does"
                state = ExactState(b"", ())
                continue
            state = self.reader.read(self._game)
            if action == RESET and self.question.levels == 1:
                self._resets.add(state.key)
            self._visit(state, node.depth + 1)
        return None

    def _rewind(self, node: _Node, unmoved: bool = False) -> None:
        stage = self._stage
        if self.tier is not Tier.REPLAY:
            stage.load(node.snapshot)
        else:
            stage.restart()
            for action in unwind(node.snapshot):
                stage.step(action)
        game, reader = self._game, self.reader
        state = ExactState(node.state.key, reader.budgets(game)) if unmoved else reader.read(game)
        if state != node.state:
            raise _Unfaithful("the same actions do not always lead to the same state")

    def _visit(self, state: ExactState, depth: int) -> None:
        known = self._seen.setdefault(state.key, [])
        if any(all(map(ge, budgets, state.budgets)) for budgets in known):
            self._meet(state)
            return
        known.append(state.budgets)
        self._first.setdefault(state.key, self._stage.trail)
        snapshot = self._stage.trail if self.tier is Tier.REPLAY else self._stage.save()
        self._queue.append(_Node(snapshot, state, depth))
        if len(self._seen) % MEMORY_PERIOD == 0:
            used = psutil.Process().memory_info().rss / MB
            self._full = used > MEMORY_SHARE * self.question.memory_mb

    def _meet(self, state: ExactState) -> None:
        """Keep an even sample of the pairs of paths that are taken to end alike."""
        self._meetings += 1
        if (slot := self._rng.randrange(self._meetings)) < TWINS:
            pair = unwind(self._first[state.key]), self._stage.path
            self._twins[slot:] = [pair, *self._twins[slot + (self._meetings > TWINS) :]]

    def _confirm(self) -> str | None:
        limit = len(self.proof.route or ()) or self.question.shorter_than
        claim = Claim(self._seen.keys(), self._goal, limit, self._twins)
        if cause := disagreement(self.question.entry, claim, self.reader):
            raise _Unfaithful(cause)
        if self.rules.budgets and len(self._resets) > 1:
            return "something outlasts a reset, so running out of steps might be of use"
        return self.reader.doubt
