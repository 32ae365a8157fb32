"""The built-in iterators and those of `itertools`. Each takes hold of its input when it is made."""

import copy
import itertools
import operator
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import GeneratorType
from typing import Any

from planner.compiler.library.registry import MISSING, Pure, c, converts, replaces

type Items = Iterator[Any]


@replaces(iter)
def iterator(items: Any, last: Any = MISSING, /) -> Any:
    return c.new_iterator(items) if last is MISSING else _until(items, last)


def _until(function: Any, last: Any) -> Items:
    while not c.same_or_equal(item := function(), last):
        yield item


class Resumed:
    """An iterator that CPython has begun. `again` is what it goes through each time after that."""

    def __init__(self, items: Any, index: int, again: Any = ()) -> None:
        self.items, self.index, self.again = items, index, again

    def __iter__(self) -> Items:
        return self

    def __next__(self) -> Any:
        if self.index >= len(self.items):
            self.items, self.index = self.again, 0
        if not self.items:
            raise StopIteration
        self.index += 1
        return self.items[self.index - 1]


def _copy_iterator(items: Any) -> Any:
    _, (source,), *index = items.__reduce__()
    return Resumed(source, next(iter(index), None) or 0)


for _sample in [0], (0,), range(1), "a":
    converts(type(iter(_sample)))(_copy_iterator)


@converts(itertools.cycle)
def _copy_cycle(items: Any) -> Any:
    """Python 3.14 no longer says where one stands."""
    with warnings.catch_warnings(action="ignore"), suppress(TypeError):
        _, (source,), (seen, is_second_round) = items.__reduce__()
        rest = list(copy.copy(source))
        return Resumed(rest, 0, list(seen) if is_second_round else seen + rest)
    return items


@replaces(next, GeneratorType.__next__)
def next_item(items: Any, default: Any = MISSING, /) -> Any:
    item = c.next_or(items, default)
    if item is MISSING:
        raise StopIteration
    return item


@replaces(enumerate)
def numbered(iterable: Any, start: Any = 0) -> Items:
    return ((number, item) for item, number in zip(iter(iterable), Count(operator.index(start))))  # noqa: B905


def _zipped(sources: list[Any], strict: Any) -> Items:
    while sources:
        row: list[Any] = []
        for source in sources:
            item = c.next_or(source, MISSING)
            if item is MISSING:
                if strict and (row or any(c.next_or(s, MISSING) is not MISSING for s in sources)):
                    raise ValueError
                return
            row.append(item)
        yield tuple(row)


@replaces(zip)
def zipped(*iterables: Any, strict: Any = False) -> Items:
    return _zipped([iter(each) for each in iterables], strict)


@replaces(map)
def mapped(function: Any, items: Any, /, *more: Any) -> Items:
    if more:
        return (function(*row) for row in zipped(items, *more))
    return (function(item) for item in items)


@replaces(filter)
def filtered(test: Any, items: Any, /) -> Items:
    return (item for item in items if (item if test is None else test(item)))


@replaces(itertools.filterfalse)
def failing(test: Any, items: Any, /) -> Items:
    return (item for item in items if not (item if test is None else test(item)))


@replaces(itertools.batched)
def batched(iterable: Any, n: Any) -> Items:
    if n < 1:
        raise ValueError
    source = iter(iterable)
    return _until(lambda: tuple(islice(source, n)), ())


@replaces(itertools.tee)
def tee(items: Any, count: Any = 2, /) -> Any:
    source = iter(items)
    seen: list[Any] = []

    def follow(index: int) -> Items:
        while True:
            if index == len(seen):
                seen.append(c.next_or(source, MISSING))
            if seen[index] is MISSING:
                return
            index += 1
            yield seen[index - 1]

    return tuple([follow(0) for _ in range(count)])


_matches = Pure(lambda pattern, text: list(re.finditer(pattern, text)))


@replaces(re.finditer, re.Pattern.finditer)
def matches(pattern: Any, string: Any) -> Any:
    return iter(_matches(pattern, string))


def _backwards(items: Any, count: int) -> Items:
    for index in range(count - 1, -1, -1):
        if index >= len(items):
            return
        yield items[index]


@replaces(reversed)
def backwards(items: Any, /) -> Any:
    if isinstance(items, (list, tuple, range, str)) or not hasattr(items, "__reversed__"):
        return _backwards(items, len(items))
    if type(items).__module__ in ("builtins", "collections") or isinstance(items, type):
        return iter(list(items)[::-1])
    return items.__reversed__()


@replaces(itertools.count)
class Count:
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        self.upcoming, self.step = start, step

    def __iter__(self) -> Items:
        return self

    def __next__(self) -> Any:
        item, self.upcoming = self.upcoming, self.upcoming + self.step
        return item


@converts(itertools.count)
def _copy_count(count: Any) -> Any:
    parts = repr(count).removeprefix("count(").removesuffix(")").split(", ")
    return Count(*map(int, parts)) if all(p.lstrip("-").isdigit() for p in parts) else count


@replaces(itertools.chain)
def chain(*iterables: Any) -> Items:
    return (item for items in iterables for item in items)


@replaces(vars(itertools.chain)["from_iterable"])
def flattened(_: Any, iterables: Any, /) -> Items:
    return (item for items in iterables for item in items)


@replaces(itertools.repeat)
def repeat(object: Any, times: Any = MISSING) -> Items:
    return (object for _ in (Count() if times is MISSING else range(times)))


@replaces(itertools.cycle)
def cycle(items: Any, /) -> Items:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


@replaces(itertools.islice)
def islice(items: Any, first: Any, stop: Any = MISSING, step: Any = None, /) -> Items:
    start, stop = (0, first) if stop is MISSING else (first or 0, stop)
    if start < 0 or (stop is not None and stop < 0) or (step is not None and step < 1):
        raise ValueError
    places = Count() if stop is None else range(max(start, stop))
    rows = zipped(places, items)
    return (item for i, item in rows if i >= start and (i - start) % (step or 1) == 0)


@replaces(itertools.pairwise)
def pairwise(items: Any, /) -> Items:
    previous = MISSING
    for item in items:
        if previous is not MISSING:
            yield previous, item
        previous = item


@replaces(itertools.accumulate)
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Items:
    total = MISSING if initial is None else initial
    if initial is not None:
        yield total
    for item in iterable:
        total = item if total is MISSING else total + item if func is None else func(total, item)
        yield total


@replaces(itertools.takewhile)
def takewhile(test: Any, items: Any, /) -> Items:
    for item in items:
        if not test(item):
            return
        yield item


@replaces(itertools.dropwhile)
def dropwhile(test: Any, items: Any, /) -> Items:
    dropping = True
    for item in items:
        dropping = dropping and test(item)
        if not dropping:
            yield item


@replaces(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Items:
    """Each group is read ahead, and is emptied when the next is asked for."""
    group: list[Any] = []
    last = MISSING
    for item in iterable:
        value = item if key is None else key(item)
        if group and not c.same_or_equal(last, value):
            yield last, iter(group)
            group.clear()
            group = []
        last = last if group else value
        group.append(item)
    if group:
        yield last, iter(group)


@replaces(itertools.starmap)
def starmap(function: Any, rows: Any, /) -> Items:
    return (function(*row) for row in rows)


@replaces(itertools.compress)
def compress(data: Any, selectors: Any) -> Items:
    return (item for item, chosen in zipped(data, selectors) if chosen)


@replaces(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Items:
    sources = [iter(each) for each in iterables]
    while True:
        row = [c.next_or(source, MISSING) for source in sources]
        if all(item is MISSING for item in row):
            return
        yield tuple([fillvalue if item is MISSING else item for item in row])


def _product(pools: list[Any]) -> Items:
    if not pools:
        yield ()
        return
    for head in _product(pools[:-1]):
        for item in pools[-1]:
            yield (*head, item)


@replaces(itertools.product)
def product(*iterables: Any, repeat: Any = 1) -> Items:
    return _product([tuple(each) for each in iterables] * repeat)


def _choices(pool: tuple[Any, ...], count: int, rest: Any) -> Items:
    """`rest` gives what may still be chosen after the item at an index."""
    if count < 0:
        raise ValueError
    if not count:
        yield ()
        return
    for index in range(len(pool)):
        for tail in _choices(rest(pool, index), count - 1, rest):
            yield (pool[index], *tail)


@replaces(itertools.combinations)
def combinations(iterable: Any, r: Any) -> Items:
    return _choices(tuple(iterable), r, lambda pool, index: pool[index + 1 :])


@replaces(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: Any) -> Items:
    return _choices(tuple(iterable), r, lambda pool, index: pool[index:])


@replaces(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Items:
    items = tuple(iterable)
    return _choices(items, len(items) if r is None else r, lambda pool, i: pool[:i] + pool[i + 1 :])
