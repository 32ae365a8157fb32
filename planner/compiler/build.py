"""Builds one shared library from the runtime and some Python files. Each part is cached alone."""

import dataclasses
import functools
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from planner.compiler import library
from planner.compiler.errors import Refusal
from planner.compiler.toolchain import cached, digest_of, toolchain
from planner.compiler.translation.primitives import RUNTIME
from planner.compiler.translation.unit import Entry, Manifest, translate
from planner.errors import one_line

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

    @functools.cached_property
    def digest(self) -> str:
        tail = "/".join(Path(self.filename).parts[-2:])
        return digest_of(_compiler_digest(), tail, self.text, f"{self.is_own}{self.is_library}")


@dataclass(frozen=True)
class Program:
    path: Path
    sources: dict[str, Source]
    """By filename."""

    def manifest(self, filename: str) -> Manifest:
        return _read_manifest(_translation(self.sources[filename]))


def module_source(name: str) -> Source:
    """Of a module that is loaded, and is not the user's."""
    path = sys.modules[name].__file__ or ""
    return Source(path, Path(path).read_bytes(), False, name.startswith(library.__name__))


def build(sources: Sequence[Source]) -> Program:
    """Raises `Refusal` if it cannot be built."""
    sources = [*sources, *_common_sources()]
    try:
        path = cached(_program_name(sources), functools.partial(_link, sources))
    except (SyntaxError, RecursionError, OSError) as error:
        raise Refusal(one_line(error)) from error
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
        toolchain().compile(_translation(source).with_suffix(".c"), target, PYTHON_FLAGS)

    return cached(_object_name(source.digest), make)


def _translation(source: Source) -> Path:
    """The manifest, which has the C beside it."""

    def make(target: Path) -> None:
        text, manifest = translate(source.text, source.digest, source.is_library, source.is_own)
        cached(f"{source.digest}.c", lambda path: path.write_text(text, encoding="ascii"))
        target.write_text(json.dumps(dataclasses.asdict(manifest)), encoding="ascii")

    return cached(f"{source.digest}.json", make)


@functools.lru_cache(maxsize=64)
def _read_manifest(path: Path) -> Manifest:
    fields = json.loads(path.read_bytes())
    return Manifest(**{**fields, "entries": [Entry(**entry) for entry in fields["entries"]]})
