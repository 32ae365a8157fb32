"""A state as a set of facts. A fact is one variable's value, and one integer holds both."""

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
