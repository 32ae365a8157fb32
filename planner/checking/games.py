"""Tells a game's author, level by level, what is known about whether it can be won."""

import functools
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from planner.checking.examiner import Examiner
from planner.checking.verdicts import GameCheck as GameCheck
from planner.errors import PlannerError
from planner.files import write_atomically
from planner.findings import Settings
from planner.runs.attempt import warm_up
from planner.worlds.catalog.lookup import find_game, open_catalog
from planner.worlds.catalog.loose import metadata_of
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import Ended, supervise_each


def check(
    game: Game | str,
    games_dir: Path | None = None,
    seconds: float = 60.0,
    seed: int = 0,
    *,
    level: int | None = None,
    memory_mb: int = Settings.memory_mb,
) -> GameCheck:
    """Decide each level, or only `level`, and look for crashes. `seed` is the game's."""
    found = find_game(game, games_dir) if isinstance(game, str) else game
    _warm_up_once()
    return Examiner(found, seed, seconds, memory_mb).run(level)


def check_each(
    games: Sequence[Game], seconds: float, seed: int, level: int | None, memory_mb: int, jobs: int
) -> Iterator[Ended[Game, GameCheck]]:
    if games:
        _warm_up_once()
    return supervise_each(
        lambda game: Examiner(game, seed, seconds, memory_mb).run(level), games, jobs
    )


def games_to_check(
    names: Sequence[str], games_dir: Path | None
) -> tuple[list[Game], dict[str, str]]:
    """The games, each once, and why any other name gives none. A folder stands for its games."""
    games, problems = list[Game](), dict[str, str]()
    for name in names or [""]:
        try:
            if name and not is_folder(name, games_dir):
                games.append(find_game(name, games_dir))
                continue
            catalog = open_catalog(name or games_dir)
            games += catalog.newest()
            problems |= {str(path): problem for path, problem in catalog.broken.items()}
            if not (catalog.games or catalog.broken):
                raise PlannerError(f"no games in {name or games_dir}")
        except PlannerError as error:
            problems[name or str(games_dir)] = str(error)
    return list(dict.fromkeys(games)), problems


def write_par(found: GameCheck) -> Path:
    """Store the lengths of the paths as par. Human figures stay, under another name."""
    game, path = found.game, found.game.source.with_name("metadata.json")
    lengths = [len(level.path) for level in found.levels if level.path]
    if len(lengths) < found.level_count:
        raise PlannerError("no par written: not every level has a path")
    metadata = metadata_of(game)
    if metadata is None:
        neighbours = open_catalog(path.parent).games
        if path.exists() or any(g.source.parent == path.parent and g != game for g in neighbours):
            raise PlannerError(f"no par written: {game.source.name} needs a folder of its own")
        if game.source.stem not in (game.class_name, game.class_name.lower()):
            raise PlannerError(f"no par written: name the file {game.class_name.lower()}.py")
        metadata = {"game_id": game.id, "class_name": game.class_name}
    if game.baselines and game.baseline_kind == "human":
        metadata["human_baseline_actions"] = game.baselines
    metadata |= {"baseline_actions": lengths, "baseline_kind": "par"}
    write_atomically(path, json.dumps(metadata, indent=2, ensure_ascii=False) + "\n")
    return path


def is_folder(name: str, games_dir: Path | None) -> bool:
    """A bare word is a game's id first, even if a folder here has the same name."""
    if not Path(name).is_dir():
        return False
    with suppress(PlannerError):
        find_game(name, games_dir)
        return False
    return True


_warm_up_once = functools.cache(warm_up)
