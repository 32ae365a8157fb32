"""Actions as the numbers that the environment takes and training sets hold."""

import functools

import numpy as np
from numpy.typing import NDArray

from planner.actions import CLICK, RESET, SIZE, Action

FIRST_CLICK = 8
ACTION_COUNT = FIRST_CLICK + SIZE * SIZE

type Mask = NDArray[np.int8]
"""1 for each action number that is on offer."""


def action_number(action: Action) -> int:
    """A key has its own id. A click at x, y is 8 + 64 y + x."""
    kind, x, y = map(int, action)
    return FIRST_CLICK + y * SIZE + x if kind == CLICK else kind


def numbered_action(number: int) -> Action:
    y, x = divmod(int(number) - FIRST_CLICK, SIZE)
    return Action(int(number)) if number < FIRST_CLICK else Action(CLICK, x, y)


@functools.cache
def action_mask(offered: tuple[int, ...]) -> Mask:
    """It is shared, and cannot be written to."""
    mask = np.zeros(ACTION_COUNT, np.int8)
    mask[[RESET.id, *(kind for kind in offered if kind in range(FIRST_CLICK))]] = 1
    mask[CLICK], mask[FIRST_CLICK:] = 0, CLICK in offered
    mask.flags.writeable = False
    return mask
