"""Where a steered body may be meant to go, judged from the frame alone."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from planner.actions import SIZE
from planner.live.bodies import Body
from planner.live.steering import OWN, Offset, Steering

FIT = 6.0
"""The appeal from which a sight counts as the body's own place."""
RARE_COLOUR = 160
LARGEST_MARK = 9

type Name = tuple[object, ...]


class Sight(NamedTuple):
    name: Name
    body: int
    offset: tuple[float, float]
    """How far the body is from it."""
    reach: float
    """How near is there."""
    appeal: float
    colour: int = -1


def find_sights(steering: Steering, lucky: set[int]) -> list[Sight]:
    """`lucky` holds the colours that were walked into to win earlier levels."""
    return [
        sight
        for index in range(len(steering.bodies))
        for sight in (*_objects(steering, index, lucky), *_covers(steering, index))
    ]


def _objects(steering: Steering, index: int, lucky: set[int]) -> Iterator[Sight]:
    """Rare objects, and above all those that share the body's colour or outline."""
    scene, body, (y, x) = steering.scene, steering.bodies[index], steering.middles[index]
    things = scene.things
    height, width = np.ptp(body.ys) + 1, np.ptp(body.xs) + 1
    copies = Counter(things.kind.tolist())
    apart = steering.floor[things.y, things.x] != OWN
    apart &= (np.minimum(things.bottom, things.right) > 0) & (
        np.maximum(things.top, things.left) < SIZE - 1
    )
    for i in np.flatnonzero(apart & (things.area <= RARE_COLOUR)).tolist():
        colour, like_it = int(things.colour[i]), copies[things.kind[i]]
        if like_it > 4 and colour not in lucky:
            continue
        top, left, bottom, right = things.top[i], things.left[i], things.bottom[i], things.right[i]
        margins = bottom - top + 1 - height, right - left + 1 - width
        appeal = (1.0 if scene.counts[colour] <= RARE_COLOUR else 0.3) / like_it**0.5
        if margins == (0, 0) or (margins == (2, 2) and things.area[i] < (height + 2) * (width + 2)):
            appeal *= 9 if abs(things.area[i] - len(body.ys)) <= 1 + len(body.ys) // 4 else 6
            if (
                things.labels[body.ys - body.ys.min() + top, body.xs - body.xs.min() + left] == i
            ).all():
                appeal *= 1.5
        appeal *= (2 if colour in body.colours else 1) * (4 if colour in lucky else 1)
        offset = (top + bottom) / 2 - y, (left + right) / 2 - x
        reach = 0.5 if appeal >= FIT else max(abs(margins[0]), abs(margins[1]), 1) / 2
        name = colour, top + bottom, left + right, body.colour
        yield Sight(name, index, offset, min(reach, 2.5), appeal, colour)


def _covers(steering: Steering, index: int) -> Iterator[Sight]:
    """Offsets at which the body's cells lie on several small marks of their own colour."""
    body, things = steering.bodies[index], steering.scene.things
    y, x = steering.middles[index]
    apart = steering.floor[things.y, things.x] != OWN
    for colour in np.unique(body.colours).tolist():
        marks = np.flatnonzero(apart & (things.colour == colour) & (things.area <= LARGEST_MARK))
        if not 2 <= len(marks) <= 16:
            continue
        for offset, votes in _votes(body, colour, things.y[marks], things.x[marks]):
            if votes >= min(3, len(marks)):
                name = colour, y + offset[0], x + offset[1]
                yield Sight(name, index, offset, 0, 14 * (votes / len(marks)) ** 0.5)


def _votes(body: Body, colour: int, ys: np.ndarray, xs: np.ndarray) -> list[tuple[Offset, int]]:
    own = body.colours == colour
    pairs = (ys[:, None] - body.ys[own] + SIZE) * 2 * SIZE + xs[:, None] - body.xs[own] + SIZE
    codes, votes = np.unique(pairs, return_counts=True)
    best = codes[votes == votes.max()][:12].tolist()
    return [((c // (2 * SIZE) - SIZE, c % (2 * SIZE) - SIZE), int(votes.max())) for c in best]
