"""Whether ACTION7 is undo, as it is by convention only. Some games fire with it."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from planner.actions import RESET, UNDO, Action, Grid, Observation, Route, Status
from planner.explore.survey import survey
from planner.vision.counters import Mask
from planner.worlds.protocol import Stage
from planner.worlds.simulator.selfcheck import random_action

TRIALS, LONGEST_TRIAL = 12, 6


def undo_of(stage: Stage, known: Sequence[Route] = ()) -> tuple[Action, ...]:
    """ACTION7 if it mostly brings back earlier frames, and else nothing. It moves the stage.

    It is pressed at the end of random plays, and wherever the `known` routes have it.
    """
    if UNDO.id not in stage.start.available and not any(UNDO in route for route in known):
        return ()
    mask, chance = survey(stage).mask, random.Random(0)
    routes = [route for route in known if UNDO in route]
    routes += [(*_random_play(stage, chance), UNDO) for _ in range(TRIALS)]
    votes = [vote for route in routes for vote in _votes(stage, route, mask)]
    return (UNDO,) if None not in votes and votes.count(True) > votes.count(False) else ()


def _random_play(stage: Stage, chance: random.Random) -> Iterator[Action]:
    stage.restart()
    seen = stage.start
    for _ in range(chance.randint(1, LONGEST_TRIAL)):
        if (action := random_action(seen, chance)) != UNDO:
            if not _goes_on(seen := stage.step(action), stage):
                return
            yield action


def _votes(stage: Stage, route: Route, mask: Mask) -> Iterator[bool | None]:
    """For each ACTION7 that shows, whether it goes back. None if it clears the level."""
    stage.restart()
    frames = [stage.start.grid[~mask]]
    for action in route:
        seen = stage.step(action)
        if action == UNDO and seen.levels > stage.start.levels:
            yield None
        if seen.status is Status.DEAD and RESET in route:
            continue
        if not _goes_on(seen, stage):
            return
        if not np.array_equal(frame := seen.grid[~mask], frames[-1]):
            if action == UNDO:
                yield _goes_back(frame, frames)
            frames.append(frame)


def _goes_back(frame: Grid, frames: list[Grid]) -> bool:
    """Whether it is much nearer to an earlier frame than the last one was."""
    count = np.count_nonzero
    return any(2 * count(frame != old) < count(frames[-1] != old) for old in frames[-2::-1])


def _goes_on(seen: Observation, stage: Stage) -> bool:
    return seen.status is Status.PLAYING and seen.levels == stage.start.levels
