"""Options and printing that several commands share."""

import sys
from collections.abc import Iterable, Mapping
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


def ways_back(counts: Mapping[str, int]) -> str:
    """How often a search went back to a state, in each way."""
    ways = ["snapshot"] if set(counts) == {"snapshot"} else ["undo", "walk", "reset"]
    return ", ".join(f"{counts.get(way, 0):,} times by {way}" for way in ways)


def finish(problems: Iterable[str]) -> None:
    """Name each problem, and exit with 1 if there was any."""
    lines = list(problems)
    for line in lines:
        complain(line)
    if lines:
        raise typer.Exit(1)
