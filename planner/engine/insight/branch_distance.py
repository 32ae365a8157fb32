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

from planner.compiler.hashing import array_hash

CONDITION = 1 << 24
PART = 1 << 48
UNMET = CONDITION + 1
"""One condition unmet, with nothing to say how nearly."""
WIDEST = 4096
"""Gaps are cut off here, which keeps each count inside its field."""

FAR = 64
"""The gap to something that is nowhere to be seen."""
MOST_PAIRS = 400
UNMET_CELLS = [0]
"""A hash of which cells and members were wrong. The probe clears it and reads it."""
DISORDER = [0]
"""Likewise, the items of sequences from the first wrong one on, as a stack is built from below."""
STRAYS: list[int] = []
"""Likewise, for each thing that is not where it belongs: its x, its y, and how far it must go."""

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


def equal(left: Any, right: Any) -> int:
    if left == right:
        return 0
    if type(left) is int and type(right) is int:
        return CONDITION + min(abs(left - right), WIDEST)
    return off_by(difference(left, right))


def unequal(left: Any, right: Any) -> int:
    return 0 if left != right else UNMET


def count(name: str, left: Any, right: Any, shortfall: Callable[[], int]) -> int:
    """Where too few things were counted, the others' near misses add to the gap."""
    cost = compare(name, left, right, True)
    is_short = cost and type(left) in NUMBERS and type(right) in NUMBERS and left <= right
    return cost + min(every(shortfall) % CONDITION, WIDEST) if is_short else cost


def gaps(costs: Iterable[int]) -> int:
    return sum([cost % CONDITION for cost in costs])


def all_alike(items: list[Any], needs_one: bool) -> int:
    """The items that differ from the commonest."""
    if not items:
        return UNMET * needs_one
    others = len(items) - max([items.count(item) for item in items])
    return others and off_by(others)


def in_order(name: str, low: Iterable[Any], high: Iterable[Any]) -> int:
    """All of `low` must come before all of `high`. Each pair that does not adds its gap."""
    later = list(high)
    gap = sum([compare(name, first, second, True) % CONDITION for first in low for second in later])
    return gap and off_by(gap)


def overlap(left: Any, right: Any) -> int:
    if left & right:
        return 0
    if not (isinstance(left, Set) and isinstance(right, Set)):
        return UNMET
    return off_by(_nearest(min(left), right)) if left and _is_position(next(iter(left))) else UNMET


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
        return off_by(_lack(left, right) if name.startswith("L") else _lack(right, left))
    return UNMET


def difference(left: Any, right: Any) -> float:
    """Numbers and positions differ by their distance, collections by their unequal members.

    It is an int where it can be, since compiled code leaves sums of floats to CPython.
    """
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return abs(left - right)  # type: ignore[no-any-return]
    if isinstance(left, tuple) and isinstance(right, tuple):
        return sum(map(difference, left, right)) + abs(len(left) - len(right))
    if isinstance(left, list) and isinstance(right, list):
        return _unequal_items(left, right)
    if isinstance(left, Set) and isinstance(right, Set):
        return _lack(left, right) + _lack(right, left)
    if isinstance(left, dict) and isinstance(right, dict):
        return sum(left.get(key) != right.get(key) for key in left.keys() | right.keys())
    return int(left != right)


def _unequal_items(left: list[Any], right: list[Any]) -> int:
    unequal, spare, late = 0, abs(len(left) - len(right)), 0
    for a, b in zip(left, right, strict=False):
        unequal += int(difference(a, b) if isinstance(a, list) else a != b)
        late += unequal > 0
    DISORDER[0] += late + spare
    return unequal + spare


def _is_position(item: Any) -> bool:
    return type(item) is tuple and len(item) == 2 and type(item[0]) is int and type(item[1]) is int


def _scatter(x: int, y: int) -> int:
    """Unlike `hash`, it stays within the small integers that compiled code is quick with."""
    spread = (x * 40_503 + y * 7_654_321 + 1) * 69_069 & 0x3FFFFFFF
    return spread * spread >> 20


def _lack(wanted: Set[Any], given: Set[Any]) -> float:
    """The members that are missing. A few positions each count by the nearest that is spare."""
    missing, spare = wanted - given, given - wanted
    UNMET_CELLS[0] ^= sum([_scatter(*item) for item in missing if _is_position(item)])
    if not spare or len(missing) * len(spare) > MOST_PAIRS:
        return len(missing)
    return sum([_nearest(item, spare) for item in missing])


def _nearest(item: Any, items: Any) -> float:
    if type(item) is str or type(item) is int:  # Raising would take far longer.
        return 1
    try:
        x, y = item
        return _note_stray(x, y, min([abs(x - a) + abs(y - b) for a, b in items]))
    except (TypeError, ValueError):  # Not a position among positions.
        return 1


def _note_stray(x: Any, y: Any, gap: float) -> int:
    if type(x) is int and type(y) is int and max(abs(x), abs(y), gap) < WIDEST:
        STRAYS.extend((x, y, int(gap)))
    return int(gap)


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
    total = late = 0
    for cost in costs:
        total += cost and cost + PART
        late += total > 0
    DISORDER[0] += late
    return total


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
    UNMET_CELLS[0] ^= array_hash(np.asarray(array))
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
    return off_by(_note_stray(sprite.x, sprite.y, (abs(across) + abs(down)) / 2))


def sprite_at(
    level: Level, x: int, y: int, tag: str | None = None, *rest: Any, **named: Any
) -> int:
    if level.get_sprite_at(x, y, tag, *rest, **named):
        return 0
    tagged = level.get_sprites_by_tag(tag) if tag else []
    return off_by(_nearest((x, y), [(sprite.x, sprite.y) for sprite in tagged]))
