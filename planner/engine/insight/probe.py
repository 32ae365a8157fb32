"""Reads the state that a game stands in. It is compiled with the game, or run beside it."""

from collections.abc import Callable
from typing import Any

from planner.actions import Action
from planner.compiler.hashing import sprite_facts
from planner.engine.insight.branch_distance import CONDITION, UNMET
from planner.engine.insight.checks import Transformed, Transformer
from planner.variables import VALUE_MASK, variable

type Rehearse = Callable[[Any, Action], tuple[int, bool]]

MOST_PARTS = 64
TRIAL_LENGTH = variable("length of the verdict's animation")
VERDICT = variable("part of the verdict")


class Probe:
    """Its methods run game code, so call them through the stage's `run`."""

    def __init__(
        self,
        game: Any,
        transformer: Transformer,
        checks: list[tuple[Transformed, object]],
        variables: dict[Any, tuple[int, int]] | None,
        rehearse: Rehearse,
    ) -> None:
        self._game, self._transformer, self._checks = game, transformer, checks
        self._variables, self._rehearse = variables, rehearse

    def rate(self, submit: Action | None) -> tuple[int, int, bool, list[int]]:
        """The fields of a `Rating`. With `submit`, the check is read as its animation ends."""
        sprites = self._game.current_level._sprites
        facts = sprite_facts(sprites, self._variables) if self._variables else []
        if submit is None:
            return self._cost(), 0, False, facts
        self._transformer.notes = []
        cost, frames, clears = self._verdict(submit)
        facts += [VERDICT | _digest(*part) for part in self._unmet()]
        return cost, frames, clears, [*facts, TRIAL_LENGTH | frames]

    def parts(self, submit: Action | None) -> list[tuple[int, int, int]]:
        """Each condition that does not hold: its number, its turn in a loop, and its gap."""
        self._transformer.notes = []
        self._cost() if submit is None else self._verdict(submit)
        return self._unmet()

    def _cost(self) -> int:
        return sum([transformed(owner) for transformed, owner in self._checks])

    def _verdict(self, submit: Action) -> tuple[int, int, bool]:
        try:
            frames, clears = self._rehearse(self._game, submit)
        except Exception:
            return UNMET, 0, False
        return 0 if clears else self._cost(), frames, clears

    def _unmet(self) -> list[tuple[int, int, int]]:
        turns: dict[int, int] = {}
        unmet = []
        for number, cost in self._transformer.notes or ():
            turn = turns[number] = turns.get(number, 0) + 1
            if cost:
                unmet.append((number, turn, cost % CONDITION))
        return unmet[:MOST_PARTS]


def _digest(number: int, turn: int, gap: int) -> int:
    """Unlike `hash`, it stays within the small integers that compiled code is quick with."""
    return ((number * 4099 + turn) * 8191 + gap) & VALUE_MASK
