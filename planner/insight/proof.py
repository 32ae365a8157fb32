"""Breadth-first search over exact states, which proves a path shortest or a level unwinnable."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from arcengine import ARCBaseGame

from planner.actions import CLICK, RESET, SIZE, Action, Route, Status
from planner.insight.clicks import clicks_on
from planner.insight.exact import Opaque, exact_state
from planner.worlds.simulator.stage import Simulator

EVERY_CLICK = [Action(CLICK, x, y) for y in range(SIZE) for x in range(SIZE)]
MOST_STATES = 300_000


class Moves(StrEnum):
    """The moves that a proof covers. Each set has the offered keys and the level reset."""

    ALL = "all moves"
    SPRITES = "keys, a click on each sprite and the path's clicks"


class Proof(NamedTuple):
    route: Route | None
    """A shortest path, or None if there is none within the limit."""
    states: int


class Unproved(Exception):
    """Says why the search proves nothing."""


class Prover:
    """Searches one level. `raised` hears of each path whose last action makes the game raise."""

    def __init__(self, stage: Simulator, source: bytes, raised: Callable[[Route], None]) -> None:
        self._stage, self._raised = stage, raised
        self._reads_action_count = b"_action_count" in source

    def search(self, moves: Moves, deadline: float, known: Route | None = None) -> Proof:
        """Try every move in every state, up to one action short of `known`."""
        stage = self._stage
        stage.restart()
        if stage.save() is None:
            raise Unproved("the game cannot be restored from snapshots")
        clicks = [action for action in known or () if action.id == CLICK]
        seen = {self._state()}
        queue: deque[tuple[object, bytes, Route]] = deque([(stage.save(), self._state(), ())])
        while queue and (known is None or len(queue[0][2]) + 1 < len(known)):
            snapshot, state, path = queue.popleft()
            stage.load(snapshot)
            if self._state() != state:
                raise Unproved("a snapshot does not bring back the whole state")
            for action in _moves(stage.game, moves, clicks):
                if time.monotonic() > deadline or len(seen) > MOST_STATES:
                    limit = "states" if len(seen) > MOST_STATES else "time"
                    raise Unproved(f"out of {limit} at depth {len(path)}, {len(seen):,} states")
                stage.load(snapshot)
                if self._clears((*path, action)):
                    return Proof((*path, action), len(seen))
                if (reached := self._state()) not in seen:
                    seen.add(reached)
                    queue.append((stage.save(), reached, (*path, action)))
        return Proof(None, len(seen))

    def _clears(self, path: Route) -> bool:
        """Play the last action. The toolkit plays on after a game raises, and so does the proof."""
        seen = self._stage.step(path[-1])
        if seen.status is Status.RAISED:
            self._raised(path)
        return seen.levels > self._stage.start.levels or seen.status is Status.WON

    def _state(self) -> bytes:
        try:
            return exact_state(self._stage.game, self._reads_action_count)
        except Opaque as error:
            raise Unproved(str(error)) from error


def _moves(game: ARCBaseGame, moves: Moves, clicks: Sequence[Action]) -> list[Action]:
    resets = [RESET] if game._action_count else []  # Otherwise it restarts the whole game.
    if game._state.name == "GAME_OVER":
        return resets
    keys = [Action(number) for number in game._available_actions if number not in (0, CLICK)]
    if CLICK not in game._available_actions:
        return keys + resets
    if moves is Moves.ALL:
        return keys + EVERY_CLICK + resets
    return [
        *keys,
        *dict.fromkeys([*clicks, *clicks_on(game, game.current_level._sprites)]),
        *resets,
    ]
