"""Tests a proof against fresh games, which share nothing with the snapshots that made it.

Two paths that the proof took to end alike are each replayed and then played on at random, with
any of the 4,096 clicks. They must look alike, stay among the proof's states, and not win.
"""

import math
import random
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from arcengine import ARCBaseGame, GameState

from planner.actions import CLICK, SIZE, Action, Route
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.exact import StateReader

NO_WIN_EFFORT, SHORTEST_EFFORT = (6, 48), (2, 8)
"""Pairs of paths, and random actions after each. A false "no win" does the more harm."""
REPEAT = 0.6
"""The chance that an action is repeated, since hidden counters need runs."""


class Claim(NamedTuple):
    """Plays shorter than `limit` meet only `states`, and never reach the score `goal`."""

    states: Collection[bytes]
    goal: int
    limit: float
    twins: Sequence[tuple[Route, Route]]


class _Refuted(Exception):
    pass


def disagreement(entry: EnteredLevel, claim: Claim, reader: StateReader) -> str | None:
    pairs, length = NO_WIN_EFFORT if math.isinf(claim.limit) else SHORTEST_EFFORT
    for seed, twins in enumerate(claim.twins[:pairs] or [((), ())]):
        try:
            one, other = ([*_play_on(entry, claim, reader, p, seed, length)] for p in twins)
        except _Refuted as cause:
            return str(cause)
        if any(a != b for a, b in zip(one, other, strict=False)):
            return "two paths to one state go on differently on fresh games"
    return None


def _play_on(
    entry: EnteredLevel, claim: Claim, reader: StateReader, path: Route, seed: int, length: int
) -> Iterator[object]:
    """What is seen after `path`, for as long as the other path of the pair must see the same."""
    play, rng = FreshPlay(entry), random.Random(seed)
    game, comparable, action = play.game, True, None
    for count in range(len(path) + length):
        moves = reader.rules.moves(game)
        if not moves:
            return
        action = (
            path[count] if count < len(path) else _choose(moves, action, count > len(path), rng)
        )
        try:
            play.step(action)
        except (Exception, SystemExit):
            return
        covered = count + 1 < claim.limit
        if game._score >= claim.goal or game._state is GameState.WIN:
            if covered:
                raise _Refuted("a fresh game is won by a path that the search did not find")
            return
        spent = play.lost and bool(reader.rules.budgets)  # The pair's budgets may differ.
        comparable &= not spent
        if covered and not spent and reader.read(game).key not in claim.states:
            raise _Refuted("a fresh game reaches a state that the search did not")
        if comparable and count >= len(path):
            yield _look(game)


def _choose(moves: list[Action], last: Action | None, repeat: bool, rng: random.Random) -> Action:
    kinds = sorted({move.id for move in moves})
    if rng.random() < REPEAT and repeat and last and last.id and last.id in kinds:
        return last
    [kind] = rng.choices(kinds, [1 if kind else 0.1 for kind in kinds])
    return Action(kind, *divmod(rng.randrange(SIZE**2), SIZE)) if kind == CLICK else Action(kind)


def _look(game: ARCBaseGame) -> object:
    """The picture without its overlays, which may show budgets and the like."""
    picture = game.camera._raw_render(game.current_level.get_sprites())
    return game._state, game._score, picture.tobytes()
