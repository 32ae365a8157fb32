"""The entries of a JSON file that may be large: its lines, or the items of its array."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from planner.errors import PlannerError
from planner.files import trying_to

LINE_LIMIT_MB = 32
"""The engine's longest animation, 1,000 frames, takes half of this."""
DOCUMENT_LIMIT_MB = 256
"""For a file that has to be parsed at once."""
BLANK = re.compile(r"[\s\ufeff]*")
"""Files that were joined keep a BOM each."""


class Place(NamedTuple):
    unit: str
    number: int

    def __str__(self) -> str:
        return f"{self.unit} {self.number}"


class Entries:
    """Iterates over each entry and its place. A name that ends in .gz is read as gzip."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut_line: int | None = None
        """The number of the last line, if the file ends in the middle of it."""

    def __iter__(self) -> Iterator[tuple[Place, Any]]:
        zipped = self.path.suffix.lower() == ".gz"
        try:
            with (
                trying_to(f"read {self.path}"),
                gzip.open(self.path) if zipped else self.path.open("rb") as file,
            ):
                encoding = json.detect_encoding(file.peek(4))
                yield from self._read(io.TextIOWrapper(file, encoding, errors="replace"))
        except (EOFError, zlib.error) as error:
            raise PlannerError(f"cannot read {self.path}: {error}") from error

    def _read(self, text: TextIO) -> Iterator[tuple[Place, Any]]:
        lines = enumerate(iter(lambda: text.readline(LINE_LIMIT_MB * 2**20), ""), 1)
        filled = ((number, line) for number, line in lines if not BLANK.fullmatch(line))
        number, first = next(filled, (0, ""))
        if first.lstrip().startswith("[") or first.strip() == "{":
            start = "\n" * (number - 1) + first  # So that an error names the right line.
            yield from self._items(start + text.read(DOCUMENT_LIMIT_MB * 2**20))
        elif first:
            yield from self._lines(chain([(number, first)], filled))

    def _lines(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[Place, Any]]:
        whole = 0
        for number, line in lines:
            if self.cut_line:
                raise self._not_json(self.cut_line)
            if len(line) == LINE_LIMIT_MB * 2**20:
                cause = f"past the limit of {LINE_LIMIT_MB} MB"
                raise PlannerError(f"{self.path}, line {number}: {cause}")
            try:
                entry = json.loads(line.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                if not _ends_early(error):
                    raise self._not_json(number) from error
                self.cut_line = number
            else:
                whole += 1
                yield Place("line", number), entry
        if self.cut_line and not whole:
            raise self._not_json(self.cut_line)

    def _items(self, document: str) -> Iterator[tuple[Place, Any]]:
        if len(document) > DOCUMENT_LIMIT_MB * 2**20:
            raise PlannerError(
                f"{self.path} is larger than the limit of {DOCUMENT_LIMIT_MB} MB: "
                "save it with one object on each line"
            )
        try:
            values = list(_values(document))
        except (ValueError, RecursionError) as error:
            raise PlannerError(f"{self.path} is not valid JSON: {error}") from error
        if len(values) == 1 and isinstance(values[0], list):
            [values] = values
        return ((Place("item", number), value) for number, value in enumerate(values, 1))

    def _not_json(self, line: int) -> PlannerError:
        cause = "not valid JSON; a recording has one object on each line, or is one array"
        return PlannerError(f"{self.path}, line {line}: {cause}")


def _ends_early(error: Exception) -> bool:
    """A line that was cut off has no closing bracket after its fault, unless in an open string."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    closed = error.msg == "Extra data" or "}" in error.doc[error.pos :]
    return error.msg.startswith("Unterminated string") or not closed


def _values(document: str) -> Iterator[Any]:
    """There are several where JSON lines were indented, as `jq` does."""
    decoder, end = json.JSONDecoder(), 0
    while (blank := BLANK.match(document, end)) and blank.end() < len(document):
        value, end = decoder.raw_decode(document, blank.end())
        yield value
