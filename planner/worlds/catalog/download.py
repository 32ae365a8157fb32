"""Downloading a game through the toolkit. The one place where a local run goes online."""

import logging
import re
import shutil
import tempfile
from pathlib import Path

import requests

from planner.errors import PlannerError
from planner.files import replacing, trying_to
from planner.worlds.catalog.lookup import DOWNLOADS, UnknownGame, open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.toolkit import ErrorLog, arc_agi, environment


def find_or_download(name: str) -> Game:
    """A bundled or downloaded game, fetched into `environment_files/` if it is neither."""
    try:
        game = open_catalog().find(name)
    except UnknownGame as error:
        missing: PlannerError = error
    else:
        if game.source.exists() or not game.source.is_relative_to(DOWNLOADS.absolute()):
            return game
        missing = PlannerError(f"the download of {game.id} lacks its source")
    game_id = name.strip().casefold()
    if not re.fullmatch(r"\w+(-\w+)?", game_id):
        raise missing
    # The toolkit writes metadata.json before it asks for the source, so give it a scratch folder.
    with trying_to(f"write to {DOWNLOADS}"), tempfile.TemporaryDirectory() as scratch:
        if cause := _download(game_id, scratch):
            raise PlannerError(f"{missing}; cannot download it: {cause}")
        for file in filter(Path.is_file, Path(scratch).rglob("*")):
            with replacing(DOWNLOADS / file.relative_to(scratch)) as draft:
                shutil.copyfile(file, draft)
    return open_catalog().find(name)


def _download(game_id: str, folder: str) -> str | None:
    """None, or why it failed."""
    log = ErrorLog("download", logging.WARNING)
    try:
        with environment("OPERATION_MODE", "normal"):
            arcade = arc_agi.Arcade(
                operation_mode=arc_agi.OperationMode.NORMAL, environments_dir=folder, logger=log
            )
            made = arcade.make(game_id)
    except (requests.ConnectionError, requests.Timeout):
        return "no network, or the ARC server does not answer (--games-dir works offline)"
    except requests.RequestException as error:
        return f"the ARC server refused: {error}"
    return None if made else log.last or "the ARC server does not offer it"
