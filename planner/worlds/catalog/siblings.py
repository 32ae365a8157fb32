"""Modules that a game imports from its own folder or package. Each instance gets its own."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

IMPORT_LINE = re.compile(rb"^[ \t]*(?:import[ \t]+([\w., \t]+)|from[ \t]+([\w.]+))", re.MULTILINE)
INSTALLED = sys.stdlib_module_names | {"arcengine", "numpy"}
"""A stray file of such a name does not stand in for the real module."""


def sibling_files(source: Path) -> list[Path]:
    """The files near `source` that it imports, directly or not. A package counts whole."""
    files, folders = [source], import_folders(source)
    for file in files:
        for name in _imported(file):
            level, parts = len(name) - len(name.lstrip(".")), [*filter(None, name.split("."))]
            if level or parts[0] not in INSTALLED:
                starts = file.parents[level - 1 : level] if level else folders
                found = (each for start in starts for each in _files_of(start, parts))
                files += [each for each in dict.fromkeys(found) if each not in files]
    return files[1:]


def import_folders(source: Path) -> list[Path]:
    """Its own folder and, if that is a package, the one that holds the outermost package."""
    outside = (folder for folder in source.parents if not (folder / "__init__.py").is_file())
    return list(dict.fromkeys([source.parent, next(outside, source.parent)]))


def _files_of(folder: Path, parts: Sequence[str]) -> Iterator[Path]:
    for part in parts:
        yield from folder.glob(f"{part}.py")
        yield from (folder := folder / part).glob("__init__.py")
    yield from sorted(folder.rglob("*.py") if parts else folder.glob("*.py"))


def _imported(file: Path) -> Iterator[str]:
    for plain, origin in IMPORT_LINE.findall(file.read_bytes()):
        yield from re.findall(r"(?:^|,)\s*(\.*\w[\w.]*|\.+)", (plain or origin).decode())


class Importer:
    """An `__import__` for the game whose globals are `home`."""

    def __init__(self, home: dict[str, Any], files: Sequence[Path]) -> None:
        self._home, self._folders = home, import_folders(Path(home["__file__"]))
        self._roots = {
            Path(file.relative_to(folder).parts[0]).stem
            for folder in self._folders
            for file in files
            if file.is_relative_to(folder)
        }
        self._modules: dict[str, ModuleType] = {}
        given = home["__builtins__"]
        given = given if isinstance(given, dict) else vars(given)
        self._outer: Callable[..., ModuleType] = given["__import__"]
        self._builtins = {**given, "__import__": self}

    def install(self) -> None:
        self._home["__builtins__"] = self._builtins
        self._home["__siblings__"] = []  # Their globals, so that snapshots of the game reach them.

    def __call__(
        self, name: str, scope: Any = None, _: Any = None, wanted: Any = (), level: int = 0
    ) -> ModuleType:
        parts = name.split(".") if name else []
        if level:
            parts[:0] = Path(scope["__file__"]).relative_to(self._folders[-1]).parts[:-level]
        if not parts or parts[0] not in self._roots:
            return self._outer(name, scope, None, wanted, level)
        module = self._load(parts)
        for member in wanted or ():
            if not hasattr(module, member) and self._path([*parts, member]):
                self._load([*parts, member])
        return module if wanted else self._load(parts[:1])

    def _path(self, parts: list[str]) -> Path | None:
        """A module's file, or a package's `__init__.py`, which need not exist."""
        for place in (folder.joinpath(*parts) for folder in reversed(self._folders)):
            if place.with_suffix(".py").is_file():
                return place.with_suffix(".py")
            if place.is_dir():
                return place / "__init__.py"
        return None

    def _load(self, parts: list[str]) -> ModuleType:
        parent, name = self._load(parts[:-1]) if parts[1:] else None, ".".join(parts)
        if name in self._modules:
            return self._modules[name]
        if (path := self._path(parts)) is None:
            raise ModuleNotFoundError(f"No module named {name!r}")
        # Under the game's name, its classes and functions are known as the game's own.
        module = self._modules[name] = ModuleType(self._home["__name__"])
        vars(module).update(__file__=str(path), __builtins__=self._builtins)
        self._home["__siblings__"].append(vars(module))
        if path.is_file():
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
        if parent:
            setattr(parent, parts[-1], module)
        return module
