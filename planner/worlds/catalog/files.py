"""All the files that make up a game: its own modules, and the data that they load."""

import functools
import importlib.util
import os
import re
import sys
import sysconfig
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from planner.errors import PlannerError
from planner.worlds.catalog.elsewhere import call_elsewhere
from planner.worlds.catalog.imports import import_folders, imported_files
from planner.worlds.catalog.source import Game, instantiate, modules_of

REACHES_OUT = re.compile(
    rb"\b(sys\.path|addsitedir|__file__|__import__|importlib|pathlib|from sys import)\b"
    rb"|\b(open|load|loadtxt|genfromtxt|fromfile|imread|read_csv)\("
)
"""Only running such code shows which files it uses."""
WRITING = os.O_WRONLY | os.O_RDWR


class Files(NamedTuple):
    modules: tuple[Path, ...]
    """The game's file comes first."""
    data: tuple[Path, ...] = ()


def own_files(game: Game) -> list[Path]:
    """The game's file, and then each module of its own, wherever that is imported from."""
    return list(files_of(game).modules)


def files_of(game: Game) -> Files:
    """None of the game's code runs in this process."""
    texts = [game.read()]
    named = game.source, *imported_files(game.source)
    texts += [path.read_bytes() for path in named[1:]]
    if not any(map(_reaches_out, texts)):
        return Files(named)
    used = _files_used(game.id, game.source, game.class_name, tuple(texts))
    modules = dict.fromkeys([*named, *filter(Path.is_file, used.modules)])
    return Files(tuple(modules), tuple(filter(Path.is_file, used.data)))


def bundle(game: Game) -> dict[Path, bytes]:
    """All that another machine needs, by paths within one folder. The game's file comes first.

    They lie as they do here, and what was found through `sys.path` also lies beside the game.
    """
    files, near = files_of(game), import_folders(game.source)
    markers = [folder / "__init__.py" for folder in game.source.parents]
    extras = filter(Path.is_file, [game.source.with_name("metadata.json"), *markers])
    places = {path: path for path in [*files.modules, *files.data, *extras]}
    far = {_import_root(path) for path in files.modules if not path.is_relative_to(near[0])}
    for root, path in product(far, list(places)):
        if path.is_relative_to(root) and not path.is_relative_to(near[0]):
            places.setdefault(near[0] / path.relative_to(root), path)
    return {
        Path(*Path(os.path.normpath(to)).parts[1:]): at.read_bytes() for to, at in places.items()
    }


def _import_root(module: Path) -> Path:
    on_path = {Path(entry).absolute() for entry in sys.path}
    return next((up for up in module.parents if up in on_path), import_folders(module)[0])


_reaches_out = functools.lru_cache(maxsize=64)(REACHES_OUT.search)


@functools.lru_cache(maxsize=1024)
def _files_used(game_id: str, source: Path, class_name: str, _texts: tuple[bytes, ...]) -> Files:
    return call_elsewhere(_watch_loading, Game(game_id, source, class_name)) or Files(())


def _watch_loading(game: Game) -> Files:
    opened: list[Path] = []

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & WRITING:
            opened.append(_source_of(Path(os.fsdecode(arguments[0])).absolute()))

    sys.addaudithook(hear)
    loaded: list[Path] = []
    with suppress(PlannerError):
        loaded += [Path(module["__file__"]) for module in modules_of(instantiate(game, 0))]
    modules = dict.fromkeys(
        [*loaded, *imported_files(game.source)]
    )  # Now `sys.path` is the game's.
    data = (path for path in dict.fromkeys(opened) if path not in modules and _is_data(path))
    return Files(tuple(modules), tuple(sorted(data)))


def _source_of(path: Path) -> Path:
    """A module that the game loads through `importlib` counts as data."""
    with suppress(ValueError):
        return Path(importlib.util.source_from_cache(str(path)))
    return path


def _is_data(path: Path) -> bool:
    """Python's own files and those of the system are not, and nor is what `check` writes."""
    system = sysconfig.get_path("stdlib"), "/dev", "/proc", "/sys", "/etc"
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    is_ours = path.suffix == ".pyc" or path.name == "metadata.json"
    return not (is_installed or is_ours or any(map(path.is_relative_to, system)))
