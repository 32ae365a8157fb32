"""Finds where a clicked thing has gone in another frame of the same level."""

import numpy as np

from planner.actions import CLICK, Action
from planner.vision.objects import Objects


def aim(click: Action, then: Objects, now: Objects) -> Action:
    """The same click on the nearest thing of the same kind, if there is one."""
    thing = then.labels[click.y, click.x]
    alike = np.flatnonzero(now.kind == then.kind[thing])
    if not len(alike):
        return click
    right, down = now.x[alike] - then.x[thing], now.y[alike] - then.y[thing]
    nearest = np.argmin(abs(right) + abs(down))
    return Action(CLICK, click.x + int(right[nearest]), click.y + int(down[nearest]))
