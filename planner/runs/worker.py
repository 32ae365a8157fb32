"""One game's work: verify what is known, search on, and prove each result before sending it."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from planner.errors import PlannerError
from planner.findings import Clear, Cost, Outcome, Settings, Stop
from planner.results.best_routes import RouteSource, choose_routes
from planner.results.solution import DirectLevel, Level, Solution, UncountedLevel
from planner.results.verify import Verification, Verifier, holding_directly, source_mismatch, verify
from planner.runs.attempt import open_world, search
from planner.runs.direct import DirectSearch, part_of
from planner.runs.messages import Assignment, Building, End, Message, Refusal, Spending, Verified
from planner.worlds.blame import blame
from planner.worlds.generators import load_generators, save_generators
from planner.worlds.protocol import World
from planner.worlds.simulator.traits import uses_global_random

SHARE_BEFORE_WALLS = 0.5
PROVING_SHARE = 0.03
"""The most of a game's time that goes on proving shorter routes. New levels never wait."""


class Worker:
    """The search's `Listener`."""

    def __init__(self, task: Assignment, send: Callable[[Message], None]) -> None:
        self.task, self.send = task, send
        self.interrupted = False
        """Set from a signal handler, and obeyed at the search's next report."""
        self._proven = task.earlier
        self._waiting: tuple[Clear, ...] = ()
        self._verifier: Verifier | None = None
        self._next_proof = 0.0
        self._spent = Cost()
        self._won = False
        """Whether the game was won before the search began."""
        self._fault: str | None = None
        self._exit: str | None = None

    def run(self) -> None:
        try:
            outcome = self._search()
        except PlannerError as error:
            return self.send(Refusal(str(error)))
        except KeyboardInterrupt:
            outcome = Outcome(Stop.INTERRUPTED)
        except SystemExit as error:
            outcome = Outcome(Stop.FAILED, _exit_line(error.code))
        except BaseException as error:
            outcome = Outcome(Stop.FAILED, blame(error))
        self._prove()
        if outcome.uncounted:
            self._prove_ending(outcome.uncounted)
        if self._fault and outcome.stop is not Stop.FAILED:
            detail = f"a route did not hold on a fresh game: {self._fault}"
            outcome = replace(outcome, stop=Stop.NOT_REPEATABLE, detail=detail)
        if self._exit and outcome.stop is not Stop.FAILED:
            note = f"{self._exit}; the search took each such move as a dead end"
            outcome = replace(outcome, notes=(*outcome.notes, note))
        self.send(End(outcome))

    def exit(self, code: object = None) -> NoReturn:
        """Stands in for `sys.exit`, since a search with snapshots survives the call in silence."""
        self._exit = _exit_line(code)
        raise SystemExit(code)

    def cleared(self, levels: Sequence[Clear]) -> None:
        self._waiting = tuple(levels)
        if len(levels) > len(self._proven.levels):
            self._prove()

    def progress(self, level: int, cost: Cost) -> None:
        self._spent = cost
        self.send(Spending(cost))
        if self.interrupted:
            raise KeyboardInterrupt
        if time.monotonic() >= self._next_proof:
            self._prove()

    def _search(self) -> Outcome:
        task, settings = self.task, self.task.settings
        started, known = time.monotonic(), self._resume()
        if settings.seconds is not None:
            left = settings.seconds - (time.monotonic() - started)
            settings = replace(settings, seconds=max(0.001, left))
        world = self._open_world()
        if settings.direct and settings.level and settings.level > len(known) + 1:
            return self._search_directly([settings.level], settings, Outcome(Stop.DONE))
        tries = {each.level: each.actions for each in self._proven.direct_levels}
        if ending := self._proven.uncounted:
            tries[ending.level] = ending.actions
        first = replace(settings, first_tries={**tries, **settings.first_tries})
        first = part_of(first, SHARE_BEFORE_WALLS) if settings.past_walls else first
        unsolved = task.unsolved if len(known) == len(task.known) else None
        outcome = search(world, first, known, self, unsolved)
        if settings.past_walls:
            self._prove()
            levels = range(len(self._proven.levels) + 2, (self._proven.level_count or 0) + 1)
            outcome = self._search_directly(levels, settings, outcome)
        return replace(outcome, stop=Stop.WON, detail="") if self._won else outcome

    def _search_directly(
        self, levels: Sequence[int], settings: Settings, so_far: Outcome
    ) -> Outcome:
        def keep(found: DirectLevel) -> None:
            self._proven = self._proven.with_direct([found])
            self.send(Verified(self._proven, (), self._spent))

        known = self._proven.direct_levels
        return DirectSearch(self.task.game, settings, so_far, self.progress, keep).run(
            levels, known
        )

    def _open_world(self) -> World:
        """Compiling is off the clock."""
        started = time.monotonic()
        self.send(Building())
        world = open_world(self.task.game, self.task.settings)
        self.send(Building(time.monotonic() - started))
        return world

    def _verify(self, claim: Solution) -> Verification:
        game, verifier = self.task.game, self._verifier
        if not verifier or not verifier.leads_to(claim) or uses_global_random(game):
            verifier = self._verifier = Verifier(game, claim)
        return verifier.go_on(claim)

    def _resume(self) -> tuple[Clear, ...]:
        """Send what holds of the earlier solution and of the other runs, and return its levels."""
        game, earlier = self.task.game, self.task.earlier
        verdict = verify(game, earlier)
        if verdict.fault and earlier.levels and (mismatch := source_mismatch(game, earlier)):
            raise PlannerError(f"{mismatch}, and it no longer replays: choose another --out")
        held = verdict.solution.but(direct_levels=holding_directly(game, earlier))
        proofs = [Verified(held, self.task.known[: len(held.levels)])]
        if self.task.others:
            own = RouteSource(Path(earlier.name), proofs[0].solution, proofs[0].clears)
            best, offers, notes = choose_routes(game, own.solution, [own, *self.task.others])
            bounds = (level.lower_bound or 0 for level in best.levels)
            clears = tuple(replace(offer.clear, lower_bound=next(bounds)) for offer in offers)
            proofs.append(Verified(best, clears, notes=tuple(notes)))
        self._proven = _with_hints(proofs[-1].solution, self.task.settings)
        proofs[-1] = replace(proofs[-1], solution=self._proven)
        self._won = verdict.won or len(self._proven.levels) == self._proven.level_count
        _check_level(self.task.settings, self._proven)
        for proof in proofs:
            self.send(proof)
        return proofs[-1].clears

    def _prove(self) -> None:
        clears, self._waiting = self._waiting, ()
        if not clears:
            return
        started = time.monotonic()
        claim = self._proven.but(levels=[Level(actions=clear.route) for clear in clears])
        if claim.routes == self._proven.routes:
            verdict = Verification(self._proven)
        else:
            with _global_randomness_kept():
                verdict = self._verify(claim)
        self._fault = verdict.fault
        self._proven = _with_findings(verdict.solution, clears).with_direct([])
        self.send(Verified(self._proven, clears[: len(self._proven.levels)], self._spent))
        self._next_proof = started + (time.monotonic() - started) / PROVING_SHARE

    def _prove_ending(self, found: Clear) -> None:
        known, number = self._proven.uncounted, len(self._proven.levels) + 1
        if known and len(known.actions) <= len(found.route):
            return
        ending = UncountedLevel(level=number, actions=found.route, cost=found.cost)
        verdict = self._verify(self._proven.but(uncounted=ending))
        self._fault = verdict.fault
        if not verdict.fault:
            self._proven = verdict.solution
            self.send(Verified(self._proven, (), self._spent))


def _check_level(settings: Settings, known: Solution) -> None:
    level, cleared = settings.level, len(known.levels)
    if level and known.level_count and level > known.level_count:
        raise PlannerError(f"{known.game_id} has no level {level}: the last is {known.level_count}")
    if level and level > cleared + 1 and not settings.direct:
        raise PlannerError(
            f"{known.game_id}: --level {level} needs a route through level {cleared + 1}: "
            "solve that first, or give --from or --direct"
        )
    if settings.prefix and cleared >= (level or known.level_count or math.inf):
        raise PlannerError(f"{known.game_id}: --prefix is for a level that is not cleared yet")


def _with_hints(known: Solution, settings: Settings) -> Solution:
    lines = list(known.provenance)
    if settings.prefix:
        actions = " ".join(map(str, settings.prefix))
        lines.append(f"level {len(known.levels) + 1} was given the prefix {actions}")
    if settings.heuristic:
        lines.append("searched with the user's own heuristic")
    if settings.searches:
        lines.append(f"searched with the user's own {', '.join(settings.searches)}")
    return known.but(provenance=lines)


def _with_findings(solution: Solution, clears: Sequence[Clear]) -> Solution:
    pairs = zip(solution.levels, clears, strict=False)
    levels = [level.but(cost=c.cost, lower_bound=c.lower_bound or None) for level, c in pairs]
    return solution.but(levels=levels)


@contextmanager
def _global_randomness_kept() -> Iterator[None]:
    """A proof comes when the clock says so, and must not change what the searched game draws."""
    state = save_generators()
    try:
        yield
    finally:
        load_generators(state)


def _exit_line(code: object) -> str:
    return f"the game called sys.exit({code!r:.100})"
