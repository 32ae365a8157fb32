"""The player as an agent of the ARC-AGI-3-Agents framework, which it need not import."""

import functools
import time
from typing import Any

import numpy as np
from arcengine import FrameData, GameAction, GameState

from planner.actions import CLICK, RESET, Action, Observation
from planner.live.player import Player
from planner.worlds.remote.session import glance
from planner.worlds.toolkit import GAME_ACTIONS, STATUSES

MOST_FAILURES = 10
"""Requests in a row that may fail before the agent gives its game up."""


class PlannerAgent:
    """Mix in ahead of the framework's base class: `class MyAgent(PlannerAgent, Agent)`."""

    MAX_ACTIONS = 5000
    SEED = 0

    # The framework provides these.
    arc_env: Any
    _convert_raw_frame_data: Any

    _chosen = RESET
    _sent = 0
    _failures = 0

    @functools.cached_property
    def player(self) -> Player:
        return Player(self.SEED)

    def is_done(self, frames: list[FrameData], latest_frame: FrameData) -> bool:
        spent = self._sent >= self.MAX_ACTIONS  # The framework's own loop allows one more.
        return latest_frame.state is GameState.WIN or spent or self._failures >= MOST_FAILURES

    def choose_action(self, frames: list[FrameData], latest_frame: FrameData) -> GameAction:
        self._chosen = chosen = self._choose(latest_frame)
        self._sent += 1
        action = GAME_ACTIONS[chosen.id]
        if chosen.id == CLICK:
            action.set_data({"x": chosen.x, "y": chosen.y})
        return action

    def do_action_request(self, action: GameAction) -> Any:
        """Send this agent's own click: every thread shares the data kept on `GameAction`."""
        data = {"x": self._chosen.x, "y": self._chosen.y} if action.value == CLICK else {}
        reply = self.arc_env.step(action, data=data)
        if reply is None:
            time.sleep(0.05 * 2**self._failures)
        self._failures = self._failures + 1 if reply is None else 0
        return self._convert_raw_frame_data(reply or self.arc_env.observation_space)

    def _choose(self, frame: FrameData) -> Action:
        if frame.state is GameState.NOT_PLAYED or not frame.frame:
            return RESET
        grid = np.array(frame.frame[-1], dtype=np.int8)
        status, available = STATUSES[frame.state], tuple(frame.available_actions)
        seen = Observation(grid, status, frame.levels_completed, available, len(frame.frame))
        if not self._failures:
            return self.player.choose(seen)
        # The frame is stale. Ask for a new one; if that keeps failing, the attempt may be over.
        self.player.lose_track()
        return glance(seen) if self._failures % 3 else RESET
