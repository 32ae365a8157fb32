"""Runs one source file both compiled and in CPython, and compares what its functions give."""

import warnings

import numpy as np

from planner.compiler.build import Source, build
from planner.compiler.errors import Raised
from planner.compiler.machine import Machine


class Twins:
    def __init__(self, text, filename="twins.py"):
        self.module = {"__name__": "twins"}
        exec(compile(text, filename, "exec", dont_inherit=True), self.module)
        self.machine = Machine(build([Source(filename, text.encode())]), {"twins"})

    def compiled(self, function, *arguments):
        given = [self.machine.put(each) for each in (function, *arguments)]
        with self.machine.rewinding(), warnings.catch_warnings(action="ignore"):
            try:
                return exactly(self.machine.get(self.machine.call(*given)))
            except Raised as raised:
                return raised.cls

    def check(self, function, *arguments):
        """The compiled one goes first, on a copy, since CPython may change the arguments."""
        about = f"{function.__name__} of line {function.__code__.co_firstlineno}: {arguments!r}"
        assert self.compiled(function, *arguments) == interpreted(function, *arguments), about


def interpreted(function, *arguments):
    with warnings.catch_warnings(action="ignore"):
        try:
            return exactly(function(*arguments))
        except Exception as error:
            return type(error)


def exactly(value):
    """Equal only for values of the same types all through, where 1, 1.0 and True are not."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, [exactly(cell) for cell in value.flat]
    if isinstance(value, dict):
        return dict, exactly(list(value.items()))
    if isinstance(value, list | tuple):
        return type(value), [exactly(item) for item in value]
    return type(value), repr(value)
