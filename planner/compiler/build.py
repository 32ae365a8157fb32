"""Builds one shared library from the runtime and some Python files. Each part is cached alone."""

import dataclasses
import functools
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from planner.compiler import library
from planner.compiler.errors import Refusal
from planner.compiler.purity import path_of
from planner.compiler.toolchain import cached, digest_of, toolchain
from planner.compiler.translation.primitives import RUNTIME
from planner.compiler.translation.unit import Entry, Manifest, translate
from planner.errors import PlannerError, one_line

ARRAY_FLAGS, SCALAR_FLAGS = ("-O3",), ("-O2", "-fno-tree-vectorize", "-fno-unroll-loops")
ARRAY_FILES = "array", "grid", "camera"
"""The loops of any other file are too short to gain from vectors."""
PYTHON_FLAGS = *SCALAR_FLAGS, "-w", f"-I{RUNTIME}"


@dataclass(frozen=True)
class Source:
    filename: str
    """As its code objects give it."""
    text: bytes
    is_own: bool = True
    """Whether it is the user's, so that a refusal should name its lines."""
    is_library: bool = False
    twin: int = 0
    """Tells apart the files of one program that have the same name and text."""

    @functools.cached_property
    def digest(self) -> str:
        """The folder is left out, so that a copy of a game need not be built again."""
        about = f"{Path(self.filename).name} {self.is_own} {self.is_library} {self.twin}"
        return digest_of(_compiler_digest(), about, self.text)


@dataclass(frozen=True)
class Program:
    path: Path
    sources: dict[str, Source]
    """By filename."""

    def manifest(self, filename: str) -> Manifest:
        return _read_manifest(self.sources[filename])


def module_source(name: str) -> Source:
    """Of a module that is loaded, and is not the user's."""
    path = sys.modules[name].__file__ or ""
    return Source(path, Path(path).read_bytes(), False, name.startswith(library.__name__))


def library_source(filename: str) -> Source:
    """Of one of the files that a `Refusal` wants."""
    path = path_of(filename)
    return Source(filename, path.read_bytes() if path else b"", is_own=False)


def build(sources: Sequence[Source]) -> Program:
    """Raises `Refusal` if it cannot be built."""
    sources = [*_told_apart(sources), *_common_sources()]
    try:
        path = cached(_program_name(sources), functools.partial(_link, sources))
    except (Refusal, PlannerError):
        raise
    except (SyntaxError, RecursionError, OSError) as error:
        raise Refusal(one_line(error)) from error
    except Exception as error:
        raise Refusal(f"a fault in arc-planner's translator ({one_line(error)})") from error
    return Program(path, {source.filename: source for source in sources})


def build_folder(folder: Path) -> Path:
    """A shared library from a folder of C, which may include the runtime's headers."""
    files = sorted(folder.glob("*.c"))
    texts = [
        path.read_bytes() for path in [*files, *sorted(folder.glob("*.h")), RUNTIME / "game.h"]
    ]

    def make(target: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch, _pool() as pool:
            objects = [Path(scratch, f"{path.stem}.o") for path in files]
            list(pool.map(toolchain().compile, files, objects, repeat(("-O2", f"-I{RUNTIME}"))))
            toolchain().link(objects, target)

    return cached(f"{digest_of(toolchain().identity, *texts)}.so", make)


def _told_apart(sources: Sequence[Source]) -> Iterator[Source]:
    counts = Counter[str]()
    for source in sources:
        yield dataclasses.replace(source, twin=counts[source.digest])
        counts[source.digest] += 1


def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8))


@functools.cache
def _common_sources() -> list[Source]:
    return [module_source(name) for name in library.load()]


@functools.cache
def _compiler_digest() -> str:
    home = Path(__file__).parent
    files = [
        Path(__file__),
        home / "layout.py",
        *home.glob("translation/*.py"),
        *RUNTIME.glob("*.h"),
    ]
    return digest_of(sys.version, *(path.read_bytes() for path in sorted(files)))


def _runtime_parts() -> dict[Path, str]:
    return {
        path: digest_of(_compiler_digest(), path.read_bytes())
        for path in sorted(RUNTIME.glob("*.c"))
    }


def _program_name(sources: Sequence[Source]) -> str:
    parts = [*_runtime_parts().values(), *(source.digest for source in sources)]
    return f"{digest_of(toolchain().identity, *parts)}.so"


def _link(sources: Sequence[Source], target: Path) -> None:
    with _pool() as pool:
        python = pool.map(_python_object, sources)
        runtime = pool.map(_runtime_object, _runtime_parts().items())
        toolchain().link([*runtime, *python], target)


def _object_name(digest: str) -> str:
    return f"{digest_of(toolchain().identity, digest)}.o"


def _runtime_object(part: tuple[Path, str]) -> Path:
    path, digest = part
    flags = ARRAY_FLAGS if path.name.startswith(ARRAY_FILES) else SCALAR_FLAGS
    return cached(_object_name(digest), lambda target: toolchain().compile(path, target, flags))


def _python_object(source: Source) -> Path:
    def make(target: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            (text := Path(scratch, "unit.c")).write_text(_translated(source)[0], encoding="ascii")
            toolchain().compile(text, target, PYTHON_FLAGS)
        _manifest_file(source)

    return cached(_object_name(source.digest), make)


@functools.lru_cache(maxsize=32)
def _translated(source: Source) -> tuple[str, Manifest]:
    return translate(source.text, source.digest, source.is_library, source.is_own)


def _manifest_file(source: Source) -> Path:
    def make(target: Path) -> None:
        target.write_text(json.dumps(dataclasses.asdict(_translated(source)[1])), encoding="ascii")

    return cached(f"{source.digest}.json", make)


@functools.lru_cache(maxsize=64)
def _read_manifest(source: Source) -> Manifest:
    fields = json.loads(_manifest_file(source).read_bytes())
    return Manifest(**{**fields, "entries": [Entry(**entry) for entry in fields["entries"]]})
