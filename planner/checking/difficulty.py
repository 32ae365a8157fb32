"""Plain measures of how hard a level is. They go by what its frames show, and prove nothing."""

import random
from contextlib import suppress
from typing import NamedTuple

from planner.actions import CLICK, SIZE, Action, Status
from planner.checking.clock import Clock
from planner.engine.analysis.distances import distances_to, frame_edges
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
MOST_PLAYS, LEAST_PLAYS, PLAY_LENGTH = 1000, 10, 200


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


def measure(stage: Stage, seconds: float, clock: Clock) -> Difficulty:
    seconds = max(seconds, LEAST_SECONDS)
    states = _count_states(stage, Lens(survey(stage).mask), Meter(*clock.limits(seconds * 2 / 3)))
    chance, deadline, wins = random.Random(0), clock.now() + seconds / 3, list[bool]()
    while len(wins) < LEAST_PLAYS or (len(wins) < MOST_PLAYS and clock.now() < deadline):
        wins.append(_wins_at_random(stage, chance, clock))
    return Difficulty(*states, sum(wins) / len(wins), len(wins))


def _count_states(stage: Stage, lens: Lens, meter: Meter) -> tuple[int, bool, float | None]:
    graph = GameContext(Settings(), meter).new_graph(stage, lens)
    queue, goes_on = Queue(graph, "breadth"), True
    with suppress(OutOfBudget):
        while goes_on and len(graph) < MOST_STATES:
            goes_on = queue.run(TURN)
    alive = 0 if goes_on else len(distances_to([CLEARED], frame_edges(graph))) - 1
    found = len(graph), not goes_on, None if goes_on else 1 - alive / len(graph)
    graph.close()
    return found


def _wins_at_random(stage: Stage, chance: random.Random, clock: Clock) -> bool:
    """Each action on offer is as likely as any other, and so is each cell of a click."""
    stage.restart()
    seen = stage.start
    for _ in range(PLAY_LENGTH):
        kind = chance.choice([number for number in seen.available if number] or [1])
        cell = divmod(chance.randrange(SIZE**2), SIZE) if kind == CLICK else ()
        seen, clock.steps = stage.step(Action(kind, *cell)), clock.steps + 1
        if seen.status is not Status.PLAYING or seen.levels != stage.start.levels:
            break
    return seen.levels > stage.start.levels
