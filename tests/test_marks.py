"""Click marks are painted over, and arrows are dropped only where they do nothing."""

import numpy as np
import pytest
from drawing import frame
from planner.search.marks import Unmarked

from planner.actions import Observation, Status
from planner.search.meter import Meter


class Corridor:
    steps = 0

    def __init__(self, stride):
        self.stride = stride
        self.restart()
        self.start = self.look((12, 30, 30, 1, 3))

    def restart(self):
        self.at = 0

    def step(self, action):
        self.at += self.stride
        return self.look()

    def look(self, *marks):
        return Observation(frame((9, 8, self.at, 4, 4), *marks), Status.PLAYING, 0, (1, 4, 6))


@pytest.mark.parametrize(("stride", "available"), [(0, (6,)), (4, (1, 4, 6))])
def test_arrows_stay_on_a_level_where_they_steer(stride, available):
    start = Unmarked(Corridor(stride), {12}, Meter()).start
    assert start.available == available
    assert np.array_equal(start.grid, frame((9, 8, 0, 4, 4)))
