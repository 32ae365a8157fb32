"""Finding games on disk by the names that people type. Nothing here goes online."""

import codecs
import difflib
import hashlib
import importlib.util
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, NonNegativeInt, StringConstraints

from planner.errors import PlannerError, one_line
from planner.files import read_json, validate
from planner.worlds.catalog.files import files_of
from planner.worlds.catalog.loose import looks_like_a_game, loose_game
from planner.worlds.catalog.source import Game, kind_of_baselines

BUNDLED = Path(__file__).parents[2] / "games"
DOWNLOADS = Path("environment_files")
METADATA_LIMIT_MB = 1

type GameId = Annotated[
    str, StringConstraints(strip_whitespace=True, pattern=r"^\w[\w.-]*$", max_length=100)
]
"""An id names a folder of the run, so it holds no separators."""


class UnknownGame(PlannerError):
    """No game on disk has this name."""


class Metadata(BaseModel):
    game_id: GameId
    title: str | None = None
    tags: tuple[str, ...] | None = None
    baseline_actions: tuple[NonNegativeInt, ...] | None = None
    baseline_kind: Literal["human", "par"] = "human"
    class_name: str | None = None
    date_downloaded: datetime | None = None


@dataclass
class Catalog:
    """The games under some folders."""

    folders: tuple[Path, ...]
    games: list[Game] = field(default_factory=list)
    """Every version, oldest first."""
    broken: dict[Path, str] = field(default_factory=dict)
    """What is wrong with each metadata.json or loose file that gave no game."""

    def newest(self) -> list[Game]:
        """One version of each game, in order of id."""
        by_name = {short_id(game.id): game for game in self.games}
        return [by_name[name] for name in sorted(by_name)]

    def find(self, name: str) -> Game:
        """The game with this full id, or the newest with this short one, in any letter case.

        The path of a .py file names the game in it, wherever it is.
        """
        typed = name.strip().casefold()
        if typed.endswith(".py"):
            return game_at(Path(name.strip()))
        for game in reversed(self.games):
            if typed in (game.id.casefold(), short_id(game.id)):
                return game
        for path, problem in self.broken.items():
            if short_id(typed) in (
                short_id(p.name) for p in [path.with_suffix(""), *path.parents[:2]]
            ):
                raise PlannerError(problem)
        raise UnknownGame(self._explain_missing(name.strip()))

    def _explain_missing(self, name: str) -> str:
        where = " or ".join("the bundled games" if f == BUNDLED else str(f) for f in self.folders)
        if others := [game.id for game in self.games if short_id(game.id) == short_id(name)]:
            return f"version mismatch: wanted {name}, but found {', '.join(others)} in {where}"
        names = [short_id(game.id) for game in self.newest()]
        nearest = difflib.get_close_matches(short_id(name), names, cutoff=0)
        hint = f"; nearest: {', '.join(nearest)}" if nearest else ""
        damaged = "".join(f"; {problem}" for problem in list(self.broken.values())[:1])
        return f"no game {name!r} in {where}{hint}{damaged}"


def open_catalog(games_dir: Path | str | None = None) -> Catalog:
    """The games in `games_dir`, or else the bundled and the downloaded ones."""
    if games_dir is None:
        return scan([BUNDLED, DOWNLOADS] if DOWNLOADS.is_dir() else [BUNDLED])
    place = Path(games_dir)
    if place.suffix.casefold() == ".py" and not place.is_dir():
        return Catalog((place,), [game_at(place)])
    if not place.is_dir():
        raise PlannerError(f"no folder of games at {games_dir}")
    catalog = scan([place])
    _add_loose_games(catalog, place)
    return catalog


def game_at(path: Path) -> Game:
    """The game in a .py file, with the metadata beside it if that is this game's."""
    beside = path.with_name("metadata.json")
    if beside.is_file():
        game = _game(validate(Metadata, read_json(beside, METADATA_LIMIT_MB), beside), path.parent)
        if game.source == path.absolute():
            return game
    return loose_game(path)


def find_game(name: str, games_dir: Path | None = None) -> Game:
    return open_catalog(games_dir).find(name)


def list_games(games_dir: Path | str | None = None) -> list[Game]:
    """The newest version of each game in `games_dir`, or else the bundled and downloaded ones."""
    return open_catalog(games_dir).newest()


def bundled_games() -> list[Game]:
    return scan([BUNDLED]).newest()


def scan(folders: Iterable[Path]) -> Catalog:
    catalog = Catalog(tuple(folders))
    dated = []
    for path in (path for f in catalog.folders for path in sorted(f.rglob("metadata.json"))):
        try:
            metadata = validate(Metadata, read_json(path, METADATA_LIMIT_MB), path)
        except PlannerError as error:
            catalog.broken[path] = str(error)
            continue
        date = metadata.date_downloaded
        # The toolkit dates a version that has no date at the moment of reading it.
        dated.append((date.timestamp() if date else time.time(), _game(metadata, path.parent)))
    catalog.games = [game for _, game in sorted(dated, key=lambda pair: pair[0])]
    return catalog


def short_id(game_id: str) -> str:
    """An id without its version."""
    return game_id.partition("-")[0].casefold()


def source_hash(game: Game) -> str:
    """SHA-256 of its modules and data, less what editors change, such as a BOM or line ends."""
    files = files_of(game)
    try:
        text = importlib.util.decode_source(game.read())
    except (SyntaxError, ValueError) as error:
        raise PlannerError(f"{game.source} does not load: {one_line(error)}") from error
    lines = filter(None, map(str.rstrip, text.splitlines()))
    others = sorted(map(_file_hash, [*files.modules[1:], *files.data]))
    return hashlib.sha256("\n".join([*lines, *others]).encode()).hexdigest()


def _file_hash(path: Path) -> str:
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    if path.suffix == ".py":
        data = b"\n".join(filter(None, map(bytes.rstrip, data.splitlines())))
    elif b"\0" not in data:  # Text, in which a blank may be a cell of a map.
        data = b"\n".join(data.splitlines())
    return f"{path.name} {hashlib.sha256(data).hexdigest()}"


def _add_loose_games(catalog: Catalog, folder: Path) -> None:
    """Those in the folder itself. They count as older than any with metadata."""
    described = {game.source for game in catalog.games}
    files = [p for p in sorted(folder.glob("*.py")) if p.absolute() not in described]
    for path in files:
        if looks_like_a_game(path) and not catalog.broken.get(folder / "metadata.json"):
            try:
                catalog.games.insert(0, loose_game(path))
            except PlannerError as error:
                catalog.broken[path] = str(error)


def _only_game_in(folder: Path) -> Game | None:
    files = list(filter(looks_like_a_game, folder.glob("*.py")))
    with suppress(PlannerError):
        return loose_game(files[0]) if len(files) == 1 else None
    return None


def _game(metadata: Metadata, folder: Path) -> Game:
    class_name = metadata.class_name or short_id(metadata.game_id)[:4].capitalize()
    sources = [folder / f"{class_name.lower()}.py", folder / f"{class_name}.py"]
    source = next(filter(Path.is_file, sources), sources[0])
    if not (source.is_file() or metadata.class_name) and (only := _only_game_in(folder)):
        source, class_name = only.source, only.class_name
    return Game(
        id=metadata.game_id,
        source=source.absolute(),
        class_name=class_name,
        title=metadata.title or "",
        tags=metadata.tags or (),
        baselines=metadata.baseline_actions or (),
        baseline_kind=kind_of_baselines(metadata.baseline_actions or (), metadata.baseline_kind),
    )
