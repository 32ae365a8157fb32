"""Every search on small tasks of its own, with no game in sight."""

import random
from itertools import islice, pairwise

import pytest

from planner.actions import Action
from planner.guess.planning.best_first_width import best_first_width
from planner.guess.planning.breadth_first import breadth_first
from planner.guess.planning.task import nearest
from planner.variables import variable

MOVES = {Action(1): (0, -1), Action(2): (0, 1), Action(3): (-1, 0), Action(4): (1, 0)}
EVERY_SEARCH = {"breadth": breadth_first, "width": best_first_width}


class LockedRoom:
    """The goal is behind a door, and the key lies away from it."""

    start = (0, 0, False)

    def __init__(self, seed):
        chance = random.Random(seed)
        self.door, self.key = (4, chance.randrange(8)), (chance.randrange(4), 7)
        self.goal = (7, chance.randrange(8))

    def apply(self, state, action):
        place = state[0] + MOVES[action][0], state[1] + MOVES[action][1]
        walled = place[0] == 4 and not (place == self.door and state[2])
        if walled or not all(0 <= axis < 8 for axis in place):
            return state
        return *place, state[2] or place == self.key

    def successors(self, state):
        return [((action,), self.apply(state, action)) for action in MOVES]

    def distance(self, state):
        return abs(state[0] - self.goal[0]) + abs(state[1] - self.goal[1])

    def facts(self, state):
        return variable("place") + state[0] * 8 + state[1], variable("key") + state[2]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", EVERY_SEARCH)
def test_a_plan_replays_to_the_goal(name, seed):
    task = LockedRoom(seed)
    plan, state = nearest(EVERY_SEARCH[name](task), 5000).plan(), task.start
    for action in plan:
        state = task.apply(state, action)
    assert state[:2] == task.goal
    legs = pairwise([(0, 0), task.key, (3, task.door[1]), (5, task.door[1]), task.goal])
    least = sum(abs(x - u) + abs(y - v) for (x, y), (u, v) in legs)
    assert len(plan) == least if name == "breadth" else len(plan) >= least


@pytest.mark.parametrize("name", EVERY_SEARCH)
def test_a_search_pauses_where_there_is_no_plan(name):
    task = LockedRoom(0)
    task.key = None
    paths = list(islice(EVERY_SEARCH[name](task), 1000))
    assert paths and all(path.distance for path in paths)
