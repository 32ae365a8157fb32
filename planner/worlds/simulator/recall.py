"""Memoising the costly calls that do not depend on the action.

A search tries many actions from one state, and a game often starts each with the same work, such as
copying itself for undo. Actions that do nothing also end with the same drawing. A call that has not
read the action is a function of the heap, so its effect is a snapshot, which is loaded next time.
"""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, FunctionType
from typing import Any

from arcengine import ARCBaseGame

from planner.worlds.simulator.snapshots import Heap, Snapshot

type Method = Callable[[Any], Any]

COSTLY = 1000
"""A call that makes this many others takes longer than the two snapshots that memoise it."""
REMEMBERED = 64
PATIENCE, REWARD, REST = 48, 3, 500
"""A miss costs a point of patience and a hit wins `REWARD`. At none, `REST` calls go unwatched."""

_READS_ACTION = ARCBaseGame.action.fget.__code__  # type: ignore[attr-defined]


class Weights:
    """How many calls each function makes, counted while `watching`."""

    def __init__(self) -> None:
        self._calls: Counter[CodeType] = Counter()
        self._inner: Counter[CodeType] = Counter()
        self._unfit: set[CodeType] = set()
        self._stack: list[tuple[CodeType, int]] = []
        self._clock = 0

    @contextmanager
    def watching(self) -> Iterator[None]:
        before = sys.getprofile()
        sys.setprofile(self._hear)
        try:
            yield
        finally:
            sys.setprofile(before)
            self._stack.clear()

    def is_worth_memoising(self, function: object) -> bool:
        if not isinstance(function, FunctionType):
            return False
        code = function.__code__
        costly = self._inner[code] > COSTLY * self._calls[code]
        return costly and code.co_argcount == 1 and code not in self._unfit

    def _hear(self, frame: FrameType, event: str, result: object) -> None:
        self._clock += event in ("call", "c_call")
        if event == "call":
            self._stack.append((frame.f_code, self._clock))
            if frame.f_code is _READS_ACTION:
                self._unfit.update(code for code, _ in self._stack)
        elif event == "return" and self._stack:
            code, began = self._stack.pop()
            self._calls[code] += 1
            self._inner[code] += self._clock - began
            if result is True or result is False:  # Engine access looks into the game's tests.
                self._unfit.add(code)


class Recall:
    """Memoises methods of one game. `results` is a list that `heap` watches."""

    def __init__(self, game: ARCBaseGame, heap: Heap, results: list[object]) -> None:
        self._game, self._heap, self._results = game, heap, results
        self._known: dict[Hashable, tuple[Snapshot, object]] = {}
        self._hidden: object = None
        """The action, while a watched call runs. The heap is without it then."""
        self._read = False

    def memoised(self, method: Method) -> Method:
        setattr(type(self._game), "_action", property(self._get_action, self._set_action))  # noqa: B010
        patience, rest = PATIENCE, 0

        def call(owner: object, *others: object, **named: object) -> object:
            nonlocal patience, rest
            if rest or others or named or self._hidden is not None:
                rest = max(0, rest - 1)
                return method(owner, *others, **named)
            hit, result = self._without_action(method, owner)
            patience = min(PATIENCE, patience + (REWARD if hit else -1))
            if not patience:
                patience, rest = PATIENCE // 2, REST
            return result

        return call

    def _without_action(self, method: Method, owner: object) -> tuple[bool, object]:
        fields = vars(self._game)
        self._hidden, fields["_action"], self._read = fields["_action"], None, False
        try:
            return self._recall(method, owner)
        finally:
            fields["_action"], self._hidden = self._hidden, None
            self._results.clear()

    def _recall(self, method: Method, owner: object) -> tuple[bool, object]:
        """Whether the call was known, and its result."""
        before = self._heap.save(passing=True)
        key = method, id(owner), before.generations, frozenset(before.records)
        if known := self._known.get(key):
            self._heap.load(known[0])
            return True, known[1]
        watched = self._heap.watches(owner)
        result = method(owner)
        if watched and not self._read and not isinstance(result, Iterator):
            if len(self._known) == REMEMBERED:
                del self._known[next(iter(self._known))]
            if not isinstance(result, bytes | None):  # The caller may go on to change it.
                self._results.append(result)
            self._known[key] = self._heap.save(passing=True), result
        return False, result

    def _get_action(self, game: ARCBaseGame) -> object:
        self._read = True
        return vars(game)["_action"] if self._hidden is None else self._hidden

    def _set_action(self, game: ARCBaseGame, action: object) -> None:
        self._read = True
        if self._hidden is None:
            vars(game)["_action"] = action
        else:
            self._hidden = action
