"""The parts of `functools`, `operator`, `heapq`, `bisect` and `contextlib` that games use."""

import bisect
import contextlib
import functools
import heapq
import operator
import types
import typing
from collections.abc import Callable
from typing import Any

from planner.compiler.library.registry import MISSING, converts, generates, helper, replaces

type Function = Callable[..., Any]

OPERATORS: dict[Any, Function] = {
    operator.add: lambda a, b: a + b,
    operator.sub: lambda a, b: a - b,
    operator.mul: lambda a, b: a * b,
    operator.and_: lambda a, b: a & b,
    operator.or_: lambda a, b: a | b,
    operator.xor: lambda a, b: a ^ b,
    operator.eq: lambda a, b: a == b,
    operator.ne: lambda a, b: a != b,
    operator.lt: lambda a, b: a < b,
    operator.le: lambda a, b: a <= b,
    operator.gt: lambda a, b: a > b,
    operator.ge: lambda a, b: a >= b,
    operator.is_: lambda a, b: a is b,
    operator.is_not: lambda a, b: a is not b,
    operator.not_: lambda a: not a,
    operator.contains: lambda items, item: item in items,
    operator.getitem: lambda items, index: items[index],
    typing.cast: lambda typ, val: val,
}
for _original, _function in OPERATORS.items():
    replaces(_original)(_function)
helper(typing.cast)


@replaces(operator.setitem)
def set_item(items: Any, index: Any, value: Any, /) -> None:
    items[index] = value


@replaces(operator.delitem)
def delete_item(items: Any, index: Any, /) -> None:
    del items[index]


@replaces(operator.itemgetter)
def item_getter(first: Any, /, *more: Any) -> Function:
    if more:
        return lambda items: tuple([items[index] for index in (first, *more)])
    return lambda items: items[first]


def _follow(owner: Any, path: str) -> Any:
    for name in path.split("."):
        owner = getattr(owner, name)
    return owner


@replaces(operator.attrgetter)
def attribute_getter(first: Any, /, *more: Any) -> Function:
    if more:
        return lambda owner: tuple([_follow(owner, path) for path in (first, *more)])
    return lambda owner: _follow(owner, first)


@replaces(operator.methodcaller)
def method_caller(name: Any, /, *given: Any, **named: Any) -> Function:
    return lambda owner: getattr(owner, name)(*given, **named)


converts(operator.itemgetter)(lambda getter: item_getter(*getter.__reduce__()[1]))
converts(operator.attrgetter)(lambda getter: attribute_getter(*getter.__reduce__()[1]))


@replaces(functools.partial)
def partial(function: Any, /, *first: Any, **fixed: Any) -> Function:
    return lambda *rest, **named: function(*first, *rest, **(fixed | named))


converts(functools.partial)(lambda given: partial(given.func, *given.args, **given.keywords))


if hasattr(types, "LazyImportType"):  # Since Python 3.15.
    converts(types.LazyImportType)(lambda name: name.resolve())


@replaces(functools.reduce)
def reduce(function: Any, items: Any, result: Any = MISSING, /) -> Any:
    for item in items:
        result = item if result is MISSING else function(result, item)
    if result is MISSING:
        raise TypeError
    return result


class Compared:
    def __init__(self, compare: Function, item: Any) -> None:
        self.compare, self.item = compare, item

    def __lt__(self, other: Any) -> Any:
        return self.compare(self.item, other.item) < 0

    def __gt__(self, other: Any) -> Any:
        return self.compare(self.item, other.item) > 0


@replaces(functools.cmp_to_key)
def comparison_key(mycmp: Function) -> Function:
    return lambda item: Compared(mycmp, item)


def _from_less_than(name: str) -> Function:
    def compare(self: Any, other: Any) -> Any:
        less = type(self).__lt__(self, other)
        if less is NotImplemented or name == "__ge__":
            return less if less is NotImplemented else not less
        return less or self == other if name == "__le__" else not less and self != other

    return compare


@generates
def _total_ordering(_: type, name: str, member: Any) -> Function | None:
    return (
        _from_less_than(name)
        if member is vars(functools).get(f"{name[1:-2]}_from_lt", MISSING)
        else None
    )


@replaces(contextlib.suppress)
class Suppress:
    def __init__(self, *errors: type[BaseException]) -> None:
        self.errors = errors

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: Any, error: Any, __: Any) -> bool:
        return isinstance(error, self.errors)


def _rise(heap: list[Any], top: int, index: int) -> None:
    while index > top and heap[index] < heap[parent := (index - 1) // 2]:
        heap[index], heap[parent] = heap[parent], heap[index]
        index = parent


def _sink(heap: list[Any], top: int) -> None:
    """Goes down to a leaf and then back up, as CPython does, which decides the order of ties."""
    index = top
    while (child := 2 * index + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[index], heap[child] = heap[child], heap[index]
        index = child
    _rise(heap, top, index)


@replaces(heapq.heappush)
def heap_push(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


@replaces(heapq.heapreplace)
def heap_replace(heap: list[Any], item: Any, /) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@replaces(heapq.heappop)
def heap_pop(heap: list[Any], /) -> Any:
    last = heap.pop()
    return heap_replace(heap, last) if heap else last


@replaces(heapq.heappushpop)
def heap_push_pop(heap: list[Any], item: Any, /) -> Any:
    return heap_replace(heap, item) if heap and heap[0] < item else item


@replaces(heapq.heapify)
def heapify(heap: list[Any], /) -> None:
    for index in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, index)


@replaces(heapq.nsmallest)
def smallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


@replaces(heapq.nlargest)
def largest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def _bisect(items: Any, low: int, high: Any, key: Any, is_before: Function) -> int:
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if is_before(items[middle] if key is None else key(items[middle])):
            low = middle + 1
        else:
            high = middle
    return low


@replaces(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, lo, hi, key, lambda item: item < x)


@replaces(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, lo, hi, key, lambda item: not x < item)


@replaces(bisect.insort_right)
def insort(a: Any, x: Any, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), key=key), x)
