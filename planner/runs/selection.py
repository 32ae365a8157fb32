"""From the names that the user typed to the games to work on."""

from collections.abc import Sequence
from pathlib import Path

from planner.errors import PlannerError
from planner.worlds.catalog.download import find_or_download
from planner.worlds.catalog.lookup import bundled_games, open_catalog
from planner.worlds.catalog.source import Game


def select_games(
    names: Sequence[str], games_dir: Path | str | None
) -> tuple[list[Game], list[str]]:
    """The games, each once, and a line for each that cannot be had.

    No names means every game in `games_dir`, or else the bundled ones. Only a name with no
    `games_dir` can cause a download.
    """
    if games_dir is None and not names:
        return bundled_games(), []
    find = find_or_download
    if games_dir is not None:
        catalog = open_catalog(games_dir)
        if not (catalog.games or catalog.broken):
            raise PlannerError(f"no games in {games_dir}: each needs a metadata.json")
        if not names:
            return catalog.newest(), list(catalog.broken.values())
        find = catalog.find
    games, problems = [], []
    for name in names:
        try:
            games.append(find(name))
        except PlannerError as error:
            problems.append(str(error))
    return list(dict.fromkeys(games)), problems
