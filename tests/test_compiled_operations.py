"""Each of the runtime's operations on seeded random values, against CPython and NumPy."""

import contextlib
import random

import numpy as np
import pytest
from twins import Twins

from planner.compiler.errors import Refusal

BINARY = [
    f"a {op} b"
    for op in ["+", "-", "*", "/", "//", "%", "&", "|", "^", "<", "<=", "==", "!=", ">", ">="]
]
WHOLE = np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64
DTYPES = (np.bool_, *WHOLE, np.float32, np.float64, np.int8, np.int8, np.int64)


def small(chance):
    return chance.randint(-4, 9)


def number(chance):
    edge = chance.choice([1, -1]) * 2 ** chance.choice(
        [7, 8, 28, 31, 53, 61, 62, 63, 70]
    ) + chance.randint(-1, 1)
    real = chance.choice([0.0, -0.0, 0.5, 0.1, -2.5, 1e300, float("inf"), chance.uniform(-9, 9)])
    scalar = np.array(chance.choice([small(chance), chance.randint(-128, 127)])).astype(
        chance.choice(DTYPES)
    )[()]
    return chance.choice(
        [small(chance), small(chance), edge, real, scalar, scalar, chance.random() < 0.5]
    )


def key(chance):
    pair = chance.randint(-2, 12), chance.randint(-2, 12)
    return chance.choice(
        [chance.randint(-20, 90), pair, pair, "abcde"[: small(chance)], (*pair, 1), 2.5, None]
    )


def keys(chance):
    """A set with a past, which shows in its order."""
    found = {key(chance) for _ in range(chance.choice([0, 3, 8, 40]))}
    for each in list(found)[:: chance.choice([2, 3, 99])]:
        found.discard(each)
    return found


def sequence(chance):
    items = [small(chance) for _ in range(chance.choice([0, 1, 2, 2, 5, 12]))]
    return chance.choice([items, items, tuple(items), "".join(chr(101 + n) for n in items)])


def mapping(chance):
    return {key(chance): small(chance) for _ in range(chance.choice([0, 3, 20]))}


def cut(chance):
    start, stop = (chance.choice([None, small(chance)]) for _ in range(2))
    return slice(start, stop, chance.choice([None, None, 2, -1, -3]))


def index(chance):
    return chance.choice([small(chance), cut(chance), np.int64(chance.randint(0, 2))])


def indices(chance):
    return chance.choice([index(chance), (index(chance), index(chance)), (cut(chance), None)])


def array(chance, shape=None, dtype=None):
    shape = shape or chance.choice([(3, 4), (3, 4), (3, 4), (4,), (3, 1), (0, 4), (18, 18)])
    cells = np.random.default_rng(chance.getrandbits(32)).integers(-3, 100, shape[::-1]) * (
        chance.random() < 0.9
    )
    cells = cells.astype(dtype or chance.choice(DTYPES)).T
    return chance.choice([cells, cells.copy(), cells.copy(), cells.copy()[::-1]])


def table(chance):
    return array(chance, (3, 4))


def mask(chance):
    return array(chance, (3, 4), np.int8) % 2 == 0


def operand(chance):
    return chance.choice([array, array, number, small])(chance)


def dtype(chance):
    return chance.choice([*DTYPES, int, float, bool, "int8", np.dtype("int16")])


def anything(chance):
    return chance.choice([number, key, sequence, sequence])(chance)


SETS = [
    *(f"list(a {op} b)" for op in ["|", "&", "-", "^"]),
    *(f"a {op}= b; return list(a)" for op in ["|", "&", "-", "^"]),
    *(
        f"list(a.{name}(list(b)))"
        for name in ("union", "intersection", "difference", "symmetric_difference")
    ),
    *(
        "a <= b, a > b, a == b, a.isdisjoint(b)",
        "list(set(a)), list(a.copy()), list(frozenset(list(a)))",
    ),
    *(
        "[a.add(k) for k in b]; return list(a), a.pop(), a.pop()",
        "hash(frozenset(a)), list({*a, *b})",
    ),
]
GROUPS = {
    "numbers": ((number, number), [*BINARY, "divmod(a, b), min(a, b), a in [b]"]),
    "powers": ((number, small), ["a ** b", "a << b", "a >> b", "round(a, b)"]),
    "one number": (
        (number,),
        [
            *(
                "-a",
                "+a",
                "~a",
                "abs(a)",
                "not a",
                "int(a)",
                "float(a)",
                "round(a)",
                "hash(a)",
                "str(a)",
            ),
            *("math.floor(a)", "math.ceil(a)", "math.sqrt(a)", "math.sin(a)", "math.hypot(a, 3)"),
            *(
                "np.sign(a)",
                "np.int8(a)",
                "np.float32(a)",
                "np.clip(a, 0, 5)",
                "np.ceil(a)",
                "math.pow(a, 2)",
            ),
            *("[5, 6, 7][a]", "np.full((1, 2), a)", "np.array([a, a])", "np.array([[a]], np.int8)"),
        ],
    ),
    "mixed": (
        (anything, anything),
        ["a + b", "a == b", "a < b", "a in b", "a or b", "{a: 1}.get(b)"],
    ),
    "sequences": (
        (sequence, index),
        [
            *(
                "a[b]",
                "a * b",
                "a[b] = 1; return a",
                "a[b] = [7, 8]; return a",
                "del a[b]; return a",
            ),
            *(
                "a.pop(b), a",
                "a.insert(b, 0), a",
                "a.index(b), a.count(b)",
                "a.remove(b), a",
                "list(range(9)[b])",
            ),
            *(
                "sorted(a, key=lambda v: hash(v) % 3, reverse=True), min(a), hash(tuple(a))",
                "repr(a)",
            ),
        ],
    ),
    "sets": ((keys, keys), SETS),
    "dicts": (
        (mapping, mapping),
        [
            *("a | b, a == b, {**a, **b}", "[a.pop(k, 0) for k in b], a.update(b), a.popitem(), a"),
            *(f"list(a.keys() {op} b.keys())" for op in ["|", "&", "-"]),
            *(
                "list(set(a)), [a.setdefault(k, 1) for k in b], list(reversed(a))",
                "[a.pop(k) for k in a]",
            ),
        ],
    ),
    "arrays": (
        (array, operand),
        [*BINARY, "b - a", "b < a", "a += b; return a", "a &= b; return a", "np.array_equal(a, b)"],
    ),
    "one array": (
        (array,),
        [
            *(
                "a.sum()",
                "a.min(), a.max()",
                "a.any(), a.all(), np.count_nonzero(a)",
                "a.tolist()",
                "~a",
                "a ** 2",
            ),
            *(
                "np.unique(a)",
                "np.argwhere(a)",
                "np.where(a)",
                "a.T, a.size, a.dtype, len(a), list(a)",
                "bool(a)",
            ),
            *(
                "[np.rot90(a, k) for k in range(-1, 4)]",
                "np.flipud(a), np.fliplr(a), np.flip(a)",
                "5 in a",
            ),
            *(
                "a.repeat(2, 0), np.repeat(a, 3, axis=1)",
                "a.reshape(2, -1), a.flatten()",
                "np.clip(a, 1, 50)",
            ),
            *(
                "np.vstack([a, a]), np.hstack((a, a))",
                "np.zeros_like(a), np.array(a.tolist())",
                "a.fill(3), a",
            ),
            *(
                "b = a.copy(); b.ravel()[:1] = 1; return b",
                "b = a + 1; b.ravel()[:1] = 0; return b",
            ),
        ],
    ),
    "casts": (
        (array, dtype),
        ["a.astype(b)", "np.ones(a.shape, b)", "np.array(a.tolist(), dtype=b)"],
    ),
    "views": (
        (array, indices, operand),
        ["a[b]", "a[b] = c; return a", "a[b] = a[::-1][b]; return a", "a[b] += 1; return a"],
    ),
    "masks": (
        (table, mask, operand),
        [
            *(
                "a[b]",
                "a[b] = c; return a",
                "np.where(b, a, c)",
                "np.where(b, c, -1)",
                "a[np.where(b)]",
            ),
            *("a[b] = c[b]; return a", "d = a[::-1].copy(); a[b] = d[b]; return a"),
        ],
    ),
}


def source(number, arity, text):
    body = text if "return" in text else f"return {text}"
    return f"def f{number}({', '.join('abc'[:arity])}): {body}"


@pytest.fixture(scope="module")
def compiled():
    listed = [(len(makers), text) for makers, texts in GROUPS.values() for text in texts]
    lines = [source(number, *each) for number, each in enumerate(listed)]
    twins = Twins("\n".join(["import math", "import numpy as np", *lines]))
    return twins, {each: twins.module[f"f{number}"] for number, each in enumerate(listed)}


@pytest.mark.parametrize("group", GROUPS)
def test_each_operation_gives_the_same_or_is_refused(compiled, group):
    (twins, functions), (makers, texts) = compiled, GROUPS[group]
    for text in texts:
        chance, done = random.Random(text), 0
        for _ in range(150):
            with contextlib.suppress(Refusal):
                twins.check(functions[len(makers), text], *[make(chance) for make in makers])
                done += 1
        assert done > 100, text
