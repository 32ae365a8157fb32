"""The `planner` command. Each subcommand is one function in a module of its own."""

import os
import sys
from typing import Annotated

import typer

from planner.cli.analyse import analyse
from planner.cli.check import check
from planner.cli.common import complain
from planner.cli.compare import compare
from planner.cli.dataset import dataset
from planner.cli.export import export
from planner.cli.games import games
from planner.cli.importing import import_recordings
from planner.cli.inspect import inspect
from planner.cli.kaggle import kaggle
from planner.cli.merge import merge
from planner.cli.play import INTERRUPTED, play
from planner.cli.replay import replay
from planner.cli.report import report
from planner.cli.shorten import shorten
from planner.cli.solve import solve
from planner.cli.waste import waste
from planner.errors import PlannerError
from planner.version import VERSION

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(solve)
app.command()(play)
app.command()(replay)
app.command()(compare)
app.command("import")(import_recordings)
app.command()(waste)
app.command()(analyse)
app.command()(shorten)
app.command()(merge)
app.command()(report)
app.command()(export)
app.command()(dataset)
app.command()(inspect)
app.command()(check)
app.command()(games)
app.command()(kaggle)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"arc-planner {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A search and planning agent for ARC-AGI-3."""


def main() -> None:
    try:
        try:
            app(prog_name="planner")
        finally:
            sys.stdout.flush()
    except PlannerError as error:
        complain(str(error))
        sys.exit(INTERRUPTED if isinstance(error.__cause__, KeyboardInterrupt) else 1)
    except OSError as error:  # Most often stdout, on a full disk or a closed pipe.
        complain(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again.
        sys.exit(1)
