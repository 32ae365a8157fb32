"""Whole functions, written and generated, compiled against CPython."""

import random
import textwrap
from pathlib import Path

import pytest
from twins import Twins

from planner.compiler.errors import Overrun, Refusal

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize("name", ["language", "libraries", "standins"])
def test_ordinary_python_gives_the_same(name):
    twins = Twins((PROGRAMS / f"{name}.py").read_text(encoding="utf-8"))
    cases = [function for name, function in twins.module.items() if name.startswith("case_")]
    assert len(cases) > 8
    for case in cases:
        twins.check(case)


class Author:
    """Writes random functions of the ints a, b and c, the list xs, the set ys and the dict zs."""

    NUMBERS = (
        *("({n} + {n})", "({n} - {n})", "({n} * {n} % 1000)", "({n} // {n})", "({n} % {n})"),
        *("({n} ^ {n})", "({n} if {t} else {n})", "({n} or {n})", "min({n}, {n})", "abs({n})"),
        *(
            "xs[{n} % 5]",
            "len(ys)",
            "zs.get({n}, {n})",
            "(a := {n})",
            "int({n} / 3)",
            "next(iter(ys))",
        ),
        *(
            "sum(v + b for v in xs if v > c)",
            "(lambda v: v + a)({n})",
            "max([v for v in ys], default=c)",
        ),
    )
    TESTS = (
        *("{n} < {n}", "{n} == {n}", "{n} <= {n} < {n}", "{n} in xs", "{n} not in ys", "not {t}"),
        *("({t} and {t})", "({t} or {t})", "any(v == b for v in zs)", "({n}, {n}) > (a, b)"),
    )
    LINES = (
        *("a = {n}", "b += {n}", "c, a = {n}, c", "xs.append({n})", "xs[{n}] = {n}", "ys.add({n})"),
        *("ys.discard({n})", "zs[{n}] = {n}", "c = zs.pop({n})", "xs = xs[{n}:] + [{n}]"),
        *(
            "ys = ys ^ set(xs)",
            "xs.sort(key=lambda v: v % 3)",
            "if {t}: return b, xs",
            "b = xs.pop()",
        ),
    )
    BLOCKS = (
        *("if {t}:\n{b}", "if {t}:\n{b}\nelse:\n{b}", "for b in range({n} % 4):\n{l}"),
        *("for c in list(ys)[:4]:\n{l}\nelse:\n{b}", "try:\n{b}\nfinally:\n{b}"),
        *("try:\n{b}\nexcept LookupError:\n{b}", "try:\n{b}\nexcept Exception:\n{b}\nelse:\n{b}"),
    )

    def __init__(self, seed):
        self.chance, self.depth = random.Random(seed), 0

    def __getitem__(self, kind):
        """`format_map` calls this for each blank."""
        self.depth += 1
        pick, is_deep = self.chance.choice, self.depth > self.chance.randint(1, 6)
        if kind == "n":
            text = pick(
                ["a", "b", "c", str(self.chance.randint(-3, 20))] if is_deep else self.NUMBERS
            )
        elif kind == "t":
            text = "a > b" if is_deep else pick(self.TESTS)
        else:
            lines = [
                pick(self.LINES if is_deep else self.LINES + 2 * self.BLOCKS) for _ in range(2)
            ]
            lines[1:1] = [pick(["if {t}: break", "if {t}: continue"])] * (kind == "l")
            text = "\n".join(lines)
        text = text.format_map(self)
        self.depth -= 1
        return textwrap.indent(text, "    ") if kind in "bl" else text

    def function(self, name):
        body = "{b}\n{b}".format_map(self)
        return f"def {name}(a, b, c, xs, ys, zs):\n{body}\n    return a, b, c, xs, list(ys), zs\n"


def test_generated_programs_give_the_same():
    twins, chance = (
        Twins("\n".join(Author(seed).function(f"f{seed}") for seed in range(80))),
        random.Random(0),
    )
    for seed in range(80):
        for _ in range(6):
            numbers = [chance.randint(-4, 40) for _ in range(15)]
            containers = numbers[3:9], set(numbers[6:]), dict(enumerate(numbers[:8]))
            twins.check(twins.module[f"f{seed}"], *numbers[:3], *containers)


REFUSED = """\
import time
def clock(): return time.time()
def opens(): return open("/nonexistent")
def inner_class():
    class Inner: pass
def sends():
    def receiver(): print((yield))
    return list(receiver())
def recurses(): return recurses()
def message():
    try: [][0]
    except IndexError as error: return str(error)
def spins():
    while True: pass
def hoards():
    rows = []
    while True: rows.append([0] * 1000)
def unharmed(never=False): return open("x") if never else "%s */ \\" é" % 1
import copy, uuid, numpy as np
def lacking(): return uuid.uuid4().int
def identical(): return np.arange(2)[1] is np.arange(2)[1]
def looks_into_a_set(): return np.iterable({1})
def shares_bits(): return copy.copy(np.random.default_rng(1))
def rekeys():
    table = {1: 1, 2: 2}
    for key in table: table[key + 10] = table.pop(key)
"""


@pytest.fixture(scope="module")
def refusing():
    return Twins(REFUSED, "my game.py")


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("clock", Refusal, "time.time() (my game.py, line 2)"),
        ("opens", Refusal, "open() (my game.py, line 3)"),
        ("inner_class", Refusal, "a class defined during a step (my game.py, line 5)"),
        ("sends", Refusal, "a Yield expression here (my game.py, line 7)"),
        ("recurses", Refusal, "deep recursion (my game.py, line 9)"),
        ("message", Refusal, "the message of such an error (my game.py, line 12)"),
        ("lacking", Refusal, "the attribute int of a Uuid (my game.py, line 20)"),
        ("identical", Refusal, "(my game.py, line 21)"),
        ("looks_into_a_set", Refusal, "(my game.py, line 22)"),
        ("shares_bits", Refusal, "(my game.py, line 23)"),
        ("rekeys", Refusal, "during a loop over it (my game.py, line 26)"),
        ("spins", Overrun, "a step that does not end (my game.py, line 14)"),
        ("hoards", Refusal, "a step that fills the heap (my game.py, line 17)"),
    ],
)
def test_what_is_not_exact_is_refused_by_name_and_line(refusing, name, kind, words):
    with pytest.raises(Refusal) as caught:
        refusing.compiled(refusing.module[name])
    assert type(caught.value) is kind and str(caught.value).endswith(words)
    refusing.check(refusing.module["unharmed"])
