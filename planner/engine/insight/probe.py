"""Reads the state that a game stands in. It is compiled with the game, or run beside it."""

from collections.abc import Callable
from typing import Any

from planner.actions import Action
from planner.compiler.hashing import sprite_facts
from planner.engine.insight.branch_distance import CONDITION, DISORDER, STRAYS, UNMET, UNMET_CELLS
from planner.engine.insight.checks import Bound, Transformer
from planner.variables import VALUE_MASK, variable

type Rehearse = Callable[[Any, Action], tuple[int, bool]]

MOST_PARTS = 64
UNSET_FLAG = CONDITION + 24
"""So that setting a flag counts for more than standing where it would help."""
TRIAL_LENGTH = variable("length of the verdict's animation")
ATOMS = variable("set of unmet goal parts")
"""Its fact comes first."""
VERDICT = variable("part of the verdict")


class Probe:
    """Its methods run game code, so call them through the stage's `run`."""

    def __init__(
        self,
        game: Any,
        transformer: Transformer,
        checks: list[Bound],
        variables: dict[Any, tuple[int, int]] | None,
        rehearse: Rehearse,
    ) -> None:
        self._game, self._transformer, self._checks = game, transformer, checks
        self._variables, self._rehearse = variables, rehearse

    def rate(self, submit: Action | None) -> tuple[int, int, bool, list[int], int, list[int]]:
        """The fields of a `Rating`. With `submit`, the check is read as its animation ends."""
        facts = []
        if self._variables:
            facts = sprite_facts(self._game.current_level._sprites, self._variables)
        self._transformer.atoms = UNMET_CELLS[0] = DISORDER[0] = 0
        STRAYS.clear()
        if submit is None:
            cost, frames, clears = self._cost(), 0, False
        else:
            self._transformer.notes = []
            cost, frames, clears = self._verdict(submit)
            facts += [VERDICT | _digest(*part) for part in self._unmet()]
            facts.append(TRIAL_LENGTH | frames)
        atoms = (self._transformer.atoms ^ UNMET_CELLS[0]) & VALUE_MASK
        return cost, frames, clears, [ATOMS | atoms, *facts], DISORDER[0], STRAYS[:]

    def parts(self, submit: Action | None) -> list[tuple[int, int, int]]:
        """Each condition that does not hold: its number, its turn in a loop, and its gap."""
        self._transformer.notes = []
        self._cost() if submit is None else self._verdict(submit)
        return self._unmet()

    def _cost(self, is_at_rest: bool = True) -> int:
        """Within an animation a flag that is set may only mean that it is playing."""
        total = 0
        for transformed, owner, gates in self._checks:
            if not (gates and is_at_rest and self._is_any_set(gates)):
                total += transformed(owner) + UNSET_FLAG * bool(gates)
        return total

    def _is_any_set(self, gates: list[Bound]) -> bool:
        notes, self._transformer.notes = self._transformer.notes, None
        is_set = 0 in [transformed(owner) for transformed, owner, _ in gates]
        self._transformer.notes = notes
        return is_set

    def _verdict(self, submit: Action) -> tuple[int, int, bool]:
        try:
            frames, clears = self._rehearse(self._game, submit)
        except Exception:
            return UNMET, 0, False
        return 0 if clears else self._cost(False), frames, clears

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
