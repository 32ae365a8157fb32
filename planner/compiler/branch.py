"""One of several plays that share a machine: see runtime/branch.c."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int64

from planner.compiler.errors import Refusal
from planner.compiler.machine import Machine

CHANGE_SIZE = 12
OUTGROWN = "a play that outgrows its part of the heap"


class _Fields(ctypes.Structure):
    _fields_ = tuple(
        (name, c_int64) for name in ("start", "top", "spare", "room", "alive", "change_count")
    )


class Branch:
    """Number `index` of `count`. The machine must stay at one snapshot while they are in use."""

    def __init__(self, machine: Machine, index: int, count: int) -> None:
        self._library, self._part, self._fields = machine.native, (index, count), _Fields()
        self.address = ctypes.addressof(self._fields)
        self.restart()

    def restart(self) -> None:
        self._library.branch_open(self.address, *self._part)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """What the machine does meanwhile is kept, unless it raises."""
        self._library.branch_enter(self.address)
        try:
            yield
        except BaseException:
            self._library.branch_abandon()
            raise
        if not self._library.branch_leave(self.address):
            raise Refusal(OUTGROWN)

    def save(self) -> tuple[bytes, bytes]:
        """Only this branch can load it."""
        fields = self._fields
        size = fields.top - fields.start + CHANGE_SIZE * fields.change_count
        return bytes(fields), ctypes.string_at(fields.start, size)

    def load(self, saved: tuple[bytes, bytes]) -> None:
        fields, contents = saved
        ctypes.memmove(self.address, fields, len(fields))
        ctypes.memmove(self._fields.start, contents, len(contents))
