"""The built-in functions, other than those about iterators and text."""

from collections.abc import Sequence
from typing import Any

from planner.compiler.library.registry import MISSING, Original, c, helper, replaces

_sum = Original(sum)


@replaces(len)
def length(value: Any, /) -> Any:
    return len(value)


@replaces(isinstance)
def is_instance(value: Any, wanted: Any, /) -> Any:
    return isinstance(value, wanted)


@replaces(type)
def type_of(value: Any, /) -> Any:
    return type(value)


@replaces(bool)
def to_bool(value: Any = False, /) -> Any:
    return not not value  # noqa: SIM208


@replaces(id)
def identity(value: Any, /) -> Any:
    c.check_hash(value)
    return c.identity_of(value)


@replaces(hash)
def hash_value(value: Any, /) -> Any:
    c.check_hash(value)
    return c.hash_value(value)


@replaces(callable)
def is_callable(value: Any, /) -> Any:
    return c.is_callable(value)


@replaces(getattr)
def get_attribute(owner: Any, name: Any, default: Any = MISSING, /) -> Any:
    return getattr(owner, name) if default is MISSING else getattr(owner, name, default)


@replaces(hasattr)
def has_attribute(owner: Any, name: Any, /) -> Any:
    return getattr(owner, name, MISSING) is not MISSING


@replaces(setattr)
def set_attribute(owner: Any, name: Any, value: Any, /) -> None:
    c.set_named(owner, name, value)


@replaces(delattr)
def delete_attribute(owner: Any, name: Any, /) -> None:
    c.delete_named(owner, name)


@replaces(vars)
def attribute_dict(owner: Any, /) -> Any:
    return owner.__dict__


@replaces(range)
def new_range(first: Any, stop: Any = MISSING, step: Any = 1, /) -> Any:
    return c.new_range(0, first, 1) if stop is MISSING else c.new_range(first, stop, step)


@replaces(slice)
def new_slice(first: Any, stop: Any = MISSING, step: Any = None, /) -> Any:
    return c.new_slice(None, first, None) if stop is MISSING else c.new_slice(first, stop, step)


@replaces(any)
def any_true(items: Any, /) -> Any:
    return any(item for item in items)


@replaces(all)
def all_true(items: Any, /) -> Any:
    return all(item for item in items)


@replaces(sorted)
def sorted_list(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    made = c.list_in_any_order(items) if key is None else list(items)
    c.list_sort(made, key, reverse)
    return made


@replaces(sum)
def total(items: Any, /, start: Any = 0) -> Any:
    items, result = list(items), start
    for item in items:
        if type(item) is float:  # CPython adds floats with a correction for rounding.
            return _sum(items, start)
        result = result + item
    return result


def _extreme(items: Any, key: Any, default: Any, wants_least: bool) -> Any:
    best = best_key = MISSING
    for item in items:
        item_key = item if key is None else key(item)
        if best is MISSING or (item_key < best_key if wants_least else item_key > best_key):
            best, best_key = item, item_key
    if best is MISSING and default is MISSING:
        raise ValueError(f"{'min' if wants_least else 'max'}() iterable argument is empty")
    return default if best is MISSING else best


@replaces(min)
def least(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(items[0] if len(items) == 1 else items, key, default, True)


@replaces(max)
def most(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(items[0] if len(items) == 1 else items, key, default, False)


@helper
def is_sequence(value: Any) -> Any:
    """For a sequence pattern in `match`."""
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes))


@helper
def match_argument(value: Any, cls: Any, index: int) -> Any:
    """For a class pattern in `match`."""
    if cls in (bool, int, float, str, bytes, list, tuple, dict, set, frozenset):
        return value
    return getattr(value, cls.__match_args__[index])
