"""Branch distance: how far a condition is from holding, given its operands.

A cost is 0 when the condition holds. Otherwise it packs three counts into one integer, so that
costs add, and compare by the coarsest count first: parts of the goal unmet, conditions unmet, and
the gap between operands.
"""

import operator
from collections.abc import Callable, Collection, Iterable, Set
from typing import Any

import numpy as np
from arcengine import Level, Sprite

CONDITION = 1 << 24
PART = 1 << 48
UNMET = CONDITION + 1
"""One condition unmet, with nothing to say how nearly."""
WIDEST = 4096
"""Gaps are cut off here, which keeps each count inside its field."""

NUMBERS = (int, float, np.int64, np.int32, np.float64)
"""Types with a meaningful difference. Colours, which are int8, are only equal or not."""

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Is": operator.is_,
    "IsNot": operator.is_not,
    "In": lambda item, items: item in items,
    "NotIn": lambda item, items: item not in items,
}


def unpack(cost: int) -> tuple[int, int, int]:
    """Parts unmet, conditions unmet, and the gap."""
    return cost // PART, cost % PART // CONDITION, cost % CONDITION


def off_by(gap: float) -> int:
    return CONDITION + max(1, int(min(gap, WIDEST)))


def truth(value: Any, want: bool) -> int:
    if bool(value) == want:
        return 0
    if type(value) in NUMBERS:
        return off_by(abs(value))
    return off_by(len(value)) if isinstance(value, Collection) else UNMET


def truths(values: Iterable[Any], want: bool) -> list[int]:
    return [truth(value, want) for value in values]


def compare(name: str, left: Any, right: Any, want: bool) -> int:
    if bool(OPERATORS[name](left, right)) == want:
        return 0
    if name == "Eq" or name == "NotEq":
        return off_by(difference(left, right)) if want == (name == "Eq") else UNMET
    if name == "In" or name == "NotIn":
        return off_by(_nearest(left, right)) if want == (name == "In") else UNMET
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return off_by(abs(left - right) + ((name == "Lt" or name == "Gt") == want))
    if isinstance(left, Set) and isinstance(right, Set) and want:
        return off_by(len(left - right if name.startswith("L") else right - left))
    return UNMET


def difference(left: Any, right: Any) -> float:
    """Numbers and positions differ by their distance, collections by their unequal members."""
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return float(abs(left - right))
    if isinstance(left, tuple) and isinstance(right, tuple):
        return sum(map(difference, left, right)) + abs(len(left) - len(right))
    if isinstance(left, list) and isinstance(right, list):
        pairs = zip(left, right, strict=False)
        unequal = sum(difference(a, b) if isinstance(a, list) else a != b for a, b in pairs)
        return float(unequal + abs(len(left) - len(right)))
    if isinstance(left, Set) and isinstance(right, Set):
        return len(left ^ right)
    if isinstance(left, dict) and isinstance(right, dict):
        return sum(left.get(key) != right.get(key) for key in left.keys() | right.keys())
    return float(left != right)


def _nearest(item: Any, items: Any) -> float:
    try:
        x, y = item
        return float(min([abs(x - a) + abs(y - b) for a, b in items]))
    except (TypeError, ValueError):  # Not a position among positions.
        return 1


def every(*operands: Callable[[], int]) -> int:
    """All must hold. One may raise, since those before it no longer shield it."""
    total = 0
    for operand in operands:
        try:
            total += operand()
        except Exception:
            total += UNMET
    return total


def some(*operands: Callable[[], int]) -> int:
    return nearest_of(map(every, operands))


def sum_of(costs: Iterable[int]) -> int:
    return sum([cost + PART for cost in costs if cost])


def nearest_of(costs: Iterable[int]) -> int:
    best = 0
    for cost in costs:
        if not cost:
            return 0
        if not best or cost < best:
            best = cost
    return best or UNMET


def cells(array: Any, want: bool) -> int:
    """Every cell must be `want`."""
    true = int(np.count_nonzero(array))
    return (np.size(array) - true if want else true) * (PART + UNMET)


def equal_arrays(left: Any, right: Any) -> int:
    if np.shape(left) != np.shape(right):
        return off_by(WIDEST)
    return cells(np.equal(left, right), True)


def collision(sprite: Sprite, other: Sprite, *mode: Any, **named: Any) -> int:
    if sprite.collides_with(other, *mode, **named):
        return 0
    across = 2 * (sprite.x - other.x) + sprite.width - other.width
    down = 2 * (sprite.y - other.y) + sprite.height - other.height
    return off_by((abs(across) + abs(down)) / 2)


def sprite_at(
    level: Level, x: int, y: int, tag: str | None = None, *rest: Any, **named: Any
) -> int:
    if level.get_sprite_at(x, y, tag, *rest, **named):
        return 0
    tagged = level.get_sprites_by_tag(tag) if tag else []
    return off_by(_nearest((x, y), [(sprite.x, sprite.y) for sprite in tagged]))
