"""Live progress on stderr: a row for each running game, and a line for each that ends."""

from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from planner.cli.counting import stderr_console
from planner.findings import Cost, Stop
from planner.results.layout import STOPS
from planner.results.solution import Solution
from planner.results.tables import plain
from planner.runs.batch import Watcher

NOTICEABLE = 2.0
"""A build of so many seconds gets a line in a log."""


class ProgressRows(Watcher):
    """In a log file or a pipe there are no rows, and each new level gets a line instead."""

    def __init__(self) -> None:
        self._console = stderr_console()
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
