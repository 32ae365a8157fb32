"""One game's entry in the run folder. Its levels only ever get better."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from planner.errors import PlannerError
from planner.findings import Clear, Cost, Settings, Stop
from planner.results.best_routes import RouteSource, widest
from planner.results.solution import (
    Budget,
    Moment,
    Solution,
    load_clears,
    load_unsolved,
    save_solution,
    save_unsolved,
    solution_path,
)
from planner.runs.messages import Assignment, End, Message, Refusal, Spending, Verified
from planner.runs.stored import keep_what_is_lost, load_stored, merit
from planner.worlds.catalog.source import Game

PROVEN_FIELDS = ("levels", "scorecard", "first_frame", "level_count", "direct_levels", "uncounted")


class Ledger:
    """Turns a worker's messages into files."""

    def __init__(
        self, run_dir: Path, game: Game, settings: Settings, others: Sequence[RouteSource] = ()
    ) -> None:
        self.run_dir, self.path = run_dir, solution_path(run_dir, game.id)
        blank = Solution.blank(
            game, access=settings.access, seed=settings.game_seed, budget=_budget(settings)
        )
        self._resumed = self.path.exists()
        earlier = self._stored = load_stored(self.path, blank)
        for other in others:
            _check_source(other, blank, settings.shorten_only)
        if earlier.source_hash != blank.source_hash:
            earlier = earlier.without_bounds()
        known, unsolved = load_clears(self.path, earlier), load_unsolved(self.path, earlier)
        earlier = earlier.but(unfinished=())
        self.task = Assignment(game, settings, earlier, tuple(known), unsolved, tuple(others))
        provenance = earlier.provenance
        self.solution = blank.but(stop=Stop.RUNNING, provenance=provenance, **_proven(earlier))
        self.spent = Cost()
        """By this run alone."""
        self.verified = False
        """Whether the earlier levels have been replayed."""

    def hear(self, message: Message) -> None:
        match message:
            case Spending(cost):
                self.spent = cost
            case Verified():
                self._enter(message)
            case End():
                self._close(message)
            case Refusal(cause):
                if self.verified:
                    self._save(stop=Stop.FAILED, detail=cause)
                raise PlannerError(cause)

    def _enter(self, proof: Verified) -> None:
        proven, now = proof.solution, None
        if not self.verified:
            notes = keep_what_is_lost(self.path, self._stored, proven)
            self.solution = self.solution.but(notes=notes)
        elif merit(proven) < merit(self.solution):
            return
        self.verified = True
        if proof.spent:
            self.spent = proof.spent
            cost = total_cost([self.task.earlier.cost, self.spent])
            now = Moment(steps=cost.steps, seconds=cost.seconds)
        self._save(
            proof.clears,
            provenance=list(dict.fromkeys(self.solution.provenance + proven.provenance)),
            notes=self.solution.notes + proof.notes,
            **_proven(proven.timed_as(self.solution, now)),
        )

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
        if outcome.unsolved and outcome.stop is not Stop.NOT_REPEATABLE:
            save_unsolved(self.run_dir, self.solution, outcome.unsolved)

    def _save(self, clears: tuple[Clear, ...] = (), **changes: object) -> None:
        cost = total_cost([self.task.earlier.cost, self.spent])
        self.solution = self.solution.but(cost=cost, **changes)
        save_solution(self.run_dir, self.solution, clears)


def _check_source(other: RouteSource, blank: Solution, shortens: bool) -> None:
    access, seed = other.solution.access, other.solution.seed
    if seed != blank.seed:
        advice = "shorten each seed's plays apart" if shortens else f"give --game-seed {seed}"
        raise PlannerError(f"{other.path} is for game seed {seed}: {advice}")
    if widest([access, blank.access]) is not blank.access:
        raise PlannerError(
            f"{other.path} was found with {access} access, and what builds on it must say so: "
            f"give --access {access}"
        )


def _proven(solution: Solution) -> dict[str, object]:
    return {name: getattr(solution, name) for name in PROVEN_FIELDS}


def _budget(settings: Settings) -> Budget:
    return Budget(
        seconds=settings.seconds,
        steps=settings.steps,
        seed=settings.seed,
        memory_mb=settings.memory_mb,
        cores=settings.cores,
        without=tuple(sorted(settings.without)),
        level=settings.level,
        direct=settings.direct,
        past_walls=settings.past_walls,
        prefix=settings.prefix,
    )


def total_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(
        steps=sum(cost.steps for cost in costs),
        states=sum(cost.states for cost in costs),
        deaths=sum(cost.deaths for cost in costs),
        seconds=round(sum(cost.seconds for cost in costs), 3),
        backtracks=dict(sum((Counter(cost.backtracks) for cost in costs), Counter())),
    )
