"""Random generators, with their state in the heap so that it is rewound with the game.

`random` is compiled from its own source on top of twister.c. NumPy's generators draw in CPython,
each time from a state that is handed over and back.
"""

import _random
import functools
import pickle
import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator, RandomState

from planner.compiler.library.registry import Pure, c, reads_state, replaces

_NUMPY_SHARED = vars(np.random.mtrand)["_rand"]
SHARED = vars(random)["_inst"], _NUMPY_SHARED
"""The generators behind the modules' own functions."""


def _words(generator: Any) -> np.ndarray:
    return np.array(_random.Random.getstate(generator), np.uint32)


@reads_state(_random.Random, "_twister")
def _twister_state(generator: Any) -> dict[str, Any]:
    return {"_twister": _words(generator)}


_seeded_words = Pure(lambda seed: _words(random.Random(seed)))


@replaces(random.Random.seed)
def seed(self: Any, a: Any = None) -> None:
    if type(a) is int and 0 <= a < 2**32:  # Many games do this whenever a level starts.
        self._twister = np.zeros(625, np.uint32)
        c.twister_seed(self._twister, c.index_value(a))
    else:
        self._twister = None if a is None else _seeded_words(a)
    self.gauss_next = None


def _twister(generator: Any) -> Any:
    state = generator._twister
    return c.refuse_text("a random generator without a seed") if state is None else state


@replaces(_random.Random.random)
def uniform(self: Any, /) -> Any:
    high = c.twister_next(_twister(self)) >> 5
    return (high * 2**26 + (c.twister_next(_twister(self)) >> 6)) / 9007199254740992.0


@replaces(_random.Random.getrandbits)
def random_bits(self: Any, count: Any, /) -> Any:
    if count < 0:
        raise ValueError
    bits = 0
    for done in range(0, count, 32):
        bits |= c.twister_next(_twister(self)) >> max(done + 32 - count, 0) << done
    return bits


@replaces(_random.Random.getstate)
def get_state(self: Any, /) -> Any:
    return tuple(_twister(self).tolist())


@replaces(_random.Random.setstate)
def set_state(self: Any, state: Any, /) -> None:
    if len(state) != 625 or not 0 <= state[-1] <= 624:
        raise ValueError
    self._twister = np.array(state, np.uint32)


def _packed(generator: Any) -> np.ndarray:
    is_legacy = isinstance(generator, RandomState)
    state = generator.get_state(legacy=False) if is_legacy else generator.bit_generator.state
    return np.frombuffer(pickle.dumps(state), np.uint8)


@functools.cache
def _spare(cls: Any, algorithm: str) -> Any:
    return cls(getattr(np.random, algorithm)(0))


@Pure
def _draw(
    cls: Any, packed: np.ndarray, name: str, given: Any, named: Any
) -> tuple[Any, np.ndarray]:
    state = pickle.loads(packed.tobytes())  # `_packed` wrote it.
    generator = _spare(cls, state["bit_generator"])
    if cls is RandomState:
        generator.set_state(state)
    else:
        generator.bit_generator.state = state
    return getattr(generator, name)(*given, **named), _packed(generator)


def _drawing(name: str) -> Callable[..., Any]:
    def draw(self: Any, /, *given: Any, **named: Any) -> Any:
        if name == "seed":
            is_unseeded = not given or given[0] is None
            self._state = _seeded_state(RandomState, 0) if self._state is None else self._state
        else:
            is_unseeded = self._state is None
        if is_unseeded:
            c.refuse_text("a random generator without a seed")
        if name == "shuffle" and not isinstance(given[0], np.ndarray):
            items = list(given[0])
            given[0][:] = [items[index] for index in self.permutation(len(items))]
            return None
        result, self._state = _draw(type(self), self._state, name, given, named)
        return result

    return draw


for _cls in Generator, RandomState:
    reads_state(_cls, "_state")(lambda generator: {"_state": _packed(generator)})
    for _name, _member in vars(_cls).items():
        if callable(_member) and not _name.startswith("_") and _name != "spawn":
            replaces(_member)(_drawing(_name))

_seeded_state = Pure(
    lambda cls, seed: _packed(
        RandomState(seed) if cls is RandomState else np.random.default_rng(seed)
    )
)


def _seeded(cls: Any, seed: Any) -> Any:
    if seed is None:
        c.refuse_text("a random generator without a seed")
    made = c.new_blank(cls)
    made._state = _seeded_state(cls, seed)
    return made


@replaces(np.random.default_rng)
def new_generator(seed: Any = None) -> Any:
    return _seeded(Generator, seed)


class Bits:
    """A generator's `bit_generator`, or a new `PCG64`."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    @property
    def state(self) -> Any:
        return _unpacked(self._generator._state)

    @state.setter
    def state(self, state: Any) -> None:
        self._generator._state = _repacked(state)


_unpacked = Pure(lambda packed: pickle.loads(packed.tobytes()))


@Pure
def _repacked(state: Any) -> np.ndarray:
    generator = _spare(Generator, state["bit_generator"])
    generator.bit_generator.state = state
    return _packed(generator)


@replaces(vars(Generator)["bit_generator"])
def bits_of(generator: Any, /) -> Bits:
    return Bits(generator)


@replaces(np.random.PCG64)
def new_bits(seed: Any = None) -> Bits:
    return Bits(_seeded(Generator, seed))


@replaces(Generator)
def generator_of(bits: Any, /) -> Any:
    return bits._generator if type(bits) is Bits else c.refuse_text("such a random generator")


@replaces(RandomState)
def new_random_state(seed: Any = None) -> Any:
    return _seeded(RandomState, seed)


@replaces(np.random.seed)
def seed_numpy(seed: Any = None) -> None:
    _NUMPY_SHARED.seed(seed)
