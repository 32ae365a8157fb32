"""The methods of sets."""

from typing import Any

from planner.compiler.library.registry import c, replaces


@replaces(set)
def new_set(items: Any = (), /) -> Any:
    return set(items)


@replaces(frozenset)
def new_frozenset(items: Any = (), /) -> Any:
    return items if type(items) is frozenset else c.with_class(set(items), frozenset)


@replaces(set.add)
def add(self: Any, key: Any, /) -> None:
    c.set_add(self, key)


@replaces(set.discard)
def discard(self: Any, key: Any, /) -> None:
    c.set_discard(self, key)


@replaces(set.remove)
def remove(self: Any, key: Any, /) -> None:
    if not c.set_discard(self, key):
        raise KeyError(key)


@replaces(set.pop)
def pop(self: Any, /) -> Any:
    return c.set_pop(self)


@replaces(set.clear)
def clear(self: Any, /) -> None:
    c.set_clear(self)


@replaces(set.copy, frozenset.copy)
def copy(self: Any, /) -> Any:
    return self if type(self) is frozenset else c.set_copy(self)


@replaces(set.update)
def update(self: Any, /, *others: Any) -> None:
    for other in others:
        c.set_update(self, other)


@replaces(set.union, frozenset.union)
def union(self: Any, /, *others: Any) -> Any:
    made = c.set_copy(self)
    for other in others:
        if other is not self:
            c.set_update(made, other)
    return made


@replaces(set.intersection, frozenset.intersection)
def intersection(self: Any, /, *others: Any) -> Any:
    made = self if others else c.set_copy(self)
    for other in others:
        made = c.set_intersection(made, other)
    return made


@replaces(set.intersection_update)
def intersection_update(self: Any, /, *others: Any) -> None:
    c.set_take_table(self, intersection(self, *others))


@replaces(set.difference, frozenset.difference)
def difference(self: Any, /, *others: Any) -> Any:
    made = c.set_difference(self, others[0]) if others else c.set_copy(self)
    difference_update(made, *others[1:])
    return made


@replaces(set.difference_update)
def difference_update(self: Any, /, *others: Any) -> None:
    for other in others:
        c.set_difference_update(self, other)


@replaces(set.symmetric_difference, frozenset.symmetric_difference)
def symmetric_difference(self: Any, other: Any, /) -> Any:
    return c.set_symmetric_difference(self, other)


@replaces(set.symmetric_difference_update)
def symmetric_difference_update(self: Any, other: Any, /) -> None:
    c.set_symmetric_update(self, other)


@replaces(set.issubset, frozenset.issubset)
def is_subset(self: Any, other: Any, /) -> Any:
    return c.is_subset(self, other if isinstance(other, (set, frozenset)) else set(other))


@replaces(set.issuperset, frozenset.issuperset)
def is_superset(self: Any, other: Any, /) -> Any:
    return all(key in self for key in other)


@replaces(set.isdisjoint, frozenset.isdisjoint, type({}.keys()).isdisjoint)
def is_disjoint(self: Any, other: Any, /) -> Any:
    return not any(key in self for key in other)
