"""`planner import`."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GamesDir, complain, finish
from planner.cli.counting import JobCount, counting
from planner.results.compare import summarise
from planner.results.layout import lay_out
from planner.runs import importing


def import_recordings(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Recordings, routes as JSON, or folders of them."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run folder to add the plays to.")],
    games_dir: GamesDir = None,
    game_seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="The seed that the games were made with.")
    ] = 0,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="ID", help="Replay on this game, whichever the files name."),
    ] = None,
    agent: Annotated[
        str, typer.Option(metavar="NAME", help="Whose plays these are. Totals keep agents apart.")
    ] = "",
    jobs: JobCount = None,
) -> None:
    """Replay recordings of people or agents, and keep them as a run. Every action counts."""
    with counting() as progress:
        run = importing.import_recordings(
            paths,
            out=out,
            games_dir=games_dir,
            game_seed=game_seed,
            game=game,
            agent=agent,
            jobs=jobs,
            progress=progress,
        )
    for line in run.left_out:
        complain(f"left out: {line}")
    if run.solutions:
        print(lay_out(summarise(run.solutions), levels=False))
    finish(run.problems)
