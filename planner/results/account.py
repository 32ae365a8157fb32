"""Where the actions of one level were lost. `waste`, `analyse` and the report all show this.

The losses add up to the actions taken, plus those still to go, less the fewest known. An action
that the frames show to be idle or part of a loop loses one. Any other loses one, less what it
brings the goal nearer. Where positions have no known distance, the stretch between the nearest
two that have one is charged as a whole.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, pairwise
from typing import NamedTuple, Self

from planner.actions import RESET, Route, Status
from planner.engine.analysis.advice import Certainty
from planner.results.exports.footage import Take
from planner.results.judgements import Judgement
from planner.results.waste import Waste, waste_in

IN_PLACE = Waste.NO_EFFECT, Waste.LOOP
"""These actions end where they began."""


class Cause(StrEnum):
    NO_EFFECT = Waste.NO_EFFECT.value
    LOOP = Waste.LOOP.value
    FAILED_ATTEMPT = Waste.FAILED_ATTEMPT.value
    DETOUR = "detour"
    """One action of the last attempt that was not the best."""
    NOT_JUDGED = "not judged"
    """Somewhere in a stretch of the last attempt."""


@dataclass(frozen=True)
class Loss:
    first: int
    """The action's number in its level, from 1."""
    last: int
    lost: int
    cause: Cause


class Conduct(NamedTuple):
    """What a replay showed of one level."""

    route: Route
    waste: list[Waste]
    deaths: frozenset[int]
    """The positions, as numbers of actions played, in which the game was over."""
    is_beaten: bool

    @classmethod
    def of(cls, take: Take) -> Self:
        deaths = (n for n, shot in enumerate(take.shots, 1) if shot.status is Status.DEAD)
        route = tuple(shot.action for shot in take.shots)
        return cls(route, waste_in(take), frozenset(deaths), take.is_beaten)

    def attempts(self) -> list[range]:
        """The indices of each one's actions. A RESET is the last of its attempt."""
        resets = (number for number, action in enumerate(self.route, 1) if action == RESET)
        return [range(*ends) for ends in pairwise(dict.fromkeys([0, *resets, len(self.route)]))]


class Account:
    """`judged` are the level's positions, if it was analysed. `shortest` is from any play."""

    def __init__(self, conduct: Conduct, judged: Sequence[Judgement], shortest: int | None) -> None:
        self.conduct, self.judged = conduct, judged
        self.shortest = min(filter(None, [shortest, *self._own_lengths()]), default=None)
        """The fewest actions known to clear the level."""
        self._attempts = conduct.attempts()
        if conduct.is_beaten and len(self._attempts[-1]) < (self.shortest or 0):
            self._attempts = [range(len(conduct.route))]  # Something outlived a RESET.
        self.waste = self._credible_waste()
        self.losses: list[Loss] = []
        """In the order of play."""
        self.each: list[int | None] = [None] * len(conduct.route)
        """What each action lost. A stretch is charged to its first, and the others have None."""
        self.is_floor = False
        """Whether the play ends where no way on is known, so that it may have lost more."""
        self._fresh = self.shortest or 0  # With no route known, only differences from it count.
        self._to_go = [self._known_to_go(step) for step in range(len(conduct.route) + 1)]
        for attempt in self._attempts:
            self._charge_in_place(attempt)
            self._charge_path(attempt)
        self.losses.sort(key=lambda loss: loss.first)

    @property
    def lost(self) -> int:
        return sum(loss.lost for loss in self.losses)

    @property
    def to_go(self) -> int | None:
        """From where the play ends, or from the start if that is nearer. 0 once it is cleared."""
        return self.shortest and self.shortest + self.lost - len(self.conduct.route)

    @property
    def is_shortest_proved(self) -> bool:
        return any(
            start.certainty is Certainty.EXACT and start.distance == self.shortest
            for start in self.judged[:1]
        )

    def lost_by(self, *causes: Cause) -> int:
        return sum(loss.lost for loss in self.losses if loss.cause in causes)

    def costliest(self) -> list[Loss]:
        return sorted(self.losses, key=lambda loss: -loss.lost)

    def best_at(self, step: int) -> Route:
        """The best actions known after `step` actions. That is RESET where starting over is."""
        if step in self.conduct.deaths:
            return (RESET,)
        if step >= len(self.judged):
            return ()
        here = self.judged[step]
        is_too_far = bool(self.shortest) and (here.distance or 0) > self._fresh + 1
        return (RESET,) if here.certainty is Certainty.DEAD_END or is_too_far else here.best

    def _own_lengths(self) -> Iterator[int]:
        """Of the ways through the level that begin as the play does."""
        if self.conduct.is_beaten:
            yield len(self.conduct.route)
        yield from (done + here.distance for done, here in enumerate(self.judged) if here.distance)

    def _credible_waste(self) -> list[Waste]:
        """Frames hide some progress. Marks go where proofs or the fewest actions refute them."""
        marks = list(self.conduct.waste)
        for run in _runs_in_place(marks, range(len(marks))):
            ends = self.judged[run.start : run.stop + 1 : len(run)]
            if len({end.distance for end in ends if end.is_proved}) == 2:
                onward = (mark for mark in marks[run.stop :] if mark not in IN_PLACE)
                marks[run.start : run.stop] = [next(onward, Waste.NONE)] * len(run)
        if self.conduct.is_beaten and self.shortest:
            last = self._attempts[-1]
            for doubted in Waste.FAILED_ATTEMPT, Waste.LOOP, Waste.NO_EFFECT:
                useful = marks[last.start :].count(Waste.NONE)
                if useful < self.shortest or doubted is Waste.FAILED_ATTEMPT:
                    kept = (Waste.NONE if m is doubted else m for m in marks[last.start :])
                    marks[last.start :] = kept
        return marks

    def _known_to_go(self, step: int) -> int | None:
        """The fewest actions to the goal, RESET allowed. None if the position is not judged."""
        if step >= len(self.judged):
            return None
        here, restart = self.judged[step], self._fresh + 1
        if here.certainty is Certainty.DEAD_END or step in self.conduct.deaths:
            return restart
        if here.distance and here.distance > restart:  # A long way may be just the play's own.
            return restart if here.is_proved else None
        return here.distance

    def _charge_in_place(self, attempt: range) -> None:
        for run in _runs_in_place(self.waste, attempt):
            for mark in IN_PLACE:
                if found := [index + 1 for index in run if self.waste[index] is mark]:
                    self.losses.append(Loss(found[0], found[-1], len(found), Cause(mark.value)))
            known = [each for each in self._to_go[run.start : run.stop + 1] if each is not None]
            lost = [1 + after - before for before, after in pairwise(known)]
            is_whole = len(lost) == len(run) == sum(lost) and min(lost) >= 0
            self.each[run.start : run.stop] = lost if is_whole else [1] * len(run)

    def _charge_path(self, attempt: range) -> None:
        """The actions that are left lead from the level's start to the attempt's end."""
        path = [index for index in attempt if self.waste[index] not in IN_PLACE]
        has_failed = self.conduct.waste[attempt[-1]] is Waste.FAILED_ATTEMPT
        for (start, before), (stop, after) in pairwise(self._milestones(path, has_failed)):
            lost = self.each[path[start]] = stop - start + after - before
            cause = Cause.DETOUR if stop - start == 1 else Cause.NOT_JUDGED
            if lost:
                first, last = path[start] + 1, path[stop - 1] + 1
                self.losses.append(
                    Loss(first, last, lost, Cause.FAILED_ATTEMPT if has_failed else cause)
                )

    def _milestones(self, path: Sequence[int], has_failed: bool) -> list[tuple[int, int]]:
        """Places on the path, each with its actions to go. None is more than a step per action."""
        to_go = {0: self._fresh}
        for place, index in enumerate(path, 1):
            if (known := self._to_go[index + 1]) is not None:
                to_go[place] = max(known, self._fresh - place)
        if has_failed:
            to_go[len(path)] = self._fresh
        elif self.conduct.is_beaten:
            to_go[len(path)] = 0
        elif len(path) in to_go:
            to_go[len(path)] = min(to_go[len(path)], self._fresh)
        else:  # Every action since the last judged position is given the benefit of the doubt.
            self.is_floor, last = True, max(to_go)
            at_best = to_go[last] - (len(path) - last)
            to_go[len(path)] = max(at_best, 1) if self.shortest else at_best
        for later, place in pairwise(reversed(to_go)):
            to_go[place] = min(to_go[place], to_go[later] + later - place)
        return list(to_go.items())


def _runs_in_place(marks: Sequence[Waste], indices: range) -> list[range]:
    runs = (list(run) for holds, run in groupby(indices, lambda i: marks[i] in IN_PLACE) if holds)
    return [range(run[0], run[-1] + 1) for run in runs]
