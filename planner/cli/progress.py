"""Live progress on stderr: a row for each running game, or a count of the plays that are done."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from planner.findings import Cost, Stop
from planner.results import jobs
from planner.results.layout import STOPS
from planner.results.solution import Solution
from planner.results.tables import plain
from planner.runs.batch import Watcher

NOTICEABLE = 2.0
"""A build of so many seconds gets a line in a log."""
LOG_SECONDS = 5.0
"""Between two lines that tell a log how far a command has come."""

JobCount = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Cores to use.", show_default="all")
]


@contextmanager
def counting() -> Iterator[jobs.Progress]:
    """A line that a terminal keeps up to date. A log file or a pipe gets it every few seconds."""
    console, ended, started = _stderr(), threading.Event(), time.monotonic()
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


def _stderr() -> Console:
    return Console(stderr=True, highlight=False, markup=False, emoji=False)


class ProgressRows(Watcher):
    """In a log file or a pipe there are no rows, and each new level gets a line instead."""

    def __init__(self) -> None:
        self._console = _stderr()
        self.bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TextColumn("{task.completed}/{task.total} {task.fields[text]}", markup=False),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            disable=not self._console.is_terminal,
        )
        self._all = self.bars.add_task("all", visible=False, text="games")
        self._rows: dict[str, TaskID] = {}
        self._cleared: dict[str, int] = {}

    def begin(self, games: int) -> None:
        self.bars.update(self._all, total=games, visible=True)

    def building(self, game_id: str, seconds: float | None) -> None:
        if seconds is None:
            self.bars.update(self._row(game_id), text="levels, compiling")
        elif self.bars.disable and seconds >= NOTICEABLE:
            self._line(f"{game_id}: compiled in {seconds:.0f} s")

    def update(self, solution: Solution, spent: Cost) -> None:
        game, cleared = solution.game_id, len(solution.levels)
        text = f"levels, {spent.steps:,} steps, {spent.states:,} states"
        self.bars.update(self._row(game), total=solution.level_count, completed=cleared, text=text)
        if self.bars.disable and cleared > self._cleared.get(game, cleared):
            self._line(f"{game}: level {cleared} in {len(solution.routes[-1])} actions")
        self._cleared[game] = cleared

    def finish(self, game_id: str, solution: Solution | None) -> None:
        self.bars.advance(self._all)
        if game_id in self._rows:
            self.bars.remove_task(self._rows.pop(game_id))
        if solution:
            levels = f"{len(solution.levels)} of {solution.level_count or '?'} levels"
            levels += " and one that is not counted" * bool(solution.uncounted_route)
            self._line(f"{game_id}: {levels}, {STOPS[solution.stop or Stop.RUNNING]}")

    def problem(self, line: str) -> None:
        self._line(f"planner: {line}")

    def _row(self, game_id: str) -> TaskID:
        if game_id not in self._rows:
            self._rows[game_id] = self.bars.add_task(game_id, total=0, text="")
        return self._rows[game_id]

    def _line(self, text: str) -> None:
        self._console.print(plain(text), soft_wrap=True)
