"""What transformed win checks run on. It is compiled with the game, or run beside it in CPython."""

from collections.abc import Callable, Hashable
from types import MethodType
from typing import Any

from planner.engine.insight import branch_distance

type Transformed = Callable[..., int]
type Bound = tuple[Transformed, object, list[Any]]
"""A check, the object that it is a method of, and its gates, which are bound likewise."""
type Want = bool | str
"""The answer that a function should give, or `MORE`."""

MORE = "more"
"""Wanted of a function that counts or collects things."""
RESULT = "return"
"""The flag that stands for a function's own answer."""
UNIT = 32
MOST_LAPS = 5000
"""A `while` loop may rely on the very return that its transformation steps over."""


class Tally:
    """What one call of a transformed function has found wanting, by flag."""

    __slots__ = ("laps", "missed", "nearest", "owed", "skipped")

    def __init__(self) -> None:
        self.owed: dict[Hashable, int] = {}
        """The sum over the conditions that spoiled the flag."""
        self.missed: dict[Hashable, int] = {}
        """The nearest of the conditions that would have set it."""
        self.skipped = 0
        """The gaps by which items missed being counted at all."""
        self.nearest = -1
        """The least of those for the item at hand, or -1."""
        self.laps = 0

    def set(self, key: Hashable, cost: int) -> None:
        self.owed[key] = cost
        self.missed.pop(key, None)

    def fail(self, key: Hashable, cost: int) -> int:
        if cost:
            self.owed[key] = self.owed.get(key, 0) + cost + branch_distance.PART
        if self.owed.get(key):
            branch_distance.DISORDER[0] += 1
        return cost

    def miss(self, key: Hashable, cost: int) -> int:
        if cost and cost <= self.missed.get(key, cost):
            self.missed[key] = cost
        return cost

    def flag(self, key: Hashable, value: Any, want: bool) -> int:
        plain = branch_distance.truth(value, want)
        return plain and (self.owed.get(key) or self.missed.get(key) or plain)

    def skip(self, cost: int) -> None:
        self.skipped += cost % branch_distance.CONDITION

    def count(self, cost: int) -> int:
        """Of a test that an item must pass, with any one of its partners, to be counted."""
        gap = cost % branch_distance.CONDITION
        self.nearest = gap if self.nearest < 0 else min(gap, self.nearest)
        return cost

    def next_item(self) -> int:
        self.skipped += max(self.nearest, 0)
        self.nearest = -1
        return self.skipped

    def lap(self) -> None:
        self.laps += 1
        if self.laps > MOST_LAPS:
            raise TimeoutError

    def result(self, cost: int) -> int:
        total = self.owed.get(RESULT, 0) + min(cost, self.missed.get(RESULT, cost))
        return total and total + self.skipped

    def give_up(self, rest: int, unseen: int = branch_distance.UNMET) -> int:
        unfinished = (
            branch_distance.unpack(rest)[2] * 4 * (branch_distance.PART + branch_distance.UNMET)
        )
        return self.owed.get(RESULT, 0) + self.missed.get(RESULT, unseen) + unfinished

    def fall_through(self, want: bool) -> int:
        return self.give_up(0) if want else self.result(0)


class Transformer:
    """Stands a transformed function in for each of the game's own that a win check calls."""

    tally = Tally

    def __init__(self) -> None:
        self.functions: dict[Want, dict[Any, Transformed]] = {False: {}, True: {}, MORE: {}}
        """By the answer that is wanted, and then by the original."""
        self.properties: dict[tuple[type, str], Any] = {}
        """The getters of the game's classes."""
        self.subgoals: dict[str, list[Bound]] = {}
        """By the name of a tally, the guards of the statements that advance it."""
        self.atoms = 0
        """A hash of which elementary conditions did not hold."""
        self.notes: list[tuple[int, int]] | None = None
        """The number and the cost of each elementary condition, in the order of their testing."""

    def note(self, number: int, cost: int) -> int:
        if self.notes is not None:
            self.notes.append((number, cost))
        self.atoms = (self.atoms * 31 + (number + 1 if cost else 0)) & 0xFFFFFFFF
        return cost

    def advance(self, name: str, cost: int) -> int:
        """Each unit that a tally lacks counts for more than the way to the next."""
        if not cost or name not in self.subgoals:
            return cost
        subgoals, atoms, self.subgoals = self.subgoals, self.atoms, {}  # They have none in turn.
        way = branch_distance.gaps([transformed(owner) for transformed, owner, _ in subgoals[name]])
        self.subgoals, self.atoms = subgoals, atoms
        gap = cost % branch_distance.CONDITION
        return cost - gap + min(gap * UNIT + min(way, UNIT - 1), branch_distance.WIDEST)

    def call(self, target: Any, want: bool, /, *args: Any, **named: Any) -> int:
        is_bound = type(target) is MethodType
        transformed = self.functions[want].get(target.__func__ if is_bound else target)
        if transformed is None:
            return branch_distance.truth(target(*args, **named), want)
        if is_bound:
            return transformed(target.__self__, *args, **named)
        return transformed(*args, **named)

    def shortfall(self, target: Any, want: str, /, *args: Any, **named: Any) -> int:
        """By how much the things that a function did not count have missed."""
        is_bound = type(target) is MethodType
        transformed = self.functions[want].get(target.__func__ if is_bound else target)
        if transformed is None:
            return 0
        return (
            transformed(target.__self__, *args, **named)
            if is_bound
            else transformed(*args, **named)
        )

    def attribute(self, owner: Any, name: str, want: bool) -> int:
        if getter := self.properties.get((type(owner), name)):
            return self.call(getter, want, owner)
        return branch_distance.truth(getattr(owner, name), want)
