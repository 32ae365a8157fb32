"""A state as a set of facts. A fact is one variable's value, and one integer holds both."""

from collections import Counter
from collections.abc import Collection
from zlib import crc32

VALUE_BITS = 32
VALUE_MASK = (1 << VALUE_BITS) - 1

NAMES: dict[int, str] = {}
"""Of every variable so far."""


def variable(name: str) -> int:
    """The fact that the variable is 0. The same name gives the same number in every process."""
    number = crc32(name.encode()) >> 2 << VALUE_BITS
    NAMES[number] = name
    return number


def variable_of(fact: int) -> int:
    return fact & ~VALUE_MASK


class Values:
    """How many values each variable has shown."""

    def __init__(self) -> None:
        self._known: set[int] = set()
        self.of = Counter[int]()
        """By the variable's part of a fact, `fact >> VALUE_BITS`."""

    def add(self, facts: Collection[int]) -> None:
        if not self._known.issuperset(facts):
            self.of.update([fact >> VALUE_BITS for fact in facts if fact not in self._known])
            self._known.update(facts)

    def commonness(self, facts: Collection[int], counts: Counter[int]) -> int:
        """The least of the facts' counts, each times the values of its variable."""
        return min([counts[fact] * self.of[fact >> VALUE_BITS] for fact in facts], default=0)
