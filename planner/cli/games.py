"""`planner games`."""

from planner.cli.common import GamesDir, finish
from planner.results.tables import Cell, Table, as_text
from planner.worlds.catalog.lookup import BUNDLED, open_catalog
from planner.worlds.catalog.source import Game


def games(games_dir: GamesDir = None) -> None:
    """List the bundled and downloaded games, or those in a folder."""
    catalog = open_catalog(games_dir)
    newest = catalog.newest()
    rows = [_row(game, game in newest) for game in sorted(catalog.games, key=lambda g: g.id)]
    if rows:
        print(as_text(Table("", rows)))
    finish([*catalog.broken.values()] or ([] if rows else [f"no games in {games_dir}"]))


def _row(game: Game, newest: bool) -> dict[str, Cell]:
    place = "bundled" if game.source.is_relative_to(BUNDLED) else "local"
    counts = " ".join(map(str, game.baselines))
    return {
        "game": game.id,
        "title": game.title,
        "source": place if newest else f"{place}, older version",
        "tags": ", ".join(game.tags),
        "baseline per level": f"{game.baseline_kind} {counts}" if counts else None,
    }
