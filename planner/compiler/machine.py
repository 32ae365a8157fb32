"""A compiled program with a heap of its own, into which Python objects are copied."""

import ctypes
import functools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from planner.compiler.attributes import Attributes
from planner.compiler.build import Program
from planner.compiler.builder import NO_CLASS, Builder
from planner.compiler.classes import Shape
from planner.compiler.comparison import Comparison
from planner.compiler.copier import Copier
from planner.compiler.coverage import Coverage
from planner.compiler.errors import Overrun, Raised, Refusal
from planner.compiler.host import Host
from planner.compiler.layout import FUEL, Kind, Value, tagged
from planner.compiler.library import chance
from planner.compiler.memory import CALL, DESCRIBE, Callbacks, Memory
from planner.compiler.reader import Reader
from planner.errors import one_line

LONG_STEP = 2_000_000
"""In calls and turns of loops. A shorter step that fills the heap has only made much garbage."""


class Snapshot:
    """A state of one machine's heap. It shares all that it can with the one before it."""

    __slots__ = ("_memory", "address")

    def __init__(self, memory: Memory, address: int) -> None:
        self._memory, self.address = memory, address

    def __sizeof__(self) -> int:
        size: int = self._memory.native.snapshot_size(self.address)
        return size

    def __del__(self) -> None:
        self._memory.native.snapshot_release(self.address)


def _our_fault(error: BaseException) -> str:
    return f"something that it failed on with {one_line(error)}"


class Machine:
    """`modules` are the names of the user's own modules, whose variables are part of the state."""

    def __init__(self, program: Program, modules: set[str]) -> None:
        callbacks = Callbacks(
            CALL(self._guarded(self._call)), DESCRIBE(self._guarded(self._describe))
        )
        self._memory = Memory(program.path, callbacks)
        self.native = self._memory.native
        self._copier = Copier(program, self._memory, modules)
        self.codes_of, self.place = self._copier.linker.codes_of, self._copier.linker.place
        self.coverage: Coverage = self.native.coverage_place().contents
        self._host, self._attributes = Host(self._copier), Attributes(self._copier)
        self._stopped_by: BaseException | None = None
        self.native.machine_count_from(self._copier.builder.new(Kind.CELL, NO_CLASS, [tagged(0)]))
        self.put(chance.SHARED)  # Now, before CPython draws from them again.

    def put(self, item: Any) -> Value:
        """Copies `item`, once: later calls give the same value, whatever has changed in CPython."""
        try:
            return self._copier.builder.copy(item)
        except Refusal:
            raise
        except Exception as error:  # Reading a stranger's objects can run any of their code.
            raise Refusal(_our_fault(error)) from error

    def get(self, value: Value) -> Any:
        """An array in the result is valid only until the machine next runs or rewinds."""
        return Reader(self._copier, Builder(self._memory, self.put, permanent=False)).read(value)

    def comparison(self) -> Comparison:
        """Of the heap as it stands with objects in CPython."""
        return Comparison(self._copier, Builder(self._memory, self.put, permanent=False))

    def watch_coverage(self) -> None:
        """From now on all code counts as new again, and cases are noted too."""
        self._copier.linker.forget_branches()
        self.native.coverage_forget_cases()
        self.coverage.is_watched, self.coverage.is_due, self.coverage.line = True, False, 0

    def slots_of(self, cls: type) -> Mapping[str, int]:
        """Where its instances keep each attribute, in words. Empty if none has been copied."""
        return next((shape.slots for shape in self._copier.shapes if shape.cls is cls), {})

    def own_shapes(self) -> dict[int, Shape]:
        """Those of the user's classes that have been copied so far, by the id of the class."""
        shapes, linker = enumerate(self._copier.shapes), self._copier.linker
        return {number: shape for number, shape in shapes if linker.is_own_class(shape.cls)}

    def call(self, function: Value, *arguments: Value) -> Value:
        """The result is valid until the next snapshot or rewind. Raises `Refusal` or `Raised`."""
        given = (ctypes.c_int64 * len(arguments))(*arguments)
        result: Value = self.native.machine_call(function, len(arguments), given)
        if not result:
            raise self.failure()
        return result

    def failure(self) -> BaseException:
        """Why the last call into the machine failed."""
        failure = self.native.machine_failure().contents
        stopped_by, self._stopped_by = self._stopped_by, None
        if failure.refusal is None:
            return Raised(self._copier.shapes[self._memory.header(failure.exception)[1]].cls)
        if stopped_by and not isinstance(stopped_by, Exception):
            return stopped_by
        construct = failure.refusal.decode() or str(stopped_by)
        if stopped_by and not isinstance(stopped_by, Refusal):
            construct = _our_fault(stopped_by)
        place = self.place(failure.line)
        is_long = construct.startswith("a step that") and FUEL - failure.fuel > LONG_STEP
        refusal = (Overrun if is_long else Refusal)(
            f"{construct} ({place})" if place else construct
        )
        refusal.__cause__, refusal.wanted = stopped_by, getattr(stopped_by, "wanted", ())
        return refusal

    def save(self) -> Snapshot:
        if not (address := self.native.snapshot_save()):
            raise Refusal("a game that fills the heap")
        return Snapshot(self._memory, address)

    def load(self, snapshot: Snapshot) -> None:
        self.native.snapshot_load(snapshot.address)

    @contextmanager
    def rewinding(self) -> Iterator[None]:
        """Takes back all that happens inside. No snapshot may be saved or loaded there."""
        mark = (ctypes.c_int64 * 3)()
        self.native.machine_mark(mark)
        try:
            yield
        finally:
            self.native.machine_rewind(mark)

    def _guarded(self, callback: Callable[..., int]) -> Callable[..., int]:
        """No exception can cross C, so it waits here while the runtime gives up."""

        @functools.wraps(callback)
        def guarded(*arguments: Any) -> int:
            try:
                return callback(*arguments)
            except BaseException as error:
                self._stopped_by = error
                return 0

        return guarded

    def _call(self, callee: Value, count: int, arguments: Any, names: Value, raised: Any) -> Value:
        result, raised[0] = self._host.call(callee, arguments[:count], names)
        return result

    def _describe(self, owner: Value, name: Value, after: Value, lookup: Any) -> bool:
        base = self._copier.objects[after] if after else None
        lookup[0] = self._attributes.describe(owner, self._memory.text(name), base)
        self._copier.builder.finish()
        return True
