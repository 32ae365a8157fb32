"""Solving many games into one run folder."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Protocol

from planner.errors import PlannerError
from planner.findings import MECHANISMS, Access, Cost, Settings
from planner.results.solution import Solution
from planner.runs.folder import claim
from planner.runs.ledger import Ledger
from planner.runs.messages import Message, Task
from planner.runs.selection import select_games
from planner.runs.slots import LocalWorkers
from planner.worlds.catalog.source import Game


@dataclass
class Run:
    """What one call of `solve` came to."""

    solutions: list[Solution] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each game that was refused as bad input."""
    interrupted: bool = False


class Watcher:
    """Follows a batch. Override what you need; the calls come from several threads."""

    def begin(self, games: int) -> None: ...

    def update(self, solution: Solution, spent: Cost) -> None:
        """A game's levels so far, and what this run has spent on it."""

    def finish(self, game_id: str, solution: Solution | None) -> None:
        """A game is done. It has no solution if it was refused."""

    def problem(self, line: str) -> None: ...


class Workers(Protocol):
    """Runs tasks, `capacity` at a time."""

    capacity: int

    def run(self, task: Task, interrupted: Callable[[], bool]) -> Generator[Message]: ...

    def close(self) -> None: ...


def solve(
    games: Sequence[str] = (),
    *,
    out: Path | str,
    games_dir: Path | str | None = None,
    settings: Settings | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    watcher: Watcher | None = None,
) -> Run:
    """Search each game in a worker of its own, and save what replays under `out`.

    Resumes from what `out` holds. Ctrl-C ends the run early, with `Run.interrupted` set.
    """
    settings, jobs = settings or Settings(), usable_cores() if jobs is None else jobs
    settings = _checked(settings, jobs, scheduler)
    chosen, problems = select_games(games, games_dir)
    batch = _Batch(Path(out), watcher or Watcher())
    for line in problems:
        batch.refuse(line)
    if chosen:
        with claim(Path(out), settings.access), _open(jobs, scheduler, len(chosen)) as workers:
            spare = 1 if scheduler or settings.steps else jobs // len(chosen)
            cores = max(settings.cores, spare)
            batch.work(chosen, replace(settings, cores=cores), workers)
    return batch.run


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Batch:
    """Files are written by threads that Ctrl-C never reaches. The main one only waits."""

    def __init__(self, out: Path, watcher: Watcher) -> None:
        self.out, self.watcher, self.run = out, watcher, Run()
        self._stop = Event()

    def work(self, games: Sequence[Game], settings: Settings, workers: Workers) -> None:
        self.watcher.begin(len(games))
        with ThreadPoolExecutor(workers.capacity) as threads:
            try:
                for future in [threads.submit(self._solve, g, settings, workers) for g in games]:
                    future.result()
            except KeyboardInterrupt:
                self.run.interrupted = True
            finally:
                self._stop.set()
        self.run.solutions.sort(key=lambda solution: solution.game_id)

    def refuse(self, line: str) -> None:
        self.run.problems.append(line)
        self.watcher.problem(line)

    def _solve(self, game: Game, settings: Settings, workers: Workers) -> None:
        if self._stop.is_set():
            return
        if settings.record:
            settings = replace(settings, record=(settings.record / game.id).absolute())
        try:
            ledger = Ledger(self.out, game, settings)
            with closing(workers.run(ledger.task, self._stop.is_set)) as messages:
                for message in messages:
                    ledger.hear(message)
                    self.watcher.update(ledger.solution, ledger.spent)
        except PlannerError as error:
            self.refuse(str(error))
            self.watcher.finish(game.id, None)
        else:
            self.run.solutions.append(ledger.solution)
            self.watcher.finish(game.id, ledger.solution)


def _open(jobs: int, scheduler: str | None, games: int) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return closing(LocalWorkers(min(jobs, games)))
    try:
        from planner.runs.cluster import Cluster
    except ModuleNotFoundError as error:
        raise PlannerError(
            f"--scheduler needs {error.name}: install the planner with its extra, '.[dask]'"
        ) from error
    return closing(Cluster(scheduler, games))


def _checked(settings: Settings, jobs: int, scheduler: str | None) -> Settings:
    if settings.access not in Access:
        raise PlannerError(f"--access must be one of {', '.join(Access)}")
    amounts = {"seconds": settings.seconds, "steps": settings.steps, "memory": settings.memory_mb}
    for name, amount in {**amounts, "jobs": jobs}.items():
        if amount is not None and not 0 < amount < float("inf"):
            raise PlannerError(f"--{name} must be a number above 0, not {amount}")
    if unknown := sorted(set(settings.without) - set(MECHANISMS)):
        raise PlannerError(f"--without takes {', '.join(MECHANISMS)}; not {unknown[0]!r}")
    if settings.record and settings.access != Access.API:
        raise PlannerError("--record needs --access api: a recording cannot hold snapshots")
    if settings.record and scheduler:
        raise PlannerError("--record writes to the worker's disk, so it cannot go with --scheduler")
    return replace(settings, access=Access(settings.access))  # A caller may give a string.
