"""The moves of a proof that must be held against CPython before anything is claimed."""

import random
from collections.abc import Callable, Iterable, Sequence

from planner.actions import CLICK, SIZE, Action, Route
from planner.compiler.errors import Difference
from planner.compiler.library.proving import CLEARS, GOES_ON_AFTER_RAISING
from planner.engine.proofs.game import ExactGame
from planner.engine.proofs.structures import Rules
from planner.worlds.native import unpack_action
from planner.worlds.simulator.witness import MILE

FOR_A_DISTANCE, FOR_NO_WAY = 250_000, 1_500_000
"""What the sample may cost, roughly in microseconds. A small proof is run whole for that."""
FOR_A_STEP = 1
"""More, for each step of the proof."""
MOST_STATES, FIRST_BATCH, OTHER_CLICKS = 4096, 16, 4
MOVES_AT_ONCE = 8
"""From one state, since getting there is most of the cost."""


class Checks:
    """All that ran something new, in any proof about the game, and a sample of the others."""

    def __init__(self, game: ExactGame, routes: Sequence[Route], goal: int) -> None:
        self._game, self._index = game, len(routes)
        self._milestones = {tuple[Action, ...](): game.entry(routes)}
        self._validator, self._rules = game.validator(routes), Rules(goal=goal, floor=-1)
        self._chance, self._batch = random.Random(0), list[Route]()
        self._sampled = self._sampling_cost = 0
        self.note((), 0)
        self.clear()

    @property
    def cost(self) -> int:
        return self._validator.cost

    def clear(self) -> None:
        """Forgets the moves that a sample is drawn from."""
        self._states: list[tuple[Callable[[], Route], list[int]]] = []
        self._offered, self._stride = 0, 1

    def note(self, path: Route, line: int) -> None:
        self._game.due.append(lambda: self._check(path, line))

    def offer(self, way: Callable[[], Route], actions: Iterable[int]) -> None:
        """A state and its moves. An even share of all that are offered is kept."""
        self._offered += 1
        if self._offered % self._stride == 0:
            self._states.append((way, self._with_other_clicks(list(actions))))
        if len(self._states) > MOST_STATES:
            self._states, self._stride = self._states[1::2], 2 * self._stride

    def advance(self, budget: int) -> bool:
        """Makes one check, and is False if none was left. Raises `Difference`."""
        if self._game.difference:
            raise self._game.difference
        if self._game.due:
            self._game.due[0]()
            self._game.due.popleft()
            return True
        if not (batch := self._batch or self._draw(budget - self._sampling_cost)):
            return False
        self._batch, before = batch, self.cost
        self._check(batch.pop(), 0)
        self._sampled += 1
        self._sampling_cost += self.cost - before
        return True

    def finish(self, budget: int) -> None:
        while self.advance(budget):
            pass

    def _with_other_clicks(self, actions: list[int]) -> list[int]:
        """Clicks are merged by what compiled code does with them, which may be the very fault."""
        if not any(action & 7 == CLICK for action in actions):
            return actions
        cells = self._chance.sample(range(SIZE**2), OTHER_CLICKS)
        return [*actions, *(CLICK | cell << 3 for cell in cells)]

    def _draw(self, budget: int) -> list[Route]:
        """Sorted, so that the game in CPython need not go far from one to the next."""
        if budget <= 0:
            return []
        count = budget * self._sampled // self._sampling_cost if self._sampled else FIRST_BATCH
        states, drawn = [each for each in self._states if each[1]], list[Route]()
        while states and len(drawn) < count:
            way, actions = states[index := self._chance.randrange(len(states))]
            self._chance.shuffle(actions)
            drawn += [(*way(), unpack_action(action)) for action in actions[:MOVES_AT_ONCE]]
            del actions[:MOVES_AT_ONCE]
            if not actions:
                del states[index]
        return sorted(drawn, reverse=True)

    def _check(self, path: Route, line: int) -> None:
        end = self._play(path)
        try:
            if end == CLEARS:
                self._validator.check_clear(path, line)
            else:
                self._validator.check(path, end == GOES_ON_AFTER_RAISING, line=line)
        except Difference as difference:
            self._game.distrust(self._index, difference)
            raise

    def _play(self, path: Route) -> int | None:
        """Again, with nothing left out of the state. Says how the last action ends."""
        machine, milestones = self._game.machine, self._milestones
        last = max(len(path) - 1, 0) // MILE * MILE
        known = next(count for count in range(last, -1, -MILE) if path[:count] in milestones)
        machine.load(milestones[path[:known]])
        for count in range(known + MILE, last + 1, MILE):
            self._game.play(self._rules, path[count - MILE : count])
            milestones[path[:count]] = machine.save()
        return self._game.play(self._rules, path[last:])
