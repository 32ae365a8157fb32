"""Solving many games into one run folder."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, Protocol

from planner.errors import PlannerError
from planner.explore.mechanisms import MECHANISMS
from planner.findings import Access, Cost, Settings
from planner.results.best_routes import RouteSource, widest
from planner.results.jobs import usable_cores
from planner.results.solution import Solution, load_run
from planner.runs.folder import access_for, claim_each, folders_by_seed
from planner.runs.hints import Heuristic, OwnSearch, checked_prefix
from planner.runs.ledger import Ledger
from planner.runs.messages import Assignment, Building, Message
from planner.runs.selection import select_games
from planner.runs.slots import LocalWorkers
from planner.worlds.catalog.lookup import short_id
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

    def building(self, game_id: str, seconds: float | None) -> None:
        """A game is being compiled or, with the seconds that it took, has been."""

    def update(self, solution: Solution, spent: Cost) -> None:
        """A game's levels so far, and what this run has spent on it."""

    def finish(self, game_id: str, solution: Solution | None) -> None:
        """A game is done. It has no solution if it was refused."""

    def problem(self, line: str) -> None: ...


class Workers(Protocol):
    """Runs tasks, `capacity` at a time."""

    capacity: int

    def run(self, task: Assignment, interrupted: Callable[[], bool]) -> Generator[Message]: ...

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
    start_from: Path | str | None = None,
    seeds: int | None = None,
    searches: Mapping[str, Callable[[Any], Iterator[object]]] | None = None,
) -> Run:
    """Search each game in a worker of its own, and save what replays under `out`.

    Resumes from what `out` holds, and takes the routes of the run `start_from` where they are
    better. With no `games`, those are the games of that run. With `seeds`, so many seeds from
    that of `settings` are searched apart, each into a folder below `out`.
    `searches` are the user's own, by name, which run beside the planner's.
    Ctrl-C ends the run early, with `Run.interrupted` set.
    """
    settings, jobs = settings or Settings(), usable_cores() if jobs is None else jobs
    access = access_for(Path(out), settings.access)
    searches = {**settings.searches, **(searches or {})}
    settings = _checked(replace(settings, access=access, searches=searches), jobs, scheduler)
    folders = folders_by_seed(Path(out), settings.seed, seeds)
    others, unreadable = RouteSource.all_in(Path(start_from)) if start_from else ([], [])
    if start_from and not others:
        raise PlannerError(unreadable[0])
    names = games or sorted({other.solution.game_id for other in others})
    chosen, problems = select_games(names, games_dir)
    if settings.prefix and len(chosen) > 1:
        raise PlannerError(f"--prefix is a hint for one game, and {len(chosen)} are chosen")
    batch = _Batch(watcher or Watcher(), others)
    for line in unreadable + problems:
        batch.refuse(line)
    if not chosen:
        return batch.run
    cores = max(settings.cores, 1 if scheduler or settings.steps else jobs // len(chosen))
    with claim_each(folders.values(), access), _open(jobs, scheduler, len(chosen)) as workers:
        batch.watcher.begin(len(chosen) * len(folders))
        for seed, folder in folders.items():
            record = settings.record and settings.record / folder.relative_to(out)
            each = replace(settings, seed=seed, cores=cores, record=record)
            batch.work(chosen, folder, each, workers)
    return batch.run


def shorten(
    run_dir: Path | str,
    *,
    out: Path | str,
    games_dir: Path | str | None = None,
    settings: Settings | None = None,
    jobs: int | None = None,
    watcher: Watcher | None = None,
) -> Run:
    """Spend the whole budget on the routes of `run_dir`, and save the result under `out`.

    Each game keeps its seed, and the access is widened to the run's if that is wider.
    """
    solutions, problems = load_run(Path(run_dir))
    if not solutions:
        raise PlannerError(problems[0])
    settings = settings or Settings()
    accesses = [solution.access for solution in solutions.values()]
    access = widest([access_for(Path(out), settings.access), *accesses])
    settings = replace(settings, access=access, shorten_only=True)
    return solve(
        out=out,
        games_dir=games_dir,
        settings=settings,
        jobs=jobs,
        watcher=watcher,
        start_from=run_dir,
    )


class _Batch:
    """Files are written by threads that Ctrl-C never reaches. The main one only waits."""

    def __init__(self, watcher: Watcher, others: Sequence[RouteSource]) -> None:
        self.watcher, self.run = watcher, Run()
        self._others, self._stop = others, Event()

    def work(self, games: Sequence[Game], out: Path, settings: Settings, workers: Workers) -> None:
        solve_one = partial(self._solve, out=out, settings=settings, workers=workers)
        with ThreadPoolExecutor(workers.capacity) as threads:
            try:
                for future in [threads.submit(solve_one, game) for game in games]:
                    future.result()
            except KeyboardInterrupt:
                self.run.interrupted = True
                self._stop.set()
            except BaseException:
                self._stop.set()
                raise
        self.run.solutions.sort(key=lambda solution: solution.game_id)

    def refuse(self, line: str) -> None:
        self.run.problems.append(line)
        self.watcher.problem(line)

    def _others_for(self, game: Game) -> list[RouteSource]:
        others = [other for other in self._others if other.solution.game_id == game.id]
        ids = {other.solution.game_id for other in self._others}
        versions = sorted(each for each in ids if short_id(each) == short_id(game.id))
        if versions and not others:
            raise PlannerError(f"version mismatch: --from holds {versions[0]}, not {game.id}")
        return others

    def _solve(self, game: Game, out: Path, settings: Settings, workers: Workers) -> None:
        if self._stop.is_set():
            return
        if settings.record:
            settings = replace(settings, record=(settings.record / game.id).absolute())
        try:
            others = self._others_for(game)
            if settings.shorten_only and others:
                settings = replace(settings, game_seed=others[0].solution.seed)
            ledger = Ledger(out, game, settings, others)
            with closing(workers.run(ledger.task, self._stop.is_set)) as messages:
                for message in messages:
                    if isinstance(message, Building):
                        self.watcher.building(game.id, message.seconds)
                        continue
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
    amounts = {"seconds": settings.seconds, "steps": settings.steps, "memory": settings.memory_mb}
    for name, amount in {**amounts, "jobs": jobs, "level": settings.level}.items():
        if amount is not None and not 0 < amount < float("inf"):
            raise PlannerError(f"--{name} must be a number above 0, not {amount}")
    if unknown := sorted(set(settings.without) - set(MECHANISMS)):
        raise PlannerError(f"--without takes {', '.join(MECHANISMS)}; not {unknown[0]!r}")
    if settings.record and settings.access != Access.API:
        raise PlannerError("--record needs --access api: a recording cannot hold snapshots")
    if settings.record and scheduler:
        raise PlannerError("--record writes to the worker's disk, so it cannot go with --scheduler")
    if settings.direct and not settings.level:
        raise PlannerError("--direct needs --level, to say which level to enter")
    if settings.past_walls and settings.level:
        raise PlannerError("--past-walls takes all levels, so it cannot go with --level")
    if (settings.direct or settings.past_walls) and settings.access == Access.API:
        raise PlannerError("api access cannot enter a level directly: give --access engine")
    if settings.prefix and settings.shorten_only:
        raise PlannerError("a prefix is a hint for a new level, and shortening searches none")
    return replace(
        settings,
        prefix=checked_prefix(settings.prefix),
        heuristic=settings.heuristic and Heuristic(settings.heuristic),
        searches={name: OwnSearch(name, each) for name, each in settings.searches.items()},
    )
