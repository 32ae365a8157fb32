"""A play under the competition's rules that runs compiled, with the toolkit following behind."""

from contextlib import nullcontext, suppress

import numpy as np
from arcengine import FrameDataRaw

from planner.actions import RESET, Action, Observation, Status, frame_hash
from planner.compiler.errors import Raised, Refusal
from planner.worlds.catalog.source import Game
from planner.worlds.competition import MOVES_ON_LEVEL, CompetitionSession
from planner.worlds.generators import OwnGenerators
from planner.worlds.simulator.compiled import CompiledStage, build_game
from planner.worlds.simulator.session import CompiledSession
from planner.worlds.simulator.traits import uses_global_random
from planner.worlds.toolkit import next_reply

type Turn = tuple[Action, str, Status, int, object]
"""An action, with the hash of the frame, the status, the levels and the rest that was shown."""


class Diverged(Exception):
    """The toolkit does not show what the compiled game has shown."""


class ShadowedSession:
    """A `Session`. The toolkit catches up at each clear, and when it is `lag` actions behind.

    It takes over from where compiled code gives up. Any call may raise `Diverged`.
    If it `films`, it keeps up `reply`, and confirms every frame of an animation.
    """

    def __init__(self, game: Game, lag: float, compiled: bool = True, films: bool = False) -> None:
        self._generators = OwnGenerators() if uses_global_random(game) else nullcontext()
        self.compiled: CompiledSession | None = None
        with self._generators:
            self.toolkit = CompetitionSession(game)
            with suppress(Refusal):
                if compiled:
                    self._stage = CompiledStage(build_game(game), self.toolkit)
                    self.compiled = CompiledSession(self._stage)
        self.last, self.level_count = self.toolkit.last, self.toolkit.level_count
        self.reply, self._films = self.toolkit.reply, films
        self.turns: list[Turn] = []
        self.confirmed, self._lag = 0, lag
        """How many of the turns the toolkit has played."""

    def step(self, action: Action) -> Observation:
        seen = self.compiled and self._step_compiled(self.compiled, action)
        if not seen:
            self.leave_compiled()
            seen, self.reply = self._step_toolkit(action), self.toolkit.reply
        self.turns.append(self._turn(action, seen, self.reply))
        if seen.levels != self.last.levels or len(self.turns) - self.confirmed >= self._lag:
            try:
                self.confirm()
            except BaseException:
                self.turns.pop()  # No clear goes unconfirmed.
                raise
        self.last = seen
        return seen

    def confirm(self) -> None:
        for turn in self.turns[self.confirmed :]:
            if self._turn(turn[0], self._step_toolkit(turn[0]), self.toolkit.reply) != turn:
                raise Diverged(f"action {self.confirmed:,} ({turn[0]})")

    def leave_compiled(self) -> None:
        self.confirm()
        self.compiled = None

    def _step_toolkit(self, action: Action) -> Observation:
        with self._generators:
            seen = self.toolkit.step(action)
        self.confirmed += 1
        return seen

    def _step_compiled(self, compiled: CompiledSession, action: Action) -> Observation | None:
        """None leaves it to the toolkit, which knows best what a step that raises leaves."""
        try:
            if action == RESET and not self._stage.run(getattr, self._stage.game, MOVES_ON_LEVEL):
                self.reply = self.reply.model_copy(update={"full_reset": False})
                return self.last
            if self._films:
                frames, is_restart = compiled.film(action)
                self.reply = next_reply(self.reply, action, compiled.last, frames, is_restart)
            else:
                compiled.step(action)
        except (Refusal, Raised):
            return None
        return None if compiled.last.status is Status.RAISED else compiled.last

    def _turn(self, action: Action, seen: Observation, reply: FrameDataRaw) -> Turn:
        film = self._films and (frame_hash(np.array(reply.frame, np.int8)), reply.full_reset)
        return action, frame_hash(seen.grid), seen.status, seen.levels, (seen.available, film)
