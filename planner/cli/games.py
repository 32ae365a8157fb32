"""`planner games`."""

import json
from typing import Any

from planner.cli.common import AsJson, GamesDir, finish
from planner.results.tables import Cell, Table, as_text
from planner.worlds.catalog.lookup import BUNDLED, open_catalog
from planner.worlds.catalog.loose import toolkit_warning
from planner.worlds.catalog.source import Game


def games(games_dir: GamesDir = None, as_json: AsJson = False) -> None:
    """List the bundled and downloaded games, or those in a folder."""
    catalog = open_catalog(games_dir)
    newest, found = set(catalog.newest()), sorted(catalog.games, key=lambda game: game.id)
    problems = [*catalog.broken.values()] or ([] if found else [f"no games in {games_dir}"])
    if as_json:
        print(json.dumps({"games": [_data(g, g in newest) for g in found], "problems": problems}))
    elif found:
        warnings = [f"{game.id} {line}" for game in found if (line := toolkit_warning(game))]
        print(as_text(Table("", [_row(game, game in newest) for game in found], "", warnings)))
    finish(problems)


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


def _data(game: Game, newest: bool) -> dict[str, Any]:
    return {
        "game_id": game.id,
        "title": game.title,
        "source": str(game.source),
        "newest": newest,
        "tags": game.tags,
        "baselines": game.baselines,
        "baseline_kind": game.baseline_kind,
        "warning": toolkit_warning(game),
    }
