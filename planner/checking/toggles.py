"""A model of levels like Lights Out, which have too many states to exhaust.

Each move adds a fixed amount to each cell of a board, modulo a prime. The game's own win check,
run on a scratch copy, says which boards win. Whether one can be reached is then linear algebra.
"""

import ast
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from arcengine import ARCBaseGame
from numpy.typing import NDArray

from planner.actions import Action, Route, Status
from planner.checking.boards import (
    SPRITE_CHANGES,
    SPRITES,
    BoardCells,
    boards_of,
    read_board,
    write_board,
)
from planner.checking.clock import Clock
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.watch import Watch, WatchedStage
from planner.engine.insight.guards import find_checks
from planner.engine.insight.slices import SyntaxTree
from planner.guess.planning.linear import solve_modulo
from planner.worlds.simulator.stage import Tier
from planner.worlds.simulator.traits import module_of

PRIMES = (2, 3, 5, 7)
PROBES = 80
"""Moves tried in search of one that cycles a board."""
TRIALS = 300
"""Random steps that the model must predict."""

type Vector = NDArray[np.int64]


class Prediction(NamedTuple):
    route: Route | None
    """A path that wins in the model, or None if there is none."""
    assumption: str
    names: tuple[str, ...] = ()
    """What a line of the game would have to mention, to change the board."""


class _NoFit(Exception):
    """The level does not behave as the model would, or there is no time to find out."""


def predict(
    entry: EnteredLevel, moves: list[Action], watch: Watch, seconds: float
) -> Prediction | None:
    """None unless a model has predicted every step tried."""
    stage = watch.follow(entry.simulate(Tier.FAST))
    player = _Player(stage, watch.clock, watch.clock.now() + seconds)
    with suppress(_NoFit):
        for name, cycle in _cycling_boards(player, moves):
            with suppress(_NoFit):
                return _Model(player, name, cycle, moves).predict(entry, watch)
    return None


class _Player(NamedTuple):
    stage: WatchedStage
    clock: Clock
    deadline: float

    def step(self, action: Action) -> bool:
        """Whether the level goes on."""
        if self.clock.now() > self.deadline:
            raise _NoFit
        seen = self.stage.step(action, draw=False)
        if seen.status is Status.RAISED:
            raise _NoFit
        return seen.status is Status.PLAYING and seen.levels == self.stage.start.levels


def _cycling_boards(player: _Player, moves: list[Action]) -> Iterator[tuple[str, list[object]]]:
    """Each board that a repeated move brings back, with the values that one cell goes through."""
    stage = player.stage
    starts = boards_of(stage.game)
    for move in random.Random(0).sample(moves, min(PROBES, len(moves))):
        stage.restart()
        if not (starts and player.step(move)):
            continue
        changed = [name for name in starts if read_board(stage.game, name) != starts[name]]
        for name in changed:
            history = [starts.pop(name)]
            stage.restart()
            while len(history) <= max(PRIMES) and player.step(move):
                if (board := read_board(stage.game, name)) == history[0]:
                    if len(history) in PRIMES:
                        cell, _ = min(history[0].items() ^ history[1].items(), key=repr)
                        yield name, [cells.get(cell, False) for cells in history]
                    break
                history.append(board)


class _Model:
    def __init__(self, player: _Player, name: str, cycle: list[object], moves: list[Action]):
        self._player, self._name, self._cycle, self._moves = player, name, cycle, moves
        self._modulus = len(cycle)
        player.stage.restart()
        self._first = self._board()
        afters = [self._after(move) for move in moves]
        cells = {cell for board in [self._first, *afters] for cell in board}
        self._cells = sorted((c for c in cells if self._first.get(c, False) in cycle), key=repr)
        self._start = self._vector(self._first)
        self._effects = np.array([self._vector(board) for board in afters]) - self._start

    def predict(self, entry: EnteredLevel, watch: Watch) -> Prediction:
        watch.look_away()  # What a made-up board meets, no play has.
        targets = list(self._targets(entry))
        watch.look()
        if not targets:
            raise _NoFit
        self._validate()
        for target, needed in targets:
            gap = (target - self._start)[needed]
            if (counts := solve_modulo(self._effects[:, needed].T, gap, self._modulus)) is not None:
                route = (
                    move for move, n in zip(self._moves, counts, strict=True) for _ in range(n)
                )
                return Prediction(tuple(route), "")
        verb = "toggles" if self._modulus == 2 else f"turns, modulo {self._modulus},"
        boards = "one board wins" if len(targets) == 1 else f"{len(targets)} boards win"
        return Prediction(
            None,
            f"assuming that each move {verb} fixed cells of {self._name}, as all "
            f"{len(self._moves) + TRIALS:,} steps tried did, and that only {boards}",
            SPRITE_CHANGES if self._name == SPRITES else (self._name,),
        )

    def _board(self) -> BoardCells:
        return read_board(self._player.stage.game, self._name)

    def _after(self, move: Action) -> BoardCells:
        self._player.stage.restart()
        if not self._player.step(move):
            raise _NoFit
        return self._board()

    def _vector(self, board: BoardCells) -> Vector:
        others = (board.keys() | self._first.keys()).difference(self._cells)
        values = [board.get(cell, False) for cell in self._cells]
        if any(board.get(c) != self._first.get(c) for c in others) or {*values} - {*self._cycle}:
            raise _NoFit
        return np.array([self._cycle.index(value) for value in values])

    def _validate(self) -> None:
        rng, playing, expected = random.Random(1), False, self._start
        for _ in range(TRIALS):
            if not playing:
                self._player.stage.restart()
                expected = self._start
            index = rng.randrange(len(self._moves))
            expected = (expected + self._effects[index]) % self._modulus
            playing = self._player.step(self._moves[index])
            cleared = self._player.stage.game._score > self._player.stage.start.levels
            if cleared or (playing and not np.array_equal(self._vector(self._board()), expected)):
                raise _NoFit

    def _targets(self, entry: EnteredLevel) -> Iterator[tuple[Vector, NDArray[np.bool_]]]:
        """The plain or pictured boards that pass the win check, with the cells that it needs."""
        scratch = FreshPlay(entry).game
        passes, others = _win_check(entry, scratch), boards_of(scratch)

        def wins(vector: Vector) -> bool:
            values = (self._cycle[index] for index in vector)
            write_board(scratch, self._name, dict(zip(self._cells, values, strict=True)))
            return passes()

        for target in np.unique(list(self._candidates(list(others.values()))), axis=0):
            if wins(target):
                nudges = np.eye(len(target), dtype=np.int64)
                yield target, np.array([not wins((target + n) % self._modulus) for n in nudges])

    def _candidates(self, boards: Sequence[BoardCells]) -> Iterator[Vector]:
        for value in range(self._modulus):
            yield np.full_like(self._start, value)
            yield np.where(self._effects.any(axis=0), value, self._start)
        for board in boards:
            with suppress(_NoFit):
                yield self._vector(board)


def _win_check(entry: EnteredLevel, game: ARCBaseGame) -> Callable[[], bool]:
    checks = find_checks(SyntaxTree(ast.parse(entry.game.read())))
    if len(checks) != 1 or checks[0].owner not in (cls.__name__ for cls in type(game).__mro__):
        raise _NoFit
    function, scope = checks[0].function, dict(module_of(game))
    exec(compile(ast.Module([function], []), "<win check>", "exec"), scope)

    def passes() -> bool:
        try:
            return bool(scope[function.name](game))
        except Exception as error:
            raise _NoFit from error

    return passes
