"""One game's entry in the run folder. Its levels only ever get better."""

import itertools
import shutil
from collections import Counter
from pathlib import Path

from planner.errors import PlannerError
from planner.files import trying_to
from planner.findings import Clear, Cost, Settings, Stop
from planner.results.solution import (
    Budget,
    Solution,
    load_clears,
    load_solution,
    save_solution,
    save_unsolved,
    solution_path,
)
from planner.runs.messages import End, Message, Progress, Proof, Refusal, Task
from planner.worlds.catalog.source import Game

PROVEN_FIELDS = ("levels", "scorecard", "first_frame", "level_count")


class Ledger:
    """Turns a worker's messages into files."""

    def __init__(self, run_dir: Path, game: Game, settings: Settings) -> None:
        self.run_dir, self.path = run_dir, solution_path(run_dir, game.id)
        blank = Solution.blank(
            game, access=settings.access, seed=settings.game_seed, budget=_budget(settings)
        )
        self._resumed = self.path.exists()
        earlier = _load_earlier(self.path, blank) if self._resumed else blank
        self.task = Task(game, settings, earlier, tuple(load_clears(self.path, earlier)))
        self.solution = blank.but(stop=Stop.RUNNING, **_proven(earlier))
        self.spent = Cost()
        """By this run alone."""
        self.verified = False
        """Whether the earlier levels have been replayed."""

    def hear(self, message: Message) -> None:
        match message:
            case Progress(cost):
                self.spent = cost
            case Proof(solution, clears):
                self._enter(solution, clears)
            case End():
                self._close(message)
            case Refusal(cause):
                if self.verified:
                    self._save(stop=Stop.FAILED, detail=cause)
                raise PlannerError(cause)

    def _enter(self, proven: Solution, clears: tuple[Clear, ...]) -> None:
        if not self.verified and len(proven.levels) < len(self.solution.levels):
            self._set_aside(first_lost=len(proven.levels) + 1)
        elif self.verified and _merit(proven) < _merit(self.solution):
            return
        self.verified = True
        self._save(clears, **_proven(proven))

    def _close(self, end: End) -> None:
        outcome = end.outcome
        if outcome.cost.steps:  # A worker that was killed has only its last progress to show.
            self.spent = outcome.cost
        self.solution = self.solution.but(
            stop=outcome.stop,
            detail=outcome.detail,
            notes=self.solution.notes + outcome.notes,
            peak_memory_mb=end.peak_memory_mb,
        )
        if self.verified or not self._resumed:
            self._save()
        if outcome.unsolved:
            save_unsolved(self.run_dir, self.solution, outcome.unsolved)

    def _save(self, clears: tuple[Clear, ...] = (), **changes: object) -> None:
        self.solution = self.solution.but(cost=_sum(self.task.earlier.cost, self.spent), **changes)
        save_solution(self.run_dir, self.solution, clears)

    def _set_aside(self, first_lost: int) -> None:
        copies = (self.path.with_name(f"rejected-{n}.json") for n in itertools.count(1))
        copy = next(path for path in copies if not path.exists())
        with trying_to(f"write {copy}"):
            shutil.copyfile(self.path, copy)
        note = f"the saved level {first_lost} did not replay; that file is kept as {copy.name}"
        self.solution = self.solution.but(notes=[note])


def _load_earlier(path: Path, blank: Solution) -> Solution:
    earlier = load_solution(path)
    for name, label in (("game_id", "game"), ("seed", "game seed")):
        if (found := getattr(earlier, name)) != (wanted := getattr(blank, name)):
            raise PlannerError(f"{path} is for {label} {found}, not {wanted}: choose another --out")
    return earlier


def _proven(solution: Solution) -> dict[str, object]:
    return {name: getattr(solution, name) for name in PROVEN_FIELDS}


def _merit(solution: Solution) -> tuple[int, float, int]:
    score = solution.scorecard.score if solution.scorecard else 0.0
    return len(solution.levels), score, -sum(map(len, solution.routes))


def _budget(settings: Settings) -> Budget:
    return Budget(
        seconds=settings.seconds,
        steps=settings.steps,
        seed=settings.seed,
        memory_mb=settings.memory_mb,
        cores=settings.cores,
        without=tuple(sorted(settings.without)),
    )


def _sum(a: Cost, b: Cost) -> Cost:
    return Cost(
        steps=a.steps + b.steps,
        states=a.states + b.states,
        deaths=a.deaths + b.deaths,
        seconds=round(a.seconds + b.seconds, 3),
        backtracks=dict(Counter(a.backtracks) + Counter(b.backtracks)),
    )
