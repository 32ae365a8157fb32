"""What compiled code has stand-ins for."""

import collections
import copy
import functools
import hashlib
import itertools
import logging
import operator
import os
import queue
import random
import re
import sys
import types
import uuid

import numpy as np

CHANCE = random.Random(1)
TABLE, REST = types.MappingProxyType({1: 2}), iter([4, 5])
TURNS = itertools.cycle([1, 2, 3]) if sys.version_info < (3, 14) else iter(range(9))
next(TURNS), next(REST)


@functools.cache
def drawn(_):
    return CHANCE.random()


@functools.lru_cache(2)
def lately_drawn(a, b):
    return CHANCE.random()


drawn(1), lately_drawn(1, b=2), lately_drawn(3, b=4)


class Shared:
    def __init__(self, items):
        self.items = items

    def __deepcopy__(self, memo):
        return Shared(copy.deepcopy(self.items[:1], memo))


def case_caches_keep_what_they_held():
    kept = drawn(1), drawn(2), drawn(1), [lately_drawn(n, b=n + 1) for n in (1, 5, 1, 3)]
    drawn.cache_clear()
    return kept, drawn(1)


def case_uuids_differ_from_their_first_digits():
    return len({str(uuid.uuid4())[:4] for _ in range(5)}), len(uuid.uuid4().hex)


def case_hashes():
    running = hashlib.md5(b"a")
    running.update(np.arange(3).tobytes())
    return running.hexdigest(), hashlib.blake2b(b"a", digest_size=4).digest()[0]


def case_arrays_of_text():
    grid = np.array([list("ab#"), list("cd.")])
    kept, row = copy.deepcopy(grid), grid[1]
    row[0], grid[grid == "#"] = "zz", "k"
    cell = grid[0, 0]
    found = cell in "abc", "".join(grid[0]), {"a": 1}[cell], cell.upper(), np.where(grid == "z")
    return found, kept, np.rot90(grid), isinstance(grid, np.ndarray), len(grid), grid.T.shape


def case_arrays_of_wide_numbers():
    cells = np.arange(4, dtype=np.uint64)
    cells += 1
    cells[1] <<= 3
    return cells, np.arange(4) + cells, cells.sum(), (cells & 1).astype(int)


LONG = list(range(60))


def case_a_long_old_list_moves_to_a_new_store():
    LONG.remove(1), LONG.insert(2, LONG.pop(0))
    LONG[1:2] = LONG[:9]
    return LONG, [bool(np.full(shape, n)) for shape in (1, (1, 1)) for n in (0, 0.5, True)]


def case_flat():
    cells = np.arange(6).reshape(2, 3)
    cells.flat[0:3][0] = 9
    first = next(cells.flat), list(cells.T.flat)
    cells.flat[:] = [1, 2]
    return first, cells


def case_frozen_arrays():
    cells = np.eye(2)
    cells.flags.writeable = False
    with np.errstate(divide="ignore"):
        cells[0] = 1 / cells[0]


def case_functions_over_arrays():
    return np.vectorize({0: 5, 1: 7}.get)(np.eye(2, dtype=int)), np.fromfunction(
        operator.add, (2, 2)
    )


def case_generators_are_saved_and_copied():
    first, wide = random.Random(3), np.random.Generator(np.random.PCG64(2))
    copies, state = [copy.deepcopy(first), copy.copy(first)], wide.bit_generator.state
    draws = [each.random() for each in (first, *copies, wide)]
    wide.bit_generator.state = state
    return draws, wide.random()


def case_deques():
    items = collections.deque([1, 2], 3)
    items.insert(1, 5)
    joined = list(items + items)
    items.__init__([3])
    return joined, list(items)


def case_a_list_and_a_deque_do_not_add():
    return [0] + collections.deque([1])  # noqa: RUF005


def case_holders():
    data, line, heap = bytearray(2), queue.Queue(), queue.PriorityQueue()
    data[1] = 3
    for number in 2, 1:
        data.append(number), line.put(number), heap.put(number)
    return bytes(data), line.get(), heap.get(), line.empty(), TABLE[1], list(TABLE.items())


def case_iterators():
    begun = [next(TURNS) for _ in range(4)], list(REST), list(iter([1, 2, 0].pop, 1))
    parts = list(itertools.batched(range(5), 2)), list(map(list, itertools.tee("ab")))
    return begun, parts, [found.start() for found in re.finditer("a", "aba")]


def case_odds_and_ends():
    logging.getLogger("game").log(0, "nothing")
    return -True, os.environ.get("NO SUCH VARIABLE", 1), copy.deepcopy(Shared([[1], 2])).items
