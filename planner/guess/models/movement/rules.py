"""From one state to the next: as it went before, or else as the learned rules say."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from planner.actions import ARROWS, SIZE, Action, Grid
from planner.guess.models.movement.bodies import STILL, Body, MovementState, shifted
from planner.guess.models.movement.contacts import Contacts
from planner.guess.models.movement.pushing import Pushing
from planner.guess.models.movement.tracking import Sighting, Tracker, settle
from planner.guess.models.patches import Patches
from planner.vision.sprites import EDGE, Offset, colours_under, copy_cells, swept

MOST_STEPS = 30_000
"""So many predictions are kept. Each may hold a frame."""
LINE = 2
"""So many halts for no visible reason, on one line, make all of that line a limit."""


class Step(NamedTuple):
    after: MovementState | None
    """None if the step is fatal, or its outcome is unknown."""
    touches: tuple[tuple[Offset, int], ...] = ()
    """Per body that sets out: the place that it makes for, and the colours on the way."""


class MovementRules:
    def __init__(self) -> None:
        self.contacts, self._tracker = Contacts(), Tracker()
        self._pushing = Pushing(self.contacts)
        self._linked = False
        """Whether all bodies stop when one does."""

    def begin_level(self, start: Grid) -> None:
        self.contacts.begin_level()
        self._pushing.begin_level(start)
        self.known: dict[tuple[MovementState, Action], MovementState | None] = {}
        self.buttons: dict[Action, None] = {}
        """The actions, other than arrows, that have changed the ground and left the bodies be."""
        self._steps: dict[tuple[MovementState, Action], Step] = {}
        self._switches = Patches()
        self._landings: dict[tuple[Body, Offset, int], Offset] = {}
        """Moves that no colour can explain: into a portal, on a belt, at a hidden wall."""
        self._limits: Counter[tuple[Body, int, int]] = Counter()

    def step(self, state: MovementState, action: Action) -> Step:
        if (step := self._steps.get((state, action))) is None:
            step = self._press(state, action.id) if action in ARROWS else self._use(state, action)
            if (state, action) in self.known:
                step = Step(self.known[state, action], step.touches)
            if len(self._steps) >= MOST_STEPS:
                self._steps.clear()
            self._steps[state, action] = step
        return step

    def learn(
        self, state: MovementState, action: Action, before: Grid, after: Grid
    ) -> tuple[MovementState, MovementState]:
        """The states before and after. The first may show more bodies than were known."""
        expected = self.step(state, action).after
        if action in ARROWS:
            state, following = self._pressed(state, action.id, before, after, expected)
        else:
            following = self._used(state, action, before, after)
        self.known[state, action] = following
        if following != expected:
            self._steps.clear()
        return state, following

    def died(self, state: MovementState, action: Action) -> None:
        self.known[state, action] = None
        for body, (_, colours) in zip(state.bodies, self.step(state, action).touches, strict=False):
            self.contacts.killed(body.colour, colours)
        self._steps.clear()

    def _use(self, state: MovementState, action: Action) -> Step:
        ground = state.floor()
        if self._switches.apply(action, ground):
            return Step(state._replace(ground=ground.tobytes()))
        return Step(None)

    def _used(
        self, state: MovementState, action: Action, before: Grid, after: Grid
    ) -> MovementState:
        """If the bodies look different, the keys may now move something else."""
        for body, place in zip(*state[:2], strict=True):
            if (colours_under(before ^ after, body.cells, *place) % EDGE).any():
                return MovementState((), (), after.tobytes())
        following = settle(list(state.bodies), list(state.places), state.floor(), after)
        self._switches.learn(action, state.floor(), following.floor())
        if state.bodies and action in self._switches:
            self.buttons[action] = None
        else:
            self.buttons.pop(action, None)
        return following

    def _press(self, state: MovementState, key: int) -> Step:
        if not state.bodies:
            return Step(None)
        ground, places, touches, stopped = state.floor(), [], [], False
        for body, place in zip(*state[:2], strict=True):
            stride = body.strides[key]
            target, colours = shifted(place, stride), swept(ground, body.cells, *place, *stride)
            touches.append((target, colours))
            landing = self._landings.get((body, place, key))
            if self._limits and self._limits[_line(body, place, key)] >= LINE:
                landing = landing or place
            if landing is None:
                landing = target if self._enters(ground, body, target, stride, colours) else place
            stopped |= landing == place != target
            places.append(landing)
            if landing != place and self.contacts.kills(body.colour, colours):
                return Step(None, tuple(touches))
        if tuple(places) == state.places or (stopped and self._linked):
            return Step(state, tuple(touches))
        if self.contacts.wearing:
            worn = self.contacts.wear[ground]
            for body, place, landing in zip(*state[:2], places, strict=True):
                if landing != place:
                    copy_cells(ground, worn, body.cells, *place)
        self._switches.apply(tuple(places), ground)
        changed = ground.tobytes()
        kept = state.ground if changed == state.ground else changed  # Its hash is cached.
        return Step(MovementState(state.bodies, tuple(places), kept), tuple(touches))

    def _enters(self, ground: Grid, body: Body, to: Offset, stride: Offset, colours: int) -> bool:
        """Whether a body gets to a place. What it pushes away is moved in `ground`."""
        height, width = body.size
        if not (0 <= to[0] + height // 2 < SIZE and 0 <= to[1] + width // 2 < SIZE):
            return False
        if self.contacts.stops(body.colour, colours):
            return False
        return not colours & self.contacts.loose or self._pushing.push(ground, body, to, stride)

    def _pressed(
        self,
        state: MovementState,
        key: int,
        before: Grid,
        after: Grid,
        expected: MovementState | None,
    ) -> tuple[MovementState, MovementState]:
        held = bool(expected and (expected.picture() == after).all())
        if expected and held and expected.bodies == state.bodies:
            pairs = zip(expected.places, state.places, strict=True)
            seen = Sighting(state, [shifted(new, old, -1) for new, old in pairs], [])
            beneath = expected.floor()
        else:
            seen = self._tracker.follow(state, key, before, after)
            beneath = seen.before.floor()
        for pusher, move in seen.pushed:
            if np.dot(move.shift, stride := seen.shifts[pusher] or STILL) > 0:
                self._pushing.gave_way(before, move, stride)
                self._pushing.lift(beneath, move.cells)
                held = True
        thrown = self._thrown_back(seen, key)
        kept = list(range(len(seen.shifts))) if thrown else self._judge(seen, key, held)
        state = seen.before
        places = [shifted(state.places[i], seen.shifts[i] or STILL) for i in kept]
        following = settle([state.bodies[i] for i in kept], places, beneath, after)
        if following.places != state.places and following.bodies == state.bodies and not thrown:
            self._learn_ground(state, following, pushed=beneath.tobytes() != state.ground)
        return state, following

    def _thrown_back(self, seen: Sighting, key: int) -> bool:
        """If several bodies all jump, what one of them has touched is a hazard."""
        state = seen.before
        if len(state.bodies) < 2 or not all(
            body.has_moved_along(key) and shift not in (None, STILL, body.strides[key])
            for body, shift in zip(state.bodies, seen.shifts, strict=True)
        ):
            return False
        for body, place in zip(*state[:2], strict=True):
            colours = swept(state.floor(), body.cells, *place, *body.strides[key])
            self.contacts.killed(body.colour, colours)
        return True

    def _judge(self, seen: Sighting, key: int, gave_way: bool) -> list[int]:
        """Learn from each body's move or halt. Gives the numbers of those that the keys steer."""
        state, ground, kept, idle = seen.before, seen.before.floor(), [], []
        blamed, moved = False, any(shift not in (None, STILL) for shift in seen.shifts)
        for i, (body, place, shift) in enumerate(zip(*state[:2], seen.shifts, strict=True)):
            if shift is None:
                continue
            if shift != STILL and self._disobeys(body, key, shift) and len(state.bodies) > 1:
                continue
            if shift != STILL:
                body.saw(key, shift)
            stride = body.strides[key]
            colours = swept(ground, body.cells, *place, *stride)
            kept.append(i)
            self._landings.pop((body, place, key), None)
            if shift == stride:
                if self._limits[line := _line(body, place, key)]:
                    self._limits[line] = -SIZE
                self._pushing.confirmed(colours, gave_way)
                self.contacts.crossed(body.colour, colours)
            elif shift != STILL:
                self._landings[body, place, key] = shifted(place, shift)
                if self.contacts.strange(body.colour, colours):
                    self.contacts.stopped(body.colour, colours)
            elif colours & self.contacts.loose:
                blamed = True
                self._pushing.jammed(ground, body, place, stride)
            elif self.contacts.stopped(body.colour, colours):
                blamed = True
            else:
                idle.append(i)
        if blamed and len(kept) > 1 and (moved or idle):
            self._linked = not moved
        for i in idle if moved or not blamed else ():
            body = state.bodies[i]
            if not body.has_moved_along(key) and (moved or len(idle) == len(kept)):
                body.saw(key, STILL)
            elif moved:
                kept.remove(i)
                self._tracker.disobeyed[body.colour] += 1
            else:
                self._landings[body, state.places[i], key] = state.places[i]
                self._limits[_line(body, state.places[i], key)] += 1
        return kept

    def _disobeys(self, body: Body, key: int, shift: Offset) -> bool:
        wrong = body.has_moved_along(key) and np.dot(shift, body.strides[key]) <= 0
        self._tracker.disobeyed[body.colour] += wrong
        return bool(wrong)

    def _learn_ground(self, state: MovementState, following: MovementState, pushed: bool) -> None:
        """What changed where the bodies stood is wear, and what changed elsewhere is a switch."""
        old, new = state.floor(), following.floor()
        for body, place in zip(*state[:2], strict=True):
            was, now = (colours_under(ground, body.cells, *place) for ground in (old, new))
            self.contacts.left(was, now)
            copy_cells(new, old, body.cells, *place)
        if not pushed:
            self._switches.learn(following.places, old, new)


def _line(body: Body, place: Offset, key: int) -> tuple[Body, int, int]:
    """Names the line through `place` that lies across the way of a key."""
    dy, dx = body.strides[key]
    return body, key, place[0] * dy + place[1] * dx
