"""Games that are one .py file with no metadata.json, and what the toolkit would say to a game."""

import ast
import codecs
import re
import sys
from pathlib import Path
from typing import Any

from planner.errors import PlannerError, one_line
from planner.files import read_bytes, read_json
from planner.worlds.catalog.imports import import_folders, imported_files
from planner.worlds.catalog.source import Game

SOURCE_LIMIT_MB = 20
BASE = "ARCBaseGame"
GAME_CLASS = re.compile(rb"^class\s+\w+\s*\([^)]*\b" + BASE.encode(), re.MULTILINE)
POSTPONED = re.compile(rb"^from __future__ import .*\bannotations\b", re.MULTILINE)
DATACLASS = re.compile(rb"^\s*@(dataclasses\.)?dataclass\b", re.MULTILINE)


def loose_game(path: Path) -> Game:
    """The game in this file, named after it. None of its code is run."""
    try:
        tree = ast.parse(read_bytes(path, SOURCE_LIMIT_MB), path.name)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise PlannerError(f"{path} does not load: {one_line(error)}") from error
    return Game(re.sub(r"\W", "_", path.stem)[:100], path.absolute(), _game_class(tree, path))


def looks_like_a_game(path: Path) -> bool:
    try:
        return GAME_CLASS.search(read_bytes(path, SOURCE_LIMIT_MB)) is not None
    except PlannerError:
        return False


def metadata_of(game: Game) -> dict[str, Any] | None:
    """All of its metadata.json, unless the one in its folder is missing or another game's."""
    path = game.source.with_name("metadata.json")
    try:
        data = read_json(path, SOURCE_LIMIT_MB)
    except PlannerError:
        return None
    return data if isinstance(data, dict) and str(data.get("game_id")).strip() == game.id else None


def toolkit_warning(game: Game) -> str | None:
    """A line on why the toolkit would not load the game, if it would not."""
    causes = _objections(game) if game.source.is_file() else [f"{game.source.name} is missing"]
    return f"would not load in the toolkit: {'; '.join(causes)}" if causes else None


def _objections(game: Game) -> list[str]:
    source, metadata = game.read(), game.source.with_name("metadata.json")
    causes = [f"it imports {file.name} from its folder" for file in _out_of_reach(game)[:1]]
    if re.search(rb"^[^#\n]*\b__file__\b", source, re.MULTILINE):
        causes.append("it reads __file__")
    if not _is_plain_utf8(source):
        causes.append("it is not saved as UTF-8 without a byte order mark")
    if POSTPONED.search(source) and DATACLASS.search(source):
        causes.append("it has a dataclass with postponed annotations")
    if (stated := metadata_of(game)) is None:
        causes.append("it has no metadata.json")
    elif not stated.get("class_name") and game.class_name.lower() != game.id[:4].lower():
        causes.append(f'its metadata.json lacks "class_name": "{game.class_name}"')
    elif not _is_plain_utf8(metadata.read_bytes()):
        causes.append("its metadata.json is not saved as UTF-8 without a byte order mark")
    if game.source.stem not in (game.class_name, game.class_name.lower()):
        causes.append(f"its file is not named {game.class_name.lower()}.py")
    return causes


def _out_of_reach(game: Game) -> list[Path]:
    """The toolkit imports from `sys.path` alone."""
    if b"sys.path" in game.read():
        return []
    on_path = {Path(entry).absolute() for entry in sys.path}
    near = [folder for folder in import_folders(game.source) if folder not in on_path]
    return [file for file in imported_files(game.source) if any(map(file.is_relative_to, near))]


def _is_plain_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data and not data.startswith(codecs.BOM_UTF8)


def _game_class(tree: ast.Module, path: Path) -> str:
    """The class named like the file, or else the one game class that no other extends."""
    classes = {
        node.name: {ast.unparse(base).rpartition(".")[2] for base in node.bases}
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    }
    games = {BASE}
    for name, bases in classes.items():
        if bases & games:
            games.add(name)
    extended = set[str]().union(*classes.values())
    namesakes = [n for n in classes if classes[n] and n.casefold() == path.stem.casefold()]
    found = [n for n in namesakes if n in games] or sorted(games - extended - {BASE}) or namesakes
    if len(found) > 1:
        raise PlannerError(f"{path} holds several games ({', '.join(found)}): name it after one")
    if not found:
        raise PlannerError(f"{path} defines no class that extends {BASE}")
    return found[0]
