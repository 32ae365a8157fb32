"""The exact states of one level, numbered as they are found."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from planner.actions import CLICK, Action, Route
from planner.compiler.errors import Refusal
from planner.compiler.library.proving import CLEARS, GOES_ON_AFTER_RAISING, LEAVES
from planner.compiler.machine import Snapshot
from planner.engine.proofs.checks import Checks
from planner.engine.proofs.game import ExactGame, Move, Refined
from planner.engine.proofs.structures import NO_ACTION
from planner.worlds.native import pack_action, unpack_action

type State = int

CLEARED, LEFT = -1, -2
"""In place of a state: the goal, and a restart of the whole game that the question leaves out."""
FIRST_AUDIT, AUDIT_GROWTH = 200, 16
"""After so many states, the merged clicks of one are compared with all 4,096 run one by one."""
STATE_BYTES = 260
MOST_RAISES = 20


class Question(NamedTuple):
    routes: Sequence[Route] = ()
    """Through the levels before."""
    levels: int = 1
    """How many to clear in a row. No RESET may take back the levels before these."""
    leaves_out: tuple[Action, ...] = ()
    """Keys that are never pressed."""


class StateSpace:
    """After any call has raised `Refined`, the space is empty, and may be filled again."""

    def __init__(self, game: ExactGame, question: Question) -> None:
        self._game, self._entry = game, game.entry(question.routes)
        cleared = game.start_level + len(question.routes)
        self.rules = game.new_rules(cleared, cleared + question.levels)
        self.rules.actions -= sum(1 << action.id for action in question.leaves_out)
        self.checks = Checks(game, question.routes, self.rules.goal)
        self.raising: list[Route] = []
        """Some routes whose last action raises."""
        self._expanded, self._audit_at = 0, FIRST_AUDIT
        self.clear()

    def __len__(self) -> int:
        return len(self._ways)

    @property
    def size(self) -> int:
        """In bytes."""
        return STATE_BYTES * len(self) + self._snapshot_bytes

    def clear(self) -> None:
        self._numbers: dict[bytes, State] = {}
        self._ways: list[tuple[State, int, bytes]] = []
        """For each state, its parent, the action from there, and its key."""
        self._snapshots: dict[State, Snapshot] = {}
        self._given: dict[State, Route] = {}
        """The routes of those that have no parent."""
        self._snapshot_bytes = 0
        self.checks.clear()

    def state_after(self, route: Route) -> State:
        if (state := self.states_after([route])[0]) < 0:
            raise Refusal("a level that is over too soon")
        return state

    def states_after(self, routes: Sequence[Route]) -> list[State]:
        """The routes may take actions that the question leaves out."""
        with self._emptied_if_refined():
            self._game.machine.load(self._entry)
            way = [(self._game.step(self.rules, NO_ACTION), self._game.machine.save())]
            found, last = [], tuple[Action, ...]()
            for route in routes:
                del way[sum(takewhile(bool, map(eq, last, route))) + 1 :]
                for done in range(len(way) - 1, len(route)):
                    way.append(self._follow(*way[-1], route, done))
                found.append(self._add_given(last := route, *way[-1]))
        return found

    def expand(self, state: State, only_clears: bool = False) -> list[tuple[int, State]]:
        """Each move that differs, as a packed action and where it leads.

        With `only_clears` no state is hashed or added, which suits a search's last, largest layer.
        """
        with self._emptied_if_refined():
            self._reach(state)
            self.rules.skips_keys = only_clears
            try:
                moves = self._moves(state)
                self._audit(state, moves)
            finally:
                self.rules.skips_keys = False
        self.checks.offer(lambda: self.route_to(state), (move[1] for move in moves))
        if only_clears and state not in self._given:
            self._snapshot_bytes -= sys.getsizeof(self._snapshots.pop(state))
        moves = [move for move in moves if move[2] == CLEARS] if only_clears else moves
        return [(move[1], self._target(state, *move)) for move in moves]

    def route_to(self, state: State) -> Route:
        actions = []
        while state not in self._given:
            state, action, _ = self._ways[state]
            actions.append(unpack_action(action))
        return *self._given[state], *reversed(actions)

    @contextmanager
    def _emptied_if_refined(self) -> Iterator[None]:
        try:
            yield
        except Refined:
            self.clear()
            raise

    def _moves(self, state: State) -> list[Move]:
        try:
            return self._game.moves(self.rules)
        finally:
            if self.rules.due_count:
                self._note_due(self.route_to(state))

    def _step(self, action: int, way: Callable[[], Route]) -> Move:
        try:
            return self._game.step(self.rules, action)
        finally:
            if self.rules.due_count:
                self._note_due(way())

    def _note_due(self, way: Route) -> None:
        for action, line in self.rules.due[: self.rules.due_count]:
            self.checks.note((*way, unpack_action(action)), line)

    def _follow(
        self, last: Move, snapshot: Snapshot, route: Route, done: int
    ) -> tuple[Move, Snapshot]:
        if last[2] >= CLEARS:
            return last, snapshot
        self._game.machine.load(snapshot)
        return self._step(pack_action(route[done]), lambda: route[:done]), self._game.machine.save()

    def _add_given(self, route: Route, move: Move, snapshot: Snapshot) -> State:
        key, _, end = move
        if end >= CLEARS:
            return CLEARED if end == CLEARS else LEFT
        if key not in self._numbers:
            state = self._add(key, LEFT, NO_ACTION)
            self._given[state], self._snapshots[state] = route, snapshot
        return self._numbers[key]

    def _target(self, parent: State, key: bytes, action: int, end: int) -> State:
        if end >= CLEARS:
            return LEFT if end == LEAVES else CLEARED
        if end == GOES_ON_AFTER_RAISING and len(self.raising) < MOST_RAISES:
            self.raising.append((*self.route_to(parent), unpack_action(action)))
        found = self._numbers.get(key)
        return self._add(key, parent, action) if found is None else found

    def _add(self, key: bytes, parent: State, action: int) -> State:
        self._numbers[key] = state = len(self._ways)
        self._ways.append((parent, action, key))
        return state

    def _reach(self, state: State) -> None:
        """The first time, its action is run alone. That must end as it did among merged clicks."""
        if state in self._snapshots:
            return self._game.machine.load(self._snapshots[state])
        parent, action, key = self._ways[state]
        self._game.machine.load(self._snapshots[parent])
        if self._step(action, lambda: self.route_to(parent))[0] != key:
            self._stop_merging()
        self._snapshots[state] = snapshot = self._game.machine.save()
        self._snapshot_bytes += sys.getsizeof(snapshot)

    def _audit(self, state: State, merged: list[Move]) -> None:
        self._expanded += 1
        if self._expanded < self._audit_at or not self.rules.merges_clicks:
            return
        self._audit_at *= AUDIT_GROWTH
        if any(action & 7 == CLICK for _, action, _ in merged):
            self.rules.merges_clicks = False
            try:
                alone = self._moves(state)
            finally:
                self.rules.merges_clicks = True
            if {(key, end) for key, _, end in alone} != {(key, end) for key, _, end in merged}:
                self._stop_merging()

    def _stop_merging(self) -> None:
        if not self.rules.merges_clicks:
            raise Refusal("actions that do not always lead to the same state")
        self.rules.merges_clicks = False
        raise Refined
