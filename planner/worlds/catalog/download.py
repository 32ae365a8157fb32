"""Downloading a game through the toolkit. The one place where a local run goes online."""

import logging
import re

import requests

from planner.errors import PlannerError
from planner.worlds.catalog.lookup import DOWNLOADS, UnknownGame, open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.toolkit import ErrorLog, arc_agi, environment


def find_or_download(name: str) -> Game:
    """A bundled or downloaded game, fetched into `environment_files/` if it is neither."""
    try:
        return open_catalog().find(name)
    except UnknownGame as error:
        unknown = error
    game_id = name.strip().casefold()
    if not re.fullmatch(r"\w+(-\w+)?", game_id):
        raise unknown
    if cause := _download(game_id):
        raise PlannerError(f"{unknown}; cannot download it: {cause}")
    return open_catalog().find(name)


def _download(game_id: str) -> str | None:
    """None, or why it failed."""
    log = ErrorLog("download", logging.WARNING)
    try:
        with (
            environment("OPERATION_MODE", "normal"),
            environment("ENVIRONMENTS_DIR", str(DOWNLOADS)),
        ):
            arcade = arc_agi.Arcade(operation_mode=arc_agi.OperationMode.NORMAL, logger=log)
            made = arcade.make(game_id)
    except (requests.ConnectionError, requests.Timeout):
        return "no network, or the ARC server does not answer (--games-dir works offline)"
    except requests.RequestException as error:
        return f"the ARC server refused: {error}"
    return None if made else log.last or "the ARC server does not offer it"
