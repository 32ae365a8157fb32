"""The commonest functions of one or two numbers. CPython computes all the others."""

import math
import operator
from collections.abc import Callable
from typing import Any

from planner.compiler.library.registry import c, replaces, shortcut


@shortcut(int)
def to_int(value: Any = 0, /) -> Any:
    return int(value)


@shortcut(float)
def to_float(value: Any = 0.0, /) -> Any:
    return float(value)


@replaces(abs)
def absolute(value: Any, /) -> Any:
    return abs(value)


@shortcut(operator.index)
def to_index(value: Any, /) -> Any:
    return value if type(value) is int else NotImplemented


@shortcut(round)
def nearest(value: Any, /) -> Any:
    return c.number_round(value, 0)


@shortcut(math.floor)
def floor(value: Any, /) -> Any:
    return c.number_round(value, -1)


@shortcut(math.ceil)
def ceiling(value: Any, /) -> Any:
    return c.number_round(value, 1)


@shortcut(divmod)
def divide(a: Any, b: Any, /) -> Any:
    return (a // b, a % b) if type(a) is int and type(b) is int else NotImplemented


@shortcut(pow)
def power(base: Any, exp: Any) -> Any:
    return base**exp


@shortcut(math.pow)
def real_power(base: Any, exponent: Any, /) -> Any:
    is_plain = type(base) in (int, float) and type(exponent) in (int, float)
    return (
        float(base) ** exponent
        if is_plain and 0 <= base < 1e9 and 0 <= exponent < 9
        else NotImplemented
    )


@shortcut(int.bit_length)
def bit_length(value: Any, /) -> Any:
    rest, count = abs(value), 0
    while rest:
        rest, count = rest >> 1, count + 1
    return count


@shortcut(math.dist)
def distance(a: Any, b: Any, /) -> Any:
    return c.math_distance(a, b)


@shortcut(math.hypot)
def hypotenuse(x: Any, y: Any, /) -> Any:
    return c.math_distance((x, y), (0, 0))


@shortcut(math.radians)
def radians(degrees: Any, /) -> Any:
    return degrees * (math.pi / 180) if type(degrees) in (int, float) else NotImplemented


def _from_c_library(which: int) -> Callable[[Any], Any]:
    return lambda value, /: c.math_function(which, value)


for _which, _name in enumerate(("sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp")):
    shortcut(getattr(math, _name))(_from_c_library(_which))


@replaces(vars(range)["start"], vars(slice)["start"])
def start(span: Any, /) -> Any:
    return c.span_part(span, 0)


@replaces(vars(range)["stop"], vars(slice)["stop"])
def stop(span: Any, /) -> Any:
    return c.span_part(span, 1)
