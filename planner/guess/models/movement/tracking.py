"""Follows the bodies from one frame to the next, and finds new ones."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from planner.actions import SIZE, Grid
from planner.guess.models.movement.bodies import STILL, Body, MovementState, shifted
from planner.vision.scene import census
from planner.vision.sprites import (
    EDGE,
    IN_SIGHT,
    Cells,
    Move,
    Offset,
    colours_under,
    copy_cells,
    draw,
    find_moves,
    likeness,
)

MOST_BODIES = 4
MOST_LOOKALIKES = 12
"""A body is not looked for where its colour would make more copies of it than this."""
STRAY = 2
"""A colour that has disobeyed the keys so often moves by a will of its own."""


class Sighting(NamedTuple):
    """What one press of a key did."""

    before: MovementState
    """With the bodies that it brought to light."""
    shifts: list[Offset | None]
    """Per body. None if it is no longer to be seen."""
    pushed: list[tuple[int, Move]]
    """What gave way to a body, with that body's number."""


class Tracker:
    def __init__(self) -> None:
        self._bodies: dict[tuple[object, ...], Body] = {}
        self.disobeyed: Counter[int] = Counter()

    def follow(self, state: MovementState, key: int, before: Grid, after: Grid) -> Sighting:
        moves = find_moves(before, after) if (before != after).any() else []
        shifts = [_shift(*each, key, moves, after) for each in zip(*state[:2], strict=True)]
        if shifts == [None] and not moves:
            shifts = [_shift_unseen(state, key, after)]
        taken, entered = _covered(state, [STILL] * len(shifts)), _covered(state, shifts)
        pushed, strangers = [], []
        for cells, shift in moves:
            rest = cells[taken[cells[:, 0], cells[:, 1]] == 0]
            if 3 * len(rest) < len(cells):
                continue
            if pusher := int(entered[rest[:, 0], rest[:, 1]].max()):
                pushed.append((pusher - 1, Move(rest, shift)))
            else:
                strangers.append(Move(rest, shift))
        kept = [i for i, shift in enumerate(shifts) if shift is not None]
        steered = [move for move in strangers if self.disobeyed[_colour(move.cells)] < STRAY]
        strangers = (steered if kept else steered or strangers[:1])[: MOST_BODIES - len(kept)]
        if not strangers:
            return Sighting(state, shifts, pushed)
        state = self._adopt(state, strangers, key, after)
        return Sighting(state, shifts + [move.shift for move in strangers], pushed)

    def _adopt(
        self, state: MovementState, moves: list[Move], key: int, after: Grid
    ) -> MovementState:
        """Lift the sprites off the ground. What they still hide is taken to be like the rest."""
        ground, bodies, places = state.floor(), list(state.bodies), list(state.places)
        common, palette = census(after), np.concatenate([move.cells[:, 2] for move in moves])
        common[palette] = 0
        company = frozenset(len(move.cells).bit_length() for move in moves)
        for cells, shift in moves:
            shown = after[cells[:, 0], cells[:, 1]]
            hidden = np.isin(shown, palette)
            shown[hidden] = (
                common.argmax() if hidden.all() else np.bincount(shown[~hidden]).argmax()
            )
            ground[cells[:, 0], cells[:, 1]] = shown
            top, left = cells[:, :2].min(axis=0).tolist()
            body = Body(cells - (top, left, 0))
            twins = sum(other.colour == body.colour for other in bodies)
            name = body.colour, body.cells[:, :2].tobytes(), company, twins
            body = self._bodies.setdefault(name, body)
            if body.has_moved_along(key) and body.strides[key] != shift and not state.bodies:
                body.forget()
            bodies.append(body)
            places.append((top, left))
        return MovementState(tuple(bodies), tuple(places), ground.tobytes())


def settle(bodies: list[Body], places: list[Offset], beneath: Grid, grid: Grid) -> MovementState:
    """The state that `grid` shows. `beneath` tells what the bodies hide."""
    ground = grid.copy()
    for body, place in zip(bodies, places, strict=True):
        copy_cells(ground, beneath, body.cells, *place)
        shown = colours_under(grid, body.cells, *place)
        if shown.max() < EDGE and likeness(grid, body.cells, *place) == 1:
            body.cells[:, 2] = shown  # It may have turned.
    return MovementState(tuple(bodies), tuple(places), ground.tobytes())


def _shift(body: Body, place: Offset, key: int, moves: list[Move], after: Grid) -> Offset | None:
    shifts = STILL, body.strides[key], *(move.shift for move in moves)
    scores = [likeness(after, body.cells, *shifted(place, shift)) for shift in shifts]
    return shifts[int(np.argmax(scores))] if max(scores) >= IN_SIGHT else None


def _shift_unseen(state: MovementState, key: int, after: Grid) -> Offset | None:
    """A lone body that leaves no trace but the ground it stood on has passed under something."""
    (body,), (place,), ground = state.bodies, state.places, state.floor()
    here, there = (
        set(colours_under(after, body.cells, *at).tolist())
        for at in (place, shifted(place, body.strides[key]))
    )
    if here <= body.hidden_by:
        return body.strides[key] if there <= body.hidden_by else STILL
    if np.count_nonzero(after != ground) > len(body.cells) or there & {EDGE, *here}:
        return None
    body.hidden_by |= there
    return body.strides[key]


def recognise(body: Body, grid: Grid) -> MovementState | None:
    """The state with `body` where `grid` shows it, if it does so in one place alone."""
    own = body.cells[body.cells[:, 2] == body.colour, :2]
    if np.count_nonzero(grid == body.colour) > MOST_LOOKALIKES * len(own):
        return None
    corners = (np.argwhere(grid == body.colour) - own[0]).tolist()
    places = [(y, x) for y, x in corners if likeness(grid, body.cells, y, x) == 1]
    if len(places) != 1:
        return None
    ((y, x),), (height, width) = places, body.size
    around = census(grid[max(0, y - 1) : y + height + 1, max(0, x - 1) : x + width + 1].copy())
    around[body.cells[:, 2]] = 0
    return settle([body], places, np.full_like(grid, around.argmax()), grid)


def _covered(state: MovementState, shifts: list[Offset | None] | list[Offset]) -> Grid:
    """Per cell, one more than the number of the body that covers it after its shift, or 0."""
    grid = np.zeros((SIZE, SIZE), np.int8)
    for i, (body, place, shift) in enumerate(zip(*state[:2], shifts, strict=True)):
        cells = body.cells * (1, 1, 0) + (0, 0, i + 1)
        draw(grid, cells, *shifted(place, shift or body.strides[1], shift is not None))
    return grid


def _colour(cells: Cells) -> int:
    return int(np.bincount(cells[:, 2]).argmax())
