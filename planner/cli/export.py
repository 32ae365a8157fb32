"""`planner export`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from planner.cli.common import GamesDir, finish, say
from planner.findings import EXCERPT_LIMIT
from planner.results import exports

FORMAT_HELP = (
    "csv, json: the paths, with a row for each level. "
    "recording: the toolkit's JSONL. playback: the same for the Agents framework's Playback. "
    "gif: an animation. npz: arrays for training. "
    f"graphml: each level's explored graph, up to the {EXCERPT_LIMIT:,} states nearest its route."
)


def export(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="Run folders or solution files.")
    ],
    format: Annotated[exports.ExportFormat, typer.Option(help=FORMAT_HELP, case_sensitive=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    games_dir: GamesDir = None,
) -> None:
    """Write a run's solutions in a format that other tools read."""
    with Console(stderr=True).status("Exporting"):
        written = exports.export(runs, format, out, games_dir)
    for file in written.files:
        say(str(file))
    if not (written.files or written.problems):
        say(f"Nothing to export: no level is cleared in {', '.join(map(str, runs))}.")
    finish(written.problems)
