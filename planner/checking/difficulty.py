"""Plain measures of how hard a level is. They go by what its frames show, and prove nothing."""

import random
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from planner.actions import CLICK, SIZE, Action, Route, Status
from planner.checking.clock import Clock
from planner.engine.analysis.distances import distances_to, frame_edges
from planner.engine.analysis.undo import undo_of
from planner.explore.context import GameContext
from planner.explore.meter import Meter, OutOfBudget
from planner.explore.searches.queues import Queue
from planner.explore.states import Lens
from planner.explore.structures import CLEARED
from planner.explore.survey import survey
from planner.findings import Settings
from planner.worlds.protocol import Stage

MOST_STATES, TURN = 50_000, 1000
LEAST_SECONDS = 0.03
MOST_PLAYS, LEAST_PLAYS, PLAY_LENGTH = 1000, 100, 200


class Difficulty(NamedTuple):
    states: int
    """Those that look different with counters left out, and are reached without undo or reset."""
    is_whole: bool
    """Whether that is all of them."""
    dead_ends: float | None
    """The share of them from which no way leads to a clear. None unless all are known."""
    random_wins: float
    """The share of the random plays that cleared the level, in at most `PLAY_LENGTH` actions."""
    random_plays: int
    random_crashes: int
    """The plays in which the game raised. They are not among `random_plays`."""


class Measured(NamedTuple):
    difficulty: Difficulty
    win: Route | None
    crash: Route | None
    """The shortest random plays that ended so."""


def measure(stage: Stage, seconds: float, patience: float, clock: Clock) -> Measured:
    """It takes up to `patience` seconds more, to come to `LEAST_PLAYS`."""
    seconds, undo = max(seconds, LEAST_SECONDS), undo_of(stage)
    meter = Meter(*clock.limits(seconds * 2 / 3))
    states = _count_states(stage, Lens(survey(stage).mask), meter, undo)
    chance, deadline = random.Random(0), clock.now() + seconds / 3
    plays: dict[Status, list[Route]] = defaultdict(list)
    for done in range(1, MOST_PLAYS + 1):
        route, end = _play_at_random(stage, chance, clock)
        plays[end].append(route)
        if clock.now() > deadline + patience * (done < LEAST_PLAYS):
            break
    wins, crashes = plays[Status.WON], plays[Status.RAISED]
    count = done - len(crashes)
    found = Difficulty(*states, len(wins) / max(count, 1), count, len(crashes))
    return Measured(found, min(wins, key=len, default=None), min(crashes, key=len, default=None))


def _count_states(
    stage: Stage, lens: Lens, meter: Meter, undo: Route
) -> tuple[int, bool, float | None]:
    graph = GameContext(Settings(), meter).new_graph(stage, lens)
    queue, goes_on = Queue(graph, "breadth"), True
    with suppress(OutOfBudget):
        while goes_on and len(graph) < MOST_STATES:
            goes_on = queue.run(TURN)
    alive = 0 if goes_on else len(distances_to([CLEARED], frame_edges(graph, undo))) - 1
    found = len(graph), not goes_on, None if goes_on else 1 - alive / len(graph)
    graph.close()
    return found


def _play_at_random(stage: Stage, chance: random.Random, clock: Clock) -> tuple[Route, Status]:
    """Each action on offer is as likely as any other, and so is each cell of a click."""
    stage.restart()
    seen, route = stage.start, list[Action]()
    while seen.status is Status.PLAYING and len(route) < PLAY_LENGTH:
        kind = chance.choice([number for number in seen.available if number] or [1])
        route.append(
            Action(kind, *divmod(chance.randrange(SIZE**2), SIZE) if kind == CLICK else ())
        )
        seen, clock.steps = stage.step(route[-1]), clock.steps + 1
        if seen.levels > stage.start.levels:
            return tuple(route), Status.WON
    return tuple(route), seen.status
