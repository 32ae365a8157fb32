"""`planner dataset`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from typer import Option

from planner.cli.common import GamesDir, finish, say
from planner.learning import dataset as training


def dataset(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run folders.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write into.")],
    games_dir: GamesDir = None,
    routes: Annotated[int, Option(metavar="N", help="Routes for each level.")] = training.ROUTES,
    states: Annotated[
        int, Option(metavar="N", help="States off the route for each level.")
    ] = training.STATES,
    steps: Annotated[int, Option(metavar="N", help="The budget for each level.")] = training.STEPS,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the detours.")] = 0,
) -> None:
    """Write a training set: several routes, and states with their distances and best actions."""
    with Console(stderr=True).status("Labelling states"):
        written = training.dataset(
            runs, out, games_dir, routes=routes, states=states, steps=steps, seed=seed
        )
    for file in written.files:
        say(str(file))
    for note in written.notes:
        say(note)
    if not (written.files or written.problems):
        say("Nothing to write: no level is cleared.")
    finish(written.problems)
