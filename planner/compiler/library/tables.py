"""Arrays of cells that the runtime has no code for, such as characters, and NumPy's odd corners."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from planner.compiler.layout import MOST_DIMENSIONS
from planner.compiler.library.registry import Pure, c, converts, replaces, stands_for

CELL_KINDS = "USuifc"
ARITHMETIC = "add sub mul truediv floordiv mod pow lshift rshift and or xor matmul"
OPERATORS = (
    *(f"{form}{name}" for name in ARITHMETIC.split() for form in ("", "r", "i")),
    *("eq", "ne", "lt", "le", "gt", "ge", "neg", "invert", "abs"),
    *("bool", "len", "contains", "getitem", "setitem", "str", "repr"),
)

_attribute = Pure(getattr)
_is_method = Pure(lambda name: callable(getattr(np.ndarray, name, None)))
_call = Pure(lambda cells, name, given, named: getattr(cells, name)(*given, **named))


@stands_for(np.ndarray, lambda fields: fields["_bytes"].view(fields["dtype"])[..., 0])
class Table:
    """The cells lie in the heap as bytes, and NumPy does all the work on them."""

    def __init__(self, cells: Any) -> None:
        self._bytes, self.dtype = cells[..., None].view(np.uint8), cells.dtype
        self.shape = cells.shape

    def __getattr__(self, name: str) -> Any:
        if name in ("flat", "flags", "base", "data", "resize", "setflags", "tofile", "dump"):
            c.refuse_text("such a use of an array of text or of wide numbers")
        if _is_method(name):
            return lambda *given, **named: _call(self, name, given, named)
        return _attribute(self, name)

    def __iter__(self) -> Iterator[Any]:
        return (operator.getitem(self, index) for index in range(self.shape[0]))

    def __copy__(self) -> Any:
        return self.copy()

    __hash__ = None  # type: ignore[assignment]


def _by_numpy(name: str) -> Callable[..., Any]:
    return lambda self, *given: _call(self, name, given, {})


for _name in OPERATORS:
    setattr(Table, f"__{_name}__", _by_numpy(f"__{_name}__"))


@converts(np.ndarray)
def _as_table(cells: Any) -> Any:
    fits = cells.dtype.kind in CELL_KINDS and cells.itemsize and 0 < cells.ndim < MOST_DIMENSIONS
    return Table(cells) if fits else cells


_set_flat = Pure(lambda cells, index, value: cells.flat.__setitem__(index, value))
_get_flat = Pure(lambda cells, index: cells.flat[index])


@replaces(np.ndarray.flat)
def flat(cells: Any, /) -> Any:
    return Flat(cells)


@stands_for(np.flatiter, lambda fields: fields["_cells"].ravel())
class Flat:
    def __init__(self, cells: Any) -> None:
        self._cells, self._row = cells, c.array_reshape(cells, -1)
        if self._row is NotImplemented:
            self._row = cells.flatten()
        self._items: Iterator[Any] = iter(self._row)

    def __iter__(self) -> Iterator[Any]:
        return self._items

    def __next__(self) -> Any:
        return next(self._items)

    def __len__(self) -> int:
        return len(self._row)

    def __getitem__(self, index: Any) -> Any:
        return _get_flat(self._cells, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        _set_flat(self._cells, index, value)

    def __eq__(self, other: Any) -> Any:
        return self._cells.ravel() == other

    def __ne__(self, other: Any) -> Any:
        return self._cells.ravel() != other


@replaces(np.ndarray.setflags)
def set_flags(cells: Any, /, write: Any) -> None:
    if write:
        c.refuse_text("making an array writable")
    c.array_freeze(cells)


@replaces(np.ndarray.flags)
def flags(cells: Any, /) -> Any:
    return Flags(cells)


class Flags:
    def __init__(self, cells: Any) -> None:
        self._cells = cells

    writeable = property(None, lambda self, value: set_flags(self._cells, value))


@replaces(np.errstate)
class ErrorState:
    """Warnings show nothing anyway."""

    def __init__(self, **ways: str) -> None:
        if any(way not in ("ignore", "warn") for way in ways.values()):
            c.refuse_text("np.errstate that raises")

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        pass


@replaces(np.fromfunction)
def from_function(function: Any, shape: Any, *, dtype: Any = float) -> Any:
    return function(*np.indices(shape, dtype))


@replaces(np.vectorize)
def vectorize(pyfunc: Any) -> Callable[[Any], Any]:
    """As NumPy does, it calls the function once more at first, to learn the type of the result."""

    def apply(given: Any, /) -> Any:
        cells = np.asarray(given)
        kind = np.asarray(pyfunc(cells.ravel()[0])).dtype.char
        return np.array([pyfunc(cell) for cell in cells.ravel().tolist()], kind).reshape(
            cells.shape
        )

    return apply


converts(np.vectorize)(
    lambda given: given if given.otypes or given.signature else vectorize(given.pyfunc)
)
