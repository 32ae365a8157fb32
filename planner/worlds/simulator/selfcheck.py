"""Random play of a simulator, with rewinds, against straight play of the unmodified game."""

import random
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, cast

import numpy as np
from arcengine import ARCBaseGame

from planner.actions import CLICK, SIZE, Action, Observation, Route, Status
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.compiled import CompiledStage
from planner.worlds.simulator.stage import UNDRAWN, SimulatorStage
from planner.worlds.toolkit import LocalSession

type LocalStage = CompiledStage | SimulatorStage

LOOKS = 0.8
"""The share of steps that are drawn. The others show whether the game needs its drawing."""


class Walk(NamedTuple):
    """What the unmodified game showed: `seen[0]` at the start, `seen[i + 1]` after `actions[i]`."""

    actions: list[Action]
    seen: list[Observation]


def random_action(seen: Observation, rng: random.Random) -> Action:
    """Clicks go to a random colour first, so that small objects get their share."""
    chosen = rng.choice([number for number in seen.available if number] or [1])
    if chosen != CLICK:
        return Action(chosen)
    cells = np.flatnonzero(seen.grid == rng.choice(np.unique(seen.grid).tolist()))
    y, x = divmod(int(cells[rng.randrange(len(cells))]), SIZE)
    return Action(CLICK, x, y)


def take_walk(
    game: Game, seed: int, routes: Sequence[Route], rng: random.Random, frames: int
) -> Walk:
    """Play at random until the level ends, or about `frames` frames have been drawn."""
    session = LocalSession(game, seed)
    for action in chain(*routes):
        session.step(action)
    walk = Walk([], [session.last])
    crowd = 2 * _sprites(session) + 200  # Some games breed sprites until one step takes minutes.
    while frames > 0 and _goes_on(session.last, walk.seen[0]) and _sprites(session) < crowd:
        walk.actions.append(random_action(session.last, rng))
        walk.seen.append(session.step(walk.actions[-1]))
        frames -= session.last.frames + 1
    return walk


def first_difference(stage: LocalStage, walk: Walk, rng: random.Random) -> int | None:
    """Follow `walk`, straying and rewinding on the way. The first index that differs."""
    if not _same(stage.start, walk.seen[0], stage.start):
        return 0
    stage.restart()
    saved = {0: stage.save()}
    done = 0
    while done < len(walk.actions):
        if saved[0] is not None and rng.random() < 0.3:
            _stray(stage, walk.seen[done], rng)
            recent = sorted(saved)[-2:]
            far = rng.choice(list(saved))
            stage.load(saved[far])
            if far < len(walk.actions) and not _follows(stage, walk, far, look=True):
                return far + 1
            done = rng.choice(recent)
            stage.load(saved[done])
        if not _follows(stage, walk, done, look=rng.random() < LOOKS):
            return done + 1
        done += 1
        if rng.random() < 0.7:
            saved[done] = stage.save()
    return None


def _sprites(session: LocalSession) -> int:
    return len(cast(ARCBaseGame, session.env._game).current_level.get_sprites())


def _stray(stage: LocalStage, seen: Observation, rng: random.Random) -> None:
    for _ in range(rng.randrange(3)):
        seen = stage.step(random_action(seen, rng))
        if not _goes_on(seen, stage.start):
            return
        if rng.random() < 0.5:
            stage.save()


def _follows(stage: LocalStage, walk: Walk, index: int, look: bool) -> bool:
    seen, expected = stage.step(walk.actions[index], draw=False), walk.seen[index + 1]
    if look or expected.status is Status.RAISED:  # It may be the drawing that raises.
        seen = stage.drawn(seen)
    return _same(seen, expected, stage.start)


def _goes_on(seen: Observation, start: Observation) -> bool:
    return seen.status is Status.PLAYING and seen.levels == start.levels


def _same(ours: Observation, theirs: Observation, start: Observation) -> bool:
    if theirs.status is Status.RAISED:
        return ours.status is Status.RAISED
    if theirs.levels != start.levels:  # The simulator stops short of the next level's frame.
        if theirs.status is Status.DEAD:
            return not _goes_on(ours, start)
        return ours.levels > start.levels
    return ours[1:5] == theirs[1:5] and (
        ours.grid is UNDRAWN or np.array_equal(ours.grid, theirs.grid)
    )
