"""A game's own modules: those beside it, in its package or on `sys.path`, but for libraries.

Each instance of the game loads them anew, so that no two share any state.
"""

import codecs
import dataclasses
import functools
import importlib.util
import marshal
import re
import sys
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

from planner.compiler.toolchain import cached, digest_of

IMPORT_LINE = re.compile(
    rb"(?:^|[;:])[ \t]*(?:import[ \t]+([\w., \t]+)|from[ \t]+([\w.]+)[ \t]+import\b)", re.MULTILINE
)
LIBRARIES = sys.stdlib_module_names | {"arcengine", "arc_agi", "numpy", "planner", "__main__"}
"""A stray file of such a name does not stand in for the real module."""
FILES_SEARCHED = 100
LONG_SOURCE = 40_000
"""Of a package, for a sign that it is about games."""


def imported_files(source: Path) -> list[Path]:
    """Its own modules that `source` imports, directly or not. No code is run."""
    files, near = [source], import_folders(source)
    for file in files:
        for name in _imported(file.read_bytes()):
            level, parts = len(name) - len(name.lstrip(".")), [*filter(None, name.split("."))]
            starts = file.parents[level - 1 : level] if level else _folders_with(parts[0], near)
            found = (each for start in starts for each in _files_of(start, parts, file))
            files += [each for each in dict.fromkeys(found) if each not in files]
    return files[1:]


def import_folders(source: Path) -> list[Path]:
    """The one that holds its outermost package, if it is in one, and its own folder."""
    outside = (folder for folder in source.parents if not (folder / "__init__.py").is_file())
    return list(dict.fromkeys([next(outside, source.parent), source.parent]))


def _folders_with(top: str, near: Sequence[Path]) -> list[Path]:
    """Where the module or package of that name lies, if it is one of the game's own."""
    if top in LIBRARIES:
        return []
    beside = [folder for folder in near if _path(folder, [top])]
    if any(_path(folder, [top], is_file=True) for folder in beside):
        return beside
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        spec = None
    if spec is None:
        return beside
    places = [
        Path(each).absolute() for each in spec.submodule_search_locations or [spec.origin or ""]
    ]
    return [*beside, *(place.parent for place in places if _is_own(place))]


@functools.cache
def _is_own(place: Path) -> bool:
    """A large package, or one that pip has installed, is a library unless it uses the engine."""
    if not (place.is_dir() or (place.suffix == ".py" and place.is_file())):
        return False
    files = [*islice(place.rglob("*.py"), FILES_SEARCHED)] if place.is_dir() else [place]
    is_installed = any(place.parent.glob("*.dist-info")) or place.parent.name == "dist-packages"
    if not is_installed and len(files) < FILES_SEARCHED:
        return True
    return any(b"arcengine" in file.read_bytes() for file in files)


def _path(folder: Path, parts: Sequence[str], is_file: bool = False) -> Path | None:
    """A module's file, or a package's `__init__.py`, which need not exist."""
    place = folder.joinpath(*parts)
    for file in place / "__init__.py", place.with_name(f"{place.name}.py"):
        if file.is_file():
            return file
    return place / "__init__.py" if place.is_dir() and not is_file else None


def _files_of(folder: Path, parts: Sequence[str], importer: Path) -> Iterator[Path]:
    """With the packages on the way, and those of a package's modules that `importer` names."""
    ways = [parts[:count] for count in range(1, len(parts) + 1)]
    yield from filter(None, (_path(folder, way, is_file=True) for way in ways))
    if (package := folder.joinpath(*parts)).is_dir():
        words = set(re.findall(r"\w+", importer.read_bytes().decode(errors="replace")))
        named = sorted(words.intersection(each.stem for each in package.iterdir()))
        yield from filter(None, (_path(package, [name], is_file=True) for name in named))


@functools.lru_cache(maxsize=64)
def _imported(text: bytes) -> list[str]:
    rows = text.removeprefix(codecs.BOM_UTF8).splitlines()
    lines = b"\n".join(row for row in rows if b"import" in row)
    listed = b",".join(plain or origin for plain, origin in IMPORT_LINE.findall(lines))
    return re.findall(r"(?:^|,)\s*(\.*\w[\w.]*|\.+)", listed.decode())


@contextmanager
def findable(name: str) -> Iterator[None]:
    """A dataclass with postponed annotations looks its module up, to see which are `ClassVar`."""
    module = ModuleType(name)
    vars(module).update(typing=typing, ClassVar=typing.ClassVar, dataclasses=dataclasses)
    vars(module).update(InitVar=dataclasses.InitVar, KW_ONLY=dataclasses.KW_ONLY)
    is_outermost = sys.modules.setdefault(name, module) is module
    try:
        yield
    finally:
        if is_outermost:
            sys.modules.pop(name, None)


class Importer:
    """An `__import__` for the game whose globals are `home`."""

    def __init__(self, home: dict[str, Any]) -> None:
        self._home, self._near = home, import_folders(Path(home["__file__"]))
        self._folders: dict[str, list[Path]] = {}
        """Of each top-level module that has been imported."""
        self._modules: dict[str, ModuleType] = {}
        self._packages = {
            home["__file__"]: Path(home["__file__"]).parts[len(self._near[0].parts) :]
        }
        """The full name of each file, from which its relative imports count."""
        given = home["__builtins__"]
        given = given if isinstance(given, dict) else vars(given)
        self._outer: Callable[..., ModuleType] = given["__import__"]
        self._builtins = {**given, "__import__": self}

    def install(self) -> None:
        self._home["__builtins__"] = self._builtins
        self._home["__siblings__"] = []  # Their globals, so that snapshots of the game reach them.

    def owns(self, name: str) -> bool:
        if not self._folders.get(top := name.partition(".")[0]):
            self._folders[top] = _folders_with(top, self._near)
        return bool(self._folders[top])

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        parts = name.split(".") if name else []
        if level:
            parts[:0] = self._packages[globals["__file__"]][:-level]
        if not (parts and self.owns(parts[0]) and self._file(parts)):
            return self._outer(name, globals, locals, fromlist, level)
        module = self._load(parts)
        for member in fromlist or ():
            if not hasattr(module, member) and self._file([*parts, member]):
                self._load([*parts, member])
        return module if fromlist else self._load(parts[:1])

    def _file(self, parts: list[str]) -> Path | None:
        folders = self._folders[parts[0]]
        found = (_path(folder, parts, is_file) for is_file in (True, False) for folder in folders)
        return next(filter(None, found), None)

    def _load(self, parts: list[str]) -> ModuleType:
        parent, name = self._load(parts[:-1]) if parts[1:] else None, ".".join(parts)
        if name in self._modules:
            return self._modules[name]
        path = self._file(parts)
        assert path
        # Under the game's name, its classes and functions are known as the game's own.
        module = self._modules[name] = ModuleType(self._home["__name__"])
        vars(module).update(__file__=str(path), __builtins__=self._builtins)
        self._packages[str(path)] = (*parts, path.name) if path.stem == "__init__" else (*parts,)
        self._home["__siblings__"].append(vars(module))
        if path.is_file():
            with findable(module.__name__):
                exec(compiled(path.read_bytes(), str(path)), vars(module))
        if parent:
            setattr(parent, parts[-1], module)
        return module


@functools.lru_cache(maxsize=32)
def compiled(source: bytes, filename: str) -> Any:
    """A long source takes as long to compile as a short play does, so its bytecode is kept."""
    make = functools.partial(compile, source, filename, "exec", dont_inherit=True)
    if len(source) < LONG_SOURCE:
        return make()
    name = digest_of(sys.version, str(sys.flags.optimize), filename, source) + ".pyc"
    kept = cached(name, lambda path: path.write_bytes(marshal.dumps(make())))
    return marshal.loads(kept.read_bytes())
