"""The methods of tuples, lists, deques and dicts."""

import collections
from collections import OrderedDict, defaultdict, deque
from typing import Any

from planner.compiler.library.registry import MISSING, c, replaces, shortcut


@replaces(tuple)
def new_tuple(items: Any = (), /) -> Any:
    return tuple(items)


@replaces(list)
def new_list(items: Any = (), /) -> Any:
    return list(items)


@replaces(list.__init__)
def start_list(self: Any, items: Any = (), /) -> None:
    c.list_clear(self)
    c.list_extend(self, items)


@replaces(list.append)
def append(self: Any, item: Any, /) -> None:
    c.list_append(self, item)


@replaces(list.extend)
def extend(self: Any, items: Any, /) -> None:
    c.list_extend(self, items)


@replaces(list.insert)
def insert(self: Any, index: Any, item: Any, /) -> None:
    c.list_insert(self, index, item)


@replaces(list.pop, deque.pop)
def pop(self: Any, index: Any = -1, /) -> Any:
    return c.list_pop(self, index)


@replaces(list.remove, deque.remove)
def remove(self: Any, item: Any, /) -> None:
    c.list_pop(self, index_of(self, item))


@replaces(list.index, tuple.index, deque.index)
def index_of(self: Any, item: Any, start: Any = 0, stop: Any = None, /) -> Any:
    skipped = len(self[:start]) if start else 0
    index = c.sequence_find(self[start:stop] if start or stop is not None else self, item)
    if index < 0:
        raise ValueError
    return skipped + index


@replaces(list.count, tuple.count, deque.count)
def count(self: Any, wanted: Any, /) -> Any:
    return len([item for item in self if c.same_or_equal(item, wanted)])


@replaces(list.clear, deque.clear)
def clear(self: Any, /) -> None:
    c.list_clear(self)


@replaces(list.copy)
def copy_list(self: Any, /) -> Any:
    return list(self)


@replaces(deque.copy, defaultdict.copy, OrderedDict.copy)
def copy_alike(self: Any, /) -> Any:
    return c.shallow_copy(self)


@replaces(list.reverse, deque.reverse)
def reverse(self: Any, /) -> None:
    c.list_reverse(self)


@replaces(list.sort)
def sort(self: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    c.list_sort(self, key, reverse)


@replaces(deque.__init__)
def start_deque(self: Any, iterable: Any = (), maxlen: Any = None) -> None:
    c.list_clear(self)
    c.set_extra(self, maxlen)
    extend_right(self, iterable)


@replaces(deque.maxlen, vars(defaultdict)["default_factory"])
def extra(self: Any, /) -> Any:
    return c.extra_of(self)


def _trim(items: Any, end: int) -> None:
    limit = c.extra_of(items)
    if limit is not None and len(items) > limit:
        c.list_pop(items, end)


@replaces(deque.append)
def append_right(self: Any, item: Any, /) -> None:
    c.list_append(self, item)
    _trim(self, 0)


@replaces(deque.appendleft)
def append_left(self: Any, item: Any, /) -> None:
    c.list_insert(self, 0, item)
    _trim(self, -1)


@replaces(deque.extend)
def extend_right(self: Any, items: Any, /) -> None:
    for item in list(items):
        append_right(self, item)


@replaces(deque.extendleft)
def extend_left(self: Any, items: Any, /) -> None:
    for item in list(items):
        append_left(self, item)


@replaces(deque.insert)
def insert_within(self: Any, index: Any, item: Any, /) -> None:
    if len(self) == c.extra_of(self):
        raise IndexError
    c.list_insert(self, index, item)


@replaces(deque.popleft)
def pop_left(self: Any, /) -> Any:
    return c.list_pop(self, 0)


@replaces(deque.rotate)
def rotate(self: Any, turns: Any = 1, /) -> None:
    for _ in range(turns % len(self) if self else 0):
        c.list_insert(self, 0, c.list_pop(self, -1))


@replaces(dict.__init__, dict.update, OrderedDict.__init__, OrderedDict.update)
def update(self: Any, other: Any = (), /, **named: Any) -> None:
    if type(other) is dict:
        c.dict_merge(self, other)
    elif hasattr(other, "keys"):
        for key in other.keys():  # noqa: SIM118
            c.dict_set(self, key, other[key])
    else:
        for key, value in other:
            c.dict_set(self, key, value)
    c.dict_merge(self, named)


@replaces(defaultdict.__init__)
def start_defaultdict(self: Any, factory: Any = None, other: Any = (), /, **named: Any) -> None:
    c.set_extra(self, factory)
    update(self, other, **named)


@replaces(defaultdict.__missing__)
def missing(self: Any, key: Any, /) -> Any:
    if c.extra_of(self) is None:
        raise KeyError(key)
    self[key] = value = c.extra_of(self)()
    return value


@replaces(vars(dict)["fromkeys"], vars(OrderedDict)["fromkeys"])
def from_keys(cls: Any, keys: Any, value: Any = None, /) -> Any:
    made = cls()
    for key in keys:
        made[key] = value
    return made


@replaces(dict.get)
def get(self: Any, key: Any, default: Any = None, /) -> Any:
    return c.dict_get(self, key, default)


@shortcut(dict.__getitem__, list.__getitem__, tuple.__getitem__)
def get_item(self: Any, key: Any, /) -> Any:
    return self[key]


@replaces(dict.keys, OrderedDict.keys)
def keys(self: Any, /) -> Any:
    return c.new_view(self, 0)


@replaces(dict.values, OrderedDict.values)
def values(self: Any, /) -> Any:
    return c.new_view(self, 1)


@replaces(dict.items, OrderedDict.items)
def items(self: Any, /) -> Any:
    return c.new_view(self, 2)


@replaces(dict.setdefault, OrderedDict.setdefault)
def set_default(self: Any, key: Any, default: Any = None, /) -> Any:
    if key not in self:
        self[key] = default
    return self[key]


@replaces(dict.pop, OrderedDict.pop)
def pop_key(self: Any, key: Any, default: Any = MISSING, /) -> Any:
    found = c.dict_pop(self, key, default)
    if found is MISSING:
        raise KeyError(key)
    return found


@replaces(dict.popitem, OrderedDict.popitem)
def pop_item(self: Any, last: Any = True) -> Any:
    key = c.dict_last_key(self) if last or not self else next(iter(self))
    return key, pop_key(self, key)


@replaces(dict.clear, OrderedDict.clear)
def clear_dict(self: Any, /) -> None:
    c.dict_clear(self)


@replaces(dict.copy)
def copy_dict(self: Any, /) -> Any:
    return c.dict_copy(self)


@replaces(OrderedDict.move_to_end)
def move_to_end(self: Any, key: Any, last: Any = True) -> None:
    self[key] = pop_key(self, key)
    for other in [] if last else list(self)[:-1]:
        self[other] = pop_key(self, other)


@replaces(OrderedDict.__eq__)
def equal_in_order(self: Any, other: Any, /) -> Any:
    if not isinstance(other, dict):
        return NotImplemented
    in_order = not isinstance(other, OrderedDict) or list(self) == list(other)
    return in_order and c.dicts_equal(self, other)


@replaces(vars(collections)["_count_elements"])
def count_elements(counts: Any, items: Any, /) -> None:
    for item in items:
        counts[item] = counts.get(item, 0) + 1
