"""Objects that take the place of a library's own. Asking one for what it lacks is refused."""

import functools
import gc
import hashlib
import uuid
from collections.abc import Callable
from typing import Any

from planner.compiler.library.registry import MISSING, Pure, c, converts, replaces, stands_for

type Function = Callable[..., Any]


@replaces(uuid.uuid4)
@stands_for(uuid.UUID)
class Uuid:
    """Games make names of these, so any will do that is new. state_key.c knows the form."""

    def __init__(self) -> None:
        self._serial = c.new_serial()

    def __str__(self) -> str:
        return str(c.string_of_serial(self._serial))

    def __repr__(self) -> str:
        return f"UUID('{self}')"

    @property
    def hex(self) -> str:
        return "".join(str(self).split("-"))


@Pure
def _digest(algorithm: str, options: Any, data: Any, method: str, given: Any) -> Any:
    return getattr(hashlib.new(algorithm, data, **options), method)(*given)


_as_bytes = Pure(lambda data: bytes(memoryview(data)))


class Hash:
    """It keeps all that it is given, and CPython hashes that when a digest is asked for."""

    def __init__(self, name: str, data: Any, options: dict[str, Any]) -> None:
        self.name, self._data, self._options = name, _as_bytes(data), options

    def update(self, data: Any, /) -> None:
        self._data += _as_bytes(data)

    def copy(self) -> "Hash":
        return Hash(self.name, self._data, self._options)

    def digest(self, *length: int) -> Any:
        return _digest(self.name, self._options, self._data, "digest", length)

    def hexdigest(self, *length: int) -> Any:
        return _digest(self.name, self._options, self._data, "hexdigest", length)


@replaces(hashlib.new)
def new_hash(name: str, data: Any = b"", **options: Any) -> Hash:
    return Hash(name, data, options)


for _name in hashlib.algorithms_guaranteed:
    replaces(getattr(hashlib, _name))(functools.partial(new_hash, _name))


KEYWORDS = object()
"""Parts a key's arguments by position from those by name."""


@stands_for(type(functools.cache(len)))
class Cached:
    """`functools.lru_cache`, with keys as it makes them. The oldest result comes first."""

    def __init__(self, function: Function, limit: Any, is_typed: Any, results: Any) -> None:
        self.__wrapped__, self._limit, self._is_typed = function, limit, is_typed
        self._results = results

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        key: Any = given
        if named:
            key = (*given, KEYWORDS, *[part for pair in named.items() for part in pair])
        if self._is_typed:
            key = (*key, *[type(each) for each in (*given, *named.values())])
        elif len(key) == 1 and type(key[0]) in (int, str):
            key = key[0]
        results, limit = self._results, self._limit
        if (found := results.get(key, MISSING)) is MISSING:
            results[key] = found = self.__wrapped__(*given, **named)
        elif limit is not None:
            results[key] = results.pop(key)
        if limit is not None and len(results) > limit:
            del results[next(iter(results))]
        return found

    def cache_clear(self) -> None:
        self._results.clear()


@replaces(functools.lru_cache)
def lru_cache(maxsize: Any = 128, typed: Any = False) -> Function:
    if callable(maxsize):
        return Cached(maxsize, 128, typed, {})
    return lambda function: Cached(function, maxsize, typed, {})


@replaces(functools.cache)
def cache(function: Function, /) -> Function:
    return Cached(function, None, False, {})


@converts(type(functools.cache(len)))
def _with_its_results(wrapper: Any) -> Any:
    """A game may cache what it could not compute again. Only the collector can see the results."""
    inside, about = gc.get_referents(wrapper), wrapper.cache_parameters()
    tables = [each for each in inside if type(each) is dict and each is not vars(wrapper)]
    count = wrapper.cache_info().currsize
    if about["maxsize"] is None:
        pairs = list(tables[0].items())
    else:  # After the wrapper's class come the key, the result and the class of each link.
        pairs = list(zip(inside[1 : 3 * count : 3], inside[2 : 3 * count : 3], strict=True))
    by_name = any(type(key) is tuple and object in map(type, key) for key, _ in pairs)
    mark = next((each for each in inside[::-1] if type(each) is object), None) if by_name else None
    if len(pairs) != count or not all(key in tables[-1] for key, _ in pairs):
        return wrapper
    results = {_with_our_mark(key, mark): result for key, result in pairs}
    return Cached(wrapper.__wrapped__, about["maxsize"], about["typed"], results)


def _with_our_mark(key: Any, mark: object) -> Any:
    is_row = mark is not None and type(key) is tuple
    return tuple([KEYWORDS if part is mark else part for part in key]) if is_row else key
