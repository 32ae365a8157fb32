"""Tells a game's author, level by level, what is known about whether it can be won."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from planner.checking.examiner import Examiner
from planner.checking.storing import write_par as write_par
from planner.checking.verdicts import GameCheck as GameCheck
from planner.errors import PlannerError
from planner.findings import Settings
from planner.runs.attempt import warm_up
from planner.worlds.catalog.lookup import find_game, open_catalog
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
    steps: int | None = None,
) -> GameCheck:
    """Decide each level, or only `level`, and look for crashes. `seed` is the game's.

    `steps` is a budget that takes the place of `seconds`, so that the result repeats.
    """
    found = find_game(game, games_dir) if isinstance(game, str) else game
    _warm_up_once()
    return Examiner(found, seed, seconds, memory_mb, steps).run(level)


def check_each(
    games: Sequence[Game], check_one: Callable[[Game], GameCheck], jobs: int
) -> Iterator[Ended[Game, GameCheck]]:
    if games:
        _warm_up_once()
    return supervise_each(check_one, games, jobs)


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


def is_folder(name: str, games_dir: Path | None) -> bool:
    """A bare word is a game's id first, even if a folder here has the same name."""
    if not Path(name).is_dir():
        return False
    with suppress(PlannerError):
        find_game(name, games_dir)
        return False
    return True


_warm_up_once = functools.cache(warm_up)
