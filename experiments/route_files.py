"""Known routes, for entering levels and for diagnosis. No search is shown one."""

import json
from pathlib import Path

from planner import Action, Game
from planner.worlds.toolkit import LocalSession


def read_routes(folder: Path, game: Game) -> list[tuple[Action, ...]]:
    """By level, from FOLDER/<short id>.json, which lists action ids and [6, x, y] clicks."""
    session, routes = LocalSession(game), [[]]
    for item in json.loads(Path(folder, f"{game.id.split('-')[0]}.json").read_bytes()):
        routes[-1].append(Action(*item) if isinstance(item, list) else Action(item))
        if session.step(routes[-1][-1]).levels == len(routes):
            routes.append([])
    return [tuple(route) for route in routes[:-1]]
