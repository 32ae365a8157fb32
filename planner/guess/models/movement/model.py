"""Plans walks, pushes and presses of switches inside the learned rules."""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import xxhash

from planner.actions import ARROW_IDS, Action, Grid, Route
from planner.guess.goals.goal import Goal
from planner.guess.models.experiment import SETTING_OUT, Experiment
from planner.guess.models.model import Transition
from planner.guess.models.movement.bodies import Body, MovementState
from planner.guess.models.movement.curiosity import Curiosity
from planner.guess.models.movement.rules import MovementRules
from planner.guess.models.movement.tracking import recognise
from planner.guess.planning.best_first_width import best_first_width
from planner.guess.planning.breadth_first import reachable
from planner.guess.planning.task import Path, Progress
from planner.vision.scene import census

STATES_A_PAUSE, SURVEY_PAUSES = 30, 10
NEAR_STATES = 450
"""The states that a breadth-first search looks at."""
FAR_STATES, PUSHING_STATES, MOST_PROMISE = 200, 700, 6
"""A best-first search then gives up after so many states without a gain. Where things are pushed,
it takes the second number for each unit of the goal's promise."""
GROUNDS_A_PLACE = 4
"""A breadth-first search goes on from the same places on no more grounds than this."""
OUTLOOK = 12
"""So many evenly spread frames go into an outlook."""
LEAST_ODDS = 0.3
"""A key that has moved such bodies less often than this is not waited for."""
RETRY = 0.1
"""The share of its promise that a step keeps once taken. Something unseen may have changed."""


class _Survey(NamedTuple):
    """The states near one state, nearest first. They serve every goal."""

    paths: list[Path[MovementState]]
    pictures: list[Grid]


class MovementModel:
    """A `Model`, and an `Experimenter`."""

    def __init__(self) -> None:
        self._rules, self._curiosity = MovementRules(), Curiosity()
        self._presses: Counter[tuple[frozenset[int], Action]] = Counter()
        """By the colours of the bodies that were known."""
        self._moves: Counter[tuple[frozenset[int], Action]] = Counter()
        """The presses that moved a body."""
        self._steered: tuple[Body, ...] = ()
        """The bodies that the keys first moved, in the last level."""

    def begin_level(self, start: Grid, available: tuple[int, ...]) -> None:
        self._rules.begin_level(start)
        self._curiosity.begin_level(start)
        self._keys = [Action(key) for key in available if key in ARROW_IDS]
        self._states: dict[int, MovementState] = {}
        """By the hash of a frame, whether seen or predicted."""
        self._frames: dict[MovementState, Grid] = {}
        self._surveys: dict[MovementState, _Survey] = {}
        steered, self._steered = self._steered, ()
        if len(steered) == 1 and (state := recognise(steered[0], start)):
            self._states[_name(start)] = state

    def learn(self, transition: Transition) -> None:
        before, action, after = transition
        if not self._keys:
            return
        state = self._state(before)
        self._surveys.clear()
        if after is None:
            self._curiosity.note(state, self._rules.step(state, action), None)
            self._rules.died(state, action)
            return
        seen, following = self._rules.learn(state, action, before, after)
        if action.id in ARROW_IDS:
            self._curiosity.note(seen, self._rules.step(seen, action), following)
            self._presses[_colours(state), action] += 1
            self._moves[_colours(state), action] += following.places not in ((), seen.places)
        self._steered = self._steered or following.bodies
        if not following.bodies:
            following = self._rules.known[seen, action] = self._state(after)
        for each, grid in (seen, before), (following, after):
            self._states[_name(grid)], self._frames[each] = each, grid

    def predict(self, grid: Grid, action: Action) -> Grid | None:
        state = self._state(grid)
        if not state.bodies or (after := self._rules.step(state, action).after) is None:
            return None
        if (frame := self._frames.get(after)) is None:
            self._states.setdefault(_name(frame := after.picture()), after)
        return frame

    def plans(self, grid: Grid, goal: Goal) -> Iterator[Route | None]:
        if self._probe(state := self._state(grid)) or not state.bodies:
            return
        yield from [None] * (1 if state in self._surveys else SURVEY_PAUSES)
        paths, pictures = self._survey(state)
        distances = list(map(goal.distance, pictures))
        least = min(distances)
        nearest = [path for path, each in zip(paths, distances, strict=True) if each == least]
        best = next((path for path in nearest if path.state not in self._frames), nearest[0])
        best.distance = least
        pushing = bool(self._rules.contacts.loose)
        if least and (pushing or len(paths) == NEAR_STATES):
            patience = max(FAR_STATES, pushing * PUSHING_STATES * min(goal.promise, MOST_PROMISE))
            search = best_first_width(_Walk(state, self._moves_from, goal))
            best = yield from _ponder(search, patience, best)
        if best.distance < distances[0] or (best.length and not best.distance):
            yield best.plan()

    def experiment(self, grid: Grid, limit: float) -> Experiment | None:
        if (probe := self._probe(state := self._state(grid))) or not state.bodies:
            return probe
        self._curiosity.look(grid)
        best = None
        for path in self._near_paths(state):
            if (effort := path.length + 1 + SETTING_OUT) >= limit * self._curiosity.ceiling:
                break
            for key in self._keys:
                if (step := self._rules.step(path.state, key)).after is not None:
                    promise = self._curiosity.promise(path.state, step)
                    promise *= RETRY if (path.state, key) in self._rules.known else 1
                    if effort < limit * promise:
                        best = Experiment((*path.plan(), key), promise)
                        limit = best.cost
        return best

    def outlook(self, grid: Grid) -> list[Grid]:
        """Some evenly spread, and those with the fewest and the most cells of each colour."""
        if not (state := self._state(grid)).bodies:
            return []
        pictures = self._survey(state).pictures
        counts = np.array([census(picture) for picture in pictures])
        chosen = {*counts.argmin(axis=0).tolist(), *counts.argmax(axis=0).tolist()}
        chosen.update(range(0, len(counts), 1 + len(counts) // OUTLOOK))
        return [pictures[i] for i in sorted(chosen)]

    def covers(self, grid: Grid) -> tuple[int, ...]:
        return tuple(key.id for key in self._keys) if self._state(grid).bodies else ()

    def _survey(self, state: MovementState) -> _Survey:
        if state not in self._surveys:
            paths = list(self._near_paths(state))
            self._surveys[state] = _Survey(paths, [path.state.picture() for path in paths])
        return self._surveys[state]

    def _near_paths(self, state: MovementState) -> Iterable[Path[MovementState]]:
        if state in self._surveys:
            return self._surveys[state].paths
        return islice(reachable(state, self._pruned_moves()), NEAR_STATES)

    def _state(self, grid: Grid) -> MovementState:
        return self._states.get(_name(grid)) or MovementState((), (), grid.tobytes())

    def _probe(self, state: MovementState) -> Experiment | None:
        """A key to press, where it is not known what the keys move."""
        keys = [key for key in self._keys if (state, key) not in self._rules.known]
        if state.bodies:  # Several may each answer the other keys in a way of their own.
            keys = [key for key in keys if not state.bodies[-1].has_met(key.id)]
        if not keys or len(state.bodies) == 1:
            return None
        presses = {key: self._presses[_colours(state), key] for key in keys}
        odds = {key: (1 + self._moves[_colours(state), key]) / (1 + presses[key]) for key in keys}
        key = max(keys, key=lambda key: (odds[key], -presses[key]))
        hopeless = state.bodies and odds[key] < LEAST_ODDS
        return None if hopeless else Experiment((key,), odds[key] ** 2)

    def _moves_from(self, state: MovementState) -> Iterator[tuple[Route, MovementState]]:
        for action in (*self._keys, *self._rules.buttons):
            if (after := self._rules.step(state, action).after) and after.bodies:
                yield (action,), after

    def _pruned_moves(self) -> Callable[[MovementState], Iterator[tuple[Route, MovementState]]]:
        expanded: Counter[object] = Counter()

        def moves(state: MovementState) -> Iterator[tuple[Route, MovementState]]:
            expanded[state.places] += 1
            if expanded[state.places] <= GROUNDS_A_PLACE:
                yield from self._moves_from(state)

        return moves


def _ponder(
    search: Progress[MovementState], patience: float, best: Path[MovementState]
) -> Generator[None, None, Path[MovementState]]:
    """The nearest of `best` and the paths found until `patience` in a row gain nothing."""
    least, gained = math.inf, 0
    for count, path in enumerate(search, 1):
        if path.distance < least:
            least, gained = path.distance, count
            best = path if least < best.distance else best
        if not least or count - gained > patience:
            break
        if count % STATES_A_PAUSE == 0:
            yield None
    return best


@dataclass(frozen=True)
class _Walk:
    """A `Task`."""

    start: MovementState
    successors: Callable[[MovementState], Iterator[tuple[Route, MovementState]]]
    goal: Goal

    def distance(self, state: MovementState) -> float:
        return self.goal.distance(state.picture())

    def facts(self, state: MovementState) -> tuple[int, int]:
        return hash(state.places), xxhash.xxh3_64_intdigest(state.ground)


def _colours(state: MovementState) -> frozenset[int]:
    return frozenset(body.colour for body in state.bodies)


def _name(grid: Grid) -> int:
    return xxhash.xxh3_64_intdigest(grid.tobytes())
