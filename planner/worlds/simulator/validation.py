"""Translation validation, led by coverage: compiled code is trusted where it was seen to agree.

The runtime says when a step has run a branch, raised an error or met a kind of operand for the
first time. That step's path is then played in CPython, and the game's variables are compared, since
a difference may show in no frame for a long while. So is a sample of the other steps.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from arcengine import ARCBaseGame, GameState, Level

from planner.actions import Action, Grid, Route, Status
from planner.compiler.comparison import Cells
from planner.compiler.errors import Difference, Erratic
from planner.compiler.layout import Value
from planner.compiler.machine import Machine
from planner.worlds.catalog.chance import loads_by_chance
from planner.worlds.catalog.source import Game, modules_of
from planner.worlds.simulator.stage import Tier
from planner.worlds.simulator.witness import FRAME_COST, Testimony, Witness
from planner.worlds.toolkit import LocalSession

type Differences = dict[str, list[Any]]

FRAME, EXCEPTION, CLEARED = "the frame", "whether the game raises", "the levels cleared"
STEPS_FOR_A_COST = 50
"""Compiled steps between two samples, for each microsecond that the last check has cost."""
FRESH = 8
"""So many plays must agree with each other before a difference is laid to the compiler."""
LEAST_ADDRESS = 1 << 30
"""Addresses and the times of clocks are larger than a game's own numbers."""


class Validator:
    """For a game that was copied into `machine` as `value`. Paths count from after `routes`.

    `loads_alike` says that the game is already known to be the same each time it is loaded.
    """

    def __init__(
        self,
        machine: Machine,
        value: Value,
        game: Game,
        seed: int,
        routes: Sequence[Route] = (),
        tier: Tier = Tier.FAST,
        loads_alike: bool = False,
    ) -> None:
        self._machine, self._value, self._about = machine, value, (game, seed, tuple(routes))
        self._witness, self._tier = Witness(*self._about, tier), tier
        self._is_wary = not loads_alike and loads_by_chance(game, seed)
        """One play in CPython may then agree by luck, so the first check asks several."""
        self._levels, self._is_cut_short = game.start_level + len(routes), False
        self._noise: set[str] = set()
        """The variables that differ in each play, and have not been seen to matter."""
        self.cost = 0
        """Of all checks so far, roughly in microseconds."""
        self.coverage = machine.coverage
        self.coverage.countdown = 1
        machine.watch_coverage()

    def check(
        self,
        path: Sequence[Action],
        raised: bool = False,
        grid: Grid | None = None,
        session: LocalSession | None = None,
        line: int | None = None,
    ) -> None:
        """Raises `Difference`. The machine, and any `session`, must stand at the end of `path`.

        `line` is where the last action ran something new, if that was some time ago.
        """
        coverage, began = self.coverage, self.cost
        line = coverage.line if line is None else line
        coverage.is_due = coverage.line = 0
        if session and not self._is_between_levels():
            game, last = cast(ARCBaseGame, session.env._game), session.last
            theirs = Testimony(game, last.status is Status.RAISED, last.grid)
            self.cost += FRAME_COST * len(path)
        else:
            theirs = self._ask(self._witness, path, grid)
        if self._compare(theirs, raised, grid, bool(line) or not path):
            if not self._look_again(path, raised, grid, line):
                self._take_fewer_shortcuts()
        elif self._is_wary:
            self._look_again(path, raised, grid, line)
        self._is_wary = False
        coverage.countdown = min((self.cost - began) * STEPS_FOR_A_COST, 1 << 30)

    def _look_again(
        self, path: Sequence[Action], raised: bool, grid: Grid | None, line: int
    ) -> bool:
        """Asks unmodified games. Unless it raises, it says whether they differ in harmless ways."""
        plays = (self._ask(Witness(*self._about, Tier.REPLAY), path, grid) for _ in range(FRESH))
        found = (self._compare(play, raised, grid, thorough=True) for play in plays)
        one, other = next(found), next(found)
        if one == other and (one or self._is_wary):
            other = next((each for each in found if each != one), one)
        where = f" after {place}" if (place := self._machine.place(line)) else ""
        for name in sorted(one.keys() | other.keys(), key=lambda name: (name == FRAME, name)):
            items = [*one.get(name, ()), *other.get(name, ())]
            is_harmless = all(_may_be_harmless(name, item) for item in items)
            if one.get(name) == other.get(name):
                raise Difference(f"compiled code that differs from CPython in {name}{where}")
            if name not in one or name not in other or not is_harmless:
                raise Erratic(f"a game that differs from play to play in {name}")
            self._noise.add(name)
        return bool(one or other)

    def _take_fewer_shortcuts(self) -> None:
        self._tier = Tier.REPLAY if self._tier in (Tier.PLAIN, Tier.REPLAY) else Tier.PLAIN
        self._witness = Witness(*self._about, self._tier)

    def _ask(self, witness: Witness, path: Sequence[Action], grid: Grid | None) -> Testimony:
        before = witness.cost
        said = witness.after(path, not self._is_between_levels(), draws=grid is not None)
        self.cost += witness.cost - before
        return said

    def check_clear(self, path: Sequence[Action], line: int) -> None:
        """For a machine that has stopped as soon as the last action cleared a level."""
        self._is_cut_short = True
        try:
            self.check(path, line=line)
        finally:
            self._is_cut_short = False

    def _is_between_levels(self) -> bool:
        """Compiled code stops short of the next level, unless it is told to finish the action."""
        read = self._machine.comparison().attribute
        return self._is_cut_short or bool(read(self._value, "_next_level"))

    def _compare(
        self, theirs: Testimony, raised: bool, grid: Grid | None, thorough: bool
    ) -> Differences:
        comparison, game = self._machine.comparison(), theirs.game
        if self._is_between_levels():
            ours = comparison.attribute(self._value, "_score")
            has_ended = ours > self._levels or game._state is GameState.WIN
            return {} if has_ended and game._score >= ours else {CLEARED: [game._score]}
        current = game._levels[game._current_level_index :][:1]
        comparison.is_skipped = lambda item: isinstance(item, Level) and item not in current
        for module in modules_of(game) if thorough else ():
            comparison.add_globals(module)
        comparison.add(self._value, game, "the game")
        found = comparison.run()
        self.cost += comparison.cost
        if raised != theirs.raised:
            return {EXCEPTION: [theirs.raised]}
        if not (raised or grid is None or theirs.grid is None or np.array_equal(grid, theirs.grid)):
            found[FRAME] = [theirs.grid.tobytes()]
        return {name: items for name, items in found.items() if name not in self._noise}


def _may_be_harmless(name: str, item: Any) -> bool:
    """Names, addresses and times only tell things apart, and a table may only shape an animation.

    If one does decide something, a later check finds a difference in what it decides.
    """
    if isinstance(item, frozenset):
        return all(_may_be_harmless(name, each) for each in item)
    if isinstance(item, Cells):
        return not name.endswith(("._twister", "._state"))
    return isinstance(item, str) or (isinstance(item, int | float) and item > LEAST_ADDRESS)
