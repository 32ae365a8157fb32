"""The containers of the standard library that are written in C or that take locks."""

import gc
import heapq
import os
import queue
from collections import deque
from collections.abc import Iterator
from types import MappingProxyType
from typing import Any

from planner.compiler.library.registry import Pure, c, converts, replaces, stands_for


@replaces(MappingProxyType)
@stands_for(MappingProxyType, lambda fields: MappingProxyType(fields["_mapping"]))
class Proxy:
    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __getattr__(self, name: str) -> Any:
        if name not in ("get", "keys", "values", "items", "copy"):
            raise AttributeError(name)
        return getattr(self._mapping, name)

    def __getitem__(self, key: Any) -> Any:
        return self._mapping[key]

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return iter(self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)

    def __eq__(self, other: Any) -> Any:
        return self._mapping == other


@converts(MappingProxyType)
def _as_proxy(proxy: Any) -> Any:
    """That of a class is left alone, since its variables lie elsewhere in the heap."""
    return proxy if "__module__" in proxy else Proxy(gc.get_referents(proxy)[0])


_numbers = Pure(lambda *given: list(bytearray(*given)))
_pure_call = Pure(lambda data, name, given: getattr(data, name)(*given))


@replaces(bytearray)
def new_bytes(*given: Any) -> Any:
    return Bytes(_numbers(*given))


@stands_for(bytearray, lambda fields: bytes(fields["_numbers"]))
class Bytes:
    def __init__(self, numbers: list[int]) -> None:
        self._numbers = numbers

    def __getitem__(self, index: Any) -> Any:
        return Bytes(self._numbers[index]) if type(index) is slice else self._numbers[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._numbers[index] = _numbers(value) if type(index) is slice else _byte(value)

    def __iter__(self) -> Iterator[int]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, (bytes, bytearray)) and self._numbers == list(other)

    def append(self, value: Any, /) -> None:
        self._numbers.append(_byte(value))

    def extend(self, values: Any, /) -> None:
        self._numbers += [_byte(value) for value in values]

    def count(self, *given: Any) -> Any:
        return _pure_call(self, "count", given)

    def copy(self) -> Any:
        return self[:]

    __copy__ = copy


def _byte(value: Any) -> Any:
    if not 0 <= (number := c.index_value(value)) < 256:
        raise ValueError
    return number


converts(bytearray)(lambda data: Bytes(list(data)))


@replaces(queue.Queue, queue.SimpleQueue)
@stands_for(queue.Queue)
class Queue:
    """With no limit. A step has one thread, so whatever would wait is refused."""

    def __init__(self) -> None:
        self.queue: Any = deque()

    def put(self, item: Any) -> None:
        self.queue.append(item)

    def get(self) -> Any:
        return self.get_nowait() if self.queue else c.refuse_text("waiting for a queue")

    def get_nowait(self) -> Any:
        if not self.queue:
            raise queue.Empty
        return self._take()

    def empty(self) -> bool:
        return not self.queue

    def qsize(self) -> int:
        return len(self.queue)

    def _take(self) -> Any:
        return self.queue.popleft()


@replaces(queue.PriorityQueue)
@stands_for(queue.PriorityQueue)
class PriorityQueue(Queue):
    def __init__(self) -> None:
        self.queue = []

    def put(self, item: Any) -> None:
        heapq.heappush(self.queue, item)

    def _take(self) -> Any:
        return heapq.heappop(self.queue)


class Environment:
    def get(self, key: str, default: Any = None) -> Any:
        return os.getenv(key, default)

    def __contains__(self, key: str) -> bool:
        return os.getenv(key) is not None

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return os.getenv(key)


converts(type(os.environ))(lambda _: Environment())
