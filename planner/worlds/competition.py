"""The competition's rule for RESET, on a local game.

It restarts the level. Where the engine would restart the whole game instead, at a level's start,
it has no effect. It counts as an action either way.
"""

from typing import Any

from planner.actions import RESET, Action, Observation
from planner.worlds.toolkit import LocalSession, observe

MOVES_ON_LEVEL = "_action_count"
"""The engine's count of the actions since the level was last set up. The rule goes by it."""


def is_reset_idle(game: Any) -> bool:
    return not getattr(game, MOVES_ON_LEVEL)


class CompetitionSession(LocalSession):
    """Answers and counts each action as the toolkit's server does in competition mode."""

    def step(self, action: Action) -> Observation:
        if action != RESET or not is_reset_idle(self.env._game):
            return super().step(action)
        self.reply = self.reply.model_copy(update={"full_reset": False})
        self._cards.update_scorecard(self.reply.guid or "", self.reply, full_reset=False)
        self.last = observe(self.reply)
        return self.last
