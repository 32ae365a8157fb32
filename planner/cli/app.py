"""The `planner` command. Each subcommand is one function in a module of its own."""

import ast
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import INTERRUPTED, complain
from planner.errors import PlannerError
from planner.version import VERSION

COMMANDS = (
    *("solve", "play", "replay", "compare", "import", "waste", "analyse", "shorten", "merge"),
    *("report", "export", "dataset", "inspect", "check", "games", "kaggle"),
)
HOMES = {"import": ("importing", "import_recordings")}
"""The module and the function of a command, unless both have its name."""


def _build(arguments: list[str]) -> typer.Typer:
    """Only the command that is asked for is imported, since most take over a second."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    asked = next((word for word in arguments if not word.startswith("-")), None)
    for name in COMMANDS:
        module, function = HOMES.get(name, (name, name))
        if name == asked:
            app.command(name)(getattr(import_module(f"planner.cli.{module}"), function))
        else:
            app.command(name, help=None if asked else _docstring(module, function))(lambda: None)
    return app


def _docstring(module: str, function: str) -> str | None:
    source = ast.parse(Path(__file__).with_name(f"{module}.py").read_bytes())
    functions = {each.name: each for each in source.body if isinstance(each, ast.FunctionDef)}
    return ast.get_docstring(functions[function])


def _show_version(asked: bool) -> None:
    if asked:
        print(f"arc-planner {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A search and planning agent for ARC-AGI-3."""


def main() -> None:
    try:
        try:
            _build(sys.argv[1:])(prog_name="planner")
        finally:
            sys.stdout.flush()
    except PlannerError as error:
        complain(str(error))
        sys.exit(INTERRUPTED if isinstance(error.__cause__, KeyboardInterrupt) else 1)
    except OSError as error:  # Most often stdout, on a full disk or a closed pipe.
        complain(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again.
        sys.exit(1)
