"""Progress on stderr for the commands that replay many plays: how many are done."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console

from planner.results.jobs import Progress

LOG_SECONDS = 5.0
"""Between two lines that tell a log how far a command has come."""

JobCount = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Cores to use.", show_default="all")
]


@contextmanager
def counting() -> Iterator[Progress]:
    """A line that a terminal keeps up to date. A log file or a pipe gets it every few seconds."""
    console, ended, started = stderr_console(), threading.Event(), time.monotonic()
    line = "Starting"

    def hear(stage: str, done: int, total: int) -> None:
        nonlocal line
        line = f"{stage}: {done:,} of {total:,} done"
        status.update(line)

    def log() -> None:
        while not (console.is_terminal or ended.wait(LOG_SECONDS)):
            console.print(f"{line}, after {time.monotonic() - started:.0f} s")

    threading.Thread(target=log, daemon=True).start()
    with console.status(line) as status:
        try:
            yield hear
        finally:
            ended.set()


def stderr_console() -> Console:
    return Console(stderr=True, highlight=False, markup=False, emoji=False)
