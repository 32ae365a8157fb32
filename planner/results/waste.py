"""Which actions of a play led nowhere, as far as its frames show with the counters left out."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from planner.actions import RESET, Status
from planner.results.exports.footage import Shot, Take
from planner.vision.counters import CounterMask


class Waste(StrEnum):
    """An action has the first of these that fits it."""

    NO_EFFECT = "no effect"
    """It left the frame as it was."""
    LOOP = "loop"
    """It was one of several that came back to an earlier frame."""
    FAILED_ATTEMPT = "failed attempt"
    """Its attempt ended in a death or a reset. The reset belongs to that attempt."""
    NONE = "none"


def waste_in(take: Take) -> list[Waste]:
    """The waste of each action of one level. `film` gives a play's takes."""
    attempts = list(_attempts(take))
    counters = CounterMask(take.start)
    for shots in attempts:
        counters.restart()
        for shot in shots[:-1]:  # The last frame may be a reset, a death or a win.
            counters.watch(shot.frames[-1])
    shown = ~counters.cells()

    marks, start = [], take.start
    for shots in attempts:
        grids = [start, *(shot.frames[-1] for shot in shots)]
        clears = take.is_beaten and shots is attempts[-1]
        marks += _judge(shots, [grid[shown].tobytes() for grid in grids], clears)
        start = grids[-1]
    return marks


def _attempts(take: Take) -> Iterator[list[Shot]]:
    shots = []
    for shot in take.shots:
        shots.append(shot)
        if shot.action == RESET:
            yield shots
            shots = []
    if shots:
        yield shots


def _judge(shots: Sequence[Shot], frames: Sequence[bytes], clears: bool) -> list[Waste]:
    """One attempt, by erasing loops as they close. `frames` begins before the first shot."""
    failed = not clears and (shots[-1].action == RESET or shots[-1].status is Status.DEAD)
    marks = [Waste.FAILED_ATTEMPT if failed else Waste.NONE] * len(shots)
    path = {frames[0]: -1}  # The frames on the way without loops, and the action into each.
    for index, shot in enumerate(shots):
        frame = frames[index + 1]
        if shot.action == RESET or shot.status is Status.DEAD or (clears and shot is shots[-1]):
            break
        if frame == frames[index]:
            marks[index] = Waste.NO_EFFECT
        elif frame in path:
            marks[index] = Waste.LOOP
            while next(reversed(path)) != frame:
                marks[path.popitem()[1]] = Waste.LOOP
        else:
            path[frame] = index
    return marks
