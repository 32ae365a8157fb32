"""Each function here must give the same compiled as in CPython."""

import bisect
import copy
import functools
import heapq
import itertools
import json
import logging
import math
import operator
import random
import re
import struct
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from fractions import Fraction
from types import SimpleNamespace

import numpy as np

log = logging.getLogger(__name__)
Pair = namedtuple("Pair", "a b")
NUMBERS = itertools.count(5, 2)
TRIPLE = functools.partial(operator.mul, 3)
BY_SECOND = operator.itemgetter(1)
SHARED = random.Random(3)
GENERATOR = np.random.default_rng(4)
TABLE = np.arange(12, dtype=np.int8).reshape(3, 4)
CORNER = TABLE[1:, ::2]
STOCK = defaultdict(list, a=[1])


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def case_collections():
    queue, counts, ordered = deque([1, 2, 3], maxlen=3), Counter("banana"), OrderedDict(a=1, b=2)
    queue.append(4)
    queue.rotate(1)
    counts.update("nn")
    counts["z"] += 1
    ordered.move_to_end("a")
    STOCK["b"].append(2)
    tallies = counts.most_common(2), dict(counts - Counter("a")), counts["q"], counts == Counter()
    return (
        list(queue),
        queue.popleft(),
        tallies,
        ordered.popitem(last=False),
        dict(STOCK),
        Pair(1, b=2).b,
    )


def case_itertools():
    it = itertools
    finite = [
        *(it.product("ab", repeat=2), it.permutations(range(3), 2), it.combinations(range(4), 3)),
        *(it.chain([1], "a"), it.chain.from_iterable([[1], [2]]), it.pairwise("abc")),
        *(it.islice(it.cycle("ab"), 1, 6, 2), it.accumulate([1, 2, 3]), it.repeat(0, 2)),
        *(it.zip_longest("a", "bc"), it.takewhile(bool, [1, 0, 1]), it.starmap(pow, [(2, 3)])),
        *(reversed("abc"), map(max, [1, 5], [4, 2]), filter(None, [0, 2]), enumerate("a", 3)),
        ((key, list(run)) for key, run in it.groupby("aabca")),
    ]
    return [list(each) for each in finite], next(NUMBERS), next(NUMBERS)


def case_heaps_and_tools():
    heap, row = [(5, 0), (1, 1), (1.0, 1), (3, 2)], [1, 3, 3, 7]
    heapq.heapify(heap)
    heapq.heappush(heap, (2, 9))
    bisect.insort(row, 4)
    popped = [heapq.heappop(heap) for _ in range(3)]
    ordered = sorted(row, key=functools.cmp_to_key(lambda a, b: b - a)), max(heap, key=BY_SECOND)
    folded = functools.reduce(operator.add, row), TRIPLE(2), fibonacci(60), sum([0.1] * 10)
    return popped, heap, bisect.bisect_left(row, 3), ordered, folded, heapq.nsmallest(2, row)


def case_copies():
    inner = [1]
    original = SimpleNamespace(a=inner, b=inner, grid=np.zeros(2), more={"k": (inner,)})
    deep, shallow = copy.deepcopy(original), copy.copy(original)
    deep.a.append(2)
    deep.grid[0] = 1
    return inner, deep.b, deep.more["k"], original.grid, shallow.a is inner


def case_pure_libraries():
    log.debug("%s", print("nothing to see"))
    text = json.dumps({"a": [1, None]}), json.loads("[1.5]"), re.match(r"(\w)(\d+)", "a12").group(2)
    reals = math.hypot(3, 4), math.dist((0, 0), (1, 1)), math.atan2(1, 2), math.floor(-0.5), math.pi
    return (
        text,
        reals,
        struct.unpack("<h", struct.pack("<h", -2)),
        str(Fraction(1, 3) + 1),
        divmod(-7, 2),
    )


def case_random():
    random.seed(1)
    own, items = random.Random("text"), list(range(8))
    state = own.getstate()
    own.shuffle(items)
    own.setstate(state)
    draws = (
        own.randint(1, 6),
        own.choice("abc"),
        own.sample(items, 3),
        own.uniform(1, 2),
        own.gauss(0, 1),
    )
    return items, draws, own.choices("ab", [1, 3], k=4), random.random(), SHARED.getrandbits(70)


def case_seeds_of_every_size():
    seeds = (0, 1, 623, 2**31, 2**32 - 1, 2**32, -5, True)
    return [random.Random(seed).getrandbits(64) for seed in seeds]


def case_copying_into_an_array():
    board, rows = np.zeros((3, 3), np.int8), np.arange(9, dtype=np.int8).reshape(3, 3)
    np.copyto(board, rows)
    np.copyto(rows[1:], rows[:2])
    wider = np.zeros((3, 3), np.int64)
    np.copyto(wider, board[:1])
    return board, rows, wider


def case_numpy_random():
    np.random.seed(2)
    items, cells = list("abcde"), np.arange(5)
    GENERATOR.shuffle(items)
    np.random.shuffle(cells)
    fresh = np.random.RandomState(1).randint(0, 9, (2, 2)), np.random.default_rng(1).random()
    return items, cells, fresh, GENERATOR.integers(9), np.random.rand()


def case_views_share_their_cells():
    CORNER[0] = -1
    np.fill_diagonal(TABLE.T, 7)
    turned = np.swapaxes(TABLE, 0, 1)
    turned[3] += 1
    cube = np.zeros((2, 2, 2), bool)
    cube[1, :, 0] = True
    return (
        TABLE,
        CORNER,
        cube.sum(axis=0),
        list(np.ndenumerate(CORNER)),
        np.pad(CORNER, 1),
        TABLE.tobytes(),
    )


def case_arrays_of_other_things():
    things, letters = np.empty((2, 2), dtype=object), np.array([list("ab"), list("cd")])
    things[0, 1] = SimpleNamespace(size=3)
    return (
        things.copy()[0, 1].size,
        things[1, 1],
        np.argwhere(letters == "c"),
        np.ones(3, np.uint8).sum(),
    )
