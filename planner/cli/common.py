"""Options and printing that several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from planner.results.tables import plain

INTERRUPTED = 130
"""The exit code after Ctrl-C."""

GameNames = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[GAME]...", help="Game ids, with or without the version, or .py files."
    ),
]
GamesDir = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Look only in this folder or .py file, and never go online."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")]


def say(line: str = "") -> None:
    """Print to stdout. Text from games and files cannot steer the terminal."""
    print(plain(line))


def complain(line: str) -> None:
    print(f"planner: {plain(line)}", file=sys.stderr)


def finish(problems: Iterable[str]) -> None:
    """Name each problem, and exit with 1 if there was any."""
    lines = list(problems)
    for line in lines:
        complain(line)
    if lines:
        raise typer.Exit(1)
