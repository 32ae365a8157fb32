"""Where small marks stand round one of many like slots, it wants a token of their colour."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from planner.guess.goals.goal import ANY, Goal, picture_goal
from planner.vision.objects import Objects, find_objects
from planner.vision.scene import Scene

FEWEST_SLOTS, MOST_SLOTS = 5, 200
PROMISE = 3.0


def slot_goals(scene: Scene) -> Iterator[Goal]:
    things = find_objects(scene.start)
    for area, count in Counter(things.area.tolist()).items():
        if area == 1 or not FEWEST_SLOTS <= count <= MOST_SLOTS:
            continue
        wanted = np.full_like(scene.start, ANY)
        for slot, colour in _marked(things, area):
            wanted[things.labels == slot] = colour
        movers = tuple(np.unique(wanted[wanted != ANY]).tolist())
        if movers:
            yield picture_goal("put a token in each marked slot", wanted, PROMISE, movers)


def _marked(things: Objects, area: int) -> Iterator[tuple[int, int]]:
    """The objects of that area that have marks evenly round them, each with the marks' colour."""
    slots = np.flatnonzero(things.area == area)
    middles = np.stack((things.top + things.bottom, things.left + things.right), 1)
    reach = 2 * (things.right - things.left + 1)[slots, None]
    for colour in np.unique(things.colour[slots]).tolist():
        offsets = middles[(things.colour == colour) & (things.area < area)] - middles[slots, None]
        near = abs(offsets).max(axis=2) <= reach
        even = ~(offsets * near[..., None]).sum(axis=1).any(axis=1)
        yield from ((slot, colour) for slot in slots[even & (near.sum(axis=1) > 1)].tolist())
