"""One loaded copy of a program, and reading and writing the words of its heap."""

import _ctypes
import array
import ctypes
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

from planner.compiler.coverage import Coverage
from planner.compiler.errors import Refusal
from planner.compiler.layout import TEXT_START, Failure, Kind, Lookup, Value

CALL = ctypes.PYFUNCTYPE(
    c_int64, c_int64, c_int, ctypes.POINTER(c_int64), c_int64, ctypes.POINTER(c_bool)
)
DESCRIBE = ctypes.PYFUNCTYPE(c_bool, c_int64, c_int64, c_int64, ctypes.POINTER(Lookup))


class Callbacks(ctypes.Structure):
    _fields_ = (("call", CALL), ("describe", DESCRIBE))


SIGNATURES: dict[str, tuple[Any, ...]] = {
    "machine_open": (c_int64, Callbacks),
    "machine_size": (c_int64,),
    "machine_allocate": (c_int64, c_int, c_int, c_int64, c_bool),
    "machine_string": (c_int64, c_char_p, c_int64),
    "machine_touch": (c_int64, c_int64),
    "machine_define": (None, c_int, c_int64, c_int),
    "machine_index_size": (c_int64, c_int64),
    "machine_index": (None, c_int64),
    "machine_call": (c_int64, c_int64, c_int, c_void_p),
    "machine_drain": (c_int64, c_int64),
    "machine_failure": (ctypes.POINTER(Failure),),
    "machine_count_from": (None, c_int64),
    "machine_mark": (None, c_void_p),
    "machine_rewind": (None, c_void_p),
    "snapshot_save": (c_int64,),
    "snapshot_if_littered": (None,),
    "snapshot_load": (None, c_int64),
    "snapshot_release": (None, c_int64),
    "snapshot_size": (c_int64, c_int64),
    "branch_open": (None, c_void_p, c_int, c_int),
    "branch_enter": (None, c_void_p),
    "branch_leave": (c_bool, c_void_p),
    "branch_tidy": (c_bool, c_void_p),
    "branch_rush": (c_int, c_void_p, c_void_p, c_int, c_int, c_void_p),
    "branch_abandon": (None,),
    "skipping_measure": (c_int64, c_int64, c_int),
    "skipping_apply": (None,),
    "coverage_place": (ctypes.POINTER(Coverage),),
    "coverage_forget_cases": (None,),
    "game_open": (None, c_int64, c_int64, c_int64, c_int64, c_bool),
    "game_step": (None, c_int, c_bool, c_void_p),
    "game_watch": (None, c_int64, c_int64, c_int64),
    "game_draw": (None, c_void_p),
    "unknown_settle": (c_int64, c_int64),
    "exact_open": (None, c_void_p, c_int64, c_int64),
    "exact_step": (c_bool, c_void_p, c_int, c_void_p),
    "exact_moves": (c_int, c_void_p, c_void_p),
}
"""The type of the result, and then those of the arguments."""

_abandoned: list[ctypes.CDLL] = []
"""Closed at the next load, by when the collector has finalised all that pointed into them."""


def _load_copy(path: Path) -> ctypes.CDLL:
    """The runtime keeps its state in C's globals, so each machine needs a copy of its own."""
    while _abandoned:
        old = _abandoned.pop()
        old.machine_close()
        _ctypes.dlclose(old._handle)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".so") as copy:
        shutil.copyfile(path, copy.name)
        loaded = ctypes.PyDLL(copy.name)
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


class Memory:
    def __init__(self, path: Path, callbacks: Callbacks) -> None:
        try:
            self.native = _load_copy(path)
        except OSError as error:
            raise Refusal(f"the compiled game does not load: {error}") from error
        self._callbacks = callbacks
        self.base: int = self.native.machine_open(callbacks)
        if not self.base:
            raise Refusal("there is no room for the compiled game's heap")
        weakref.finalize(self, _abandoned.append, self.native)
        block = (ctypes.c_char * self.native.machine_size()).from_address(self.base)
        self.bytes = memoryview(block).cast("B")
        self._words = self.bytes.cast("q")
        self._strings: dict[str, Value] = {}
        self.known_string = self._strings.get
        self._texts: dict[Value, str] = {}

    def allocate(self, kind: Kind, class_id: int, words: int, permanent: bool = True) -> Value:
        """The words are cleared."""
        made: Value = self.native.machine_allocate(kind, class_id, words, permanent)
        if not made:
            raise Refusal("a game that fills the heap")
        return made

    def header(self, value: Value) -> tuple[int, int, int]:
        """Its kind, its class's id and its count of words."""
        word = self._words[value - self.base >> 3]
        return word & 0xFFFF, word >> 16 & 0xFFFF, word >> 32

    def read(self, value: Value) -> list[Value]:
        """All the words after the header."""
        start = value - self.base >> 3
        return self._words[start + 1 : start + 1 + (self._words[start] >> 32)].tolist()

    def write(self, value: Value, words: Sequence[Value], skip: int = 0) -> None:
        """Only for an object that was just made, since this goes past the journal."""
        start = (value - self.base >> 3) + 1 + skip
        self._words[start : start + len(words)] = memoryview(array.array("q", words))

    def view(self, address: int, size: int) -> memoryview:
        return self.bytes[address - self.base : address - self.base + size]

    def string(self, text: str) -> Value:
        if not (made := self._strings.get(text)):
            encoded = text.encode(errors="surrogatepass")
            if not (made := self.native.machine_string(encoded, len(encoded))):
                raise Refusal("a game that fills the heap")
            self.write(made, [hash(text)])
            self._strings[text] = made
        return made

    def text(self, value: Value) -> str:
        if (found := self._texts.get(value)) is None:
            size = self._words[(value - self.base >> 3) + 2] & 0xFFFFFFFF
            encoded = bytes(self.view(value + TEXT_START, size))
            found = self._texts[value] = encoded.decode(errors="surrogatepass")
        return found
