"""The player as an agent of the ARC-AGI-3-Agents framework, which it need not import."""

import functools
import math
import time
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from arcengine import ActionInput, FrameData, FrameDataRaw, GameAction, GameState

from planner.actions import CLICK, RESET, Action, Observation, Status
from planner.live.lost_replies import LostReplies
from planner.live.memory import release_memory
from planner.live.player import Player
from planner.live.turns import Turns
from planner.worlds.remote.card import LIFE, TIME_TO_CLOSE
from planner.worlds.remote.session import glance
from planner.worlds.remote.transport import throttle_toolkit, unanswered
from planner.worlds.toolkit import GAME_ACTIONS, STATUSES, arc_agi

MOST_FAILURES = 10
"""Requests in a row that may fail before the agent gives its game up."""
FIRST_PAUSE = 0.05
"""Seconds after a failed request. It doubles with each one in a row."""


class _Frame(Enum):
    """What the latest frame is worth."""

    FRESH = auto()
    RAISED = auto()  # The game threw on the action that followed it.
    STALE = auto()  # An action may have been applied since.
    OVER = auto()  # It is stale, and the game now hears only RESET.


class PlannerAgent:
    """Mix in ahead of the framework's base class: `class MyAgent(PlannerAgent, Agent)`."""

    MAX_ACTIONS = 5000
    SEED = 0
    SECONDS = (LIFE - TIME_TO_CLOSE).total_seconds()
    """Wall time for all games together, from when the first agent is made."""
    GAMES_AT_ONCE = 8
    """Enough to hide a server's latency. More would only hold more players in memory."""
    RATE: float | None = None
    """Requests a minute, over all games. 0 is no limit. None is 540, or no limit on loopback."""
    RECORD_FRAMES = False
    """Whether the framework's recording holds frames as well as actions."""

    # The framework provides these.
    arc_env: Any
    frames: list[FrameData]
    recorder: Any

    _turns: ClassVar[Turns | None]
    _deadline = math.inf
    _chosen = RESET
    _latest = _Frame.FRESH
    _sent = 0
    _failures = 0
    _opening = False

    def __init_subclass__(cls) -> None:
        """The framework's first requests come after it imports its agents, before it makes any."""
        super().__init_subclass__()
        cls._turns = None
        throttle_toolkit(cls.RATE)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._lost = LostReplies()
        self._shared_turns().join(self)

    @functools.cached_property
    def player(self) -> Player:
        return Player(self.SEED)

    def main(self) -> None:
        with self._shared_turns().take(self) as self._deadline:
            try:
                super().main()  # type: ignore[misc]
            finally:
                vars(self).pop("player", None)  # The framework keeps every agent to the end.
                release_memory()

    def is_done(self, frames: list[FrameData], latest_frame: FrameData) -> bool:
        return (
            latest_frame.state is GameState.WIN
            or self._sent >= self.MAX_ACTIONS  # The framework's own loop allows one more.
            or self._failures >= MOST_FAILURES
            or time.monotonic() >= self._deadline
            or self.arc_env is None  # The toolkit could not make the game.
        )

    def choose_action(self, frames: list[FrameData], latest_frame: FrameData) -> GameAction:
        self._chosen = chosen = self._choose(latest_frame)
        self._sent += 1
        action = GAME_ACTIONS[chosen.id]
        if chosen.id == CLICK:
            action.set_data({"x": chosen.x, "y": chosen.y})
        return action

    def do_action_request(self, action: GameAction) -> FrameData:
        """Send this agent's own click: every thread shares the data kept on `GameAction`."""
        data = {"x": self._chosen.x, "y": self._chosen.y} if action.value == CLICK else {}
        reset = action is GameAction.RESET
        self._opening = self.arc_env.observation_space is None
        reply = self.arc_env.reset() if reset else self.arc_env.step(action, data=data)
        self._latest = _Frame.FRESH if reply else self._judge_failure()
        self._failures = self._failures + 1 if self._latest in (_Frame.STALE, _Frame.OVER) else 0
        if self._failures:
            time.sleep(FIRST_PAUSE * 2 ** (self._failures - 1))
        frame = self._convert_raw_frame_data(reply or self.arc_env.observation_space)
        frame.action_input = ActionInput(id=action, data=data)  # For the framework's Playback.
        return frame

    def append_frame(self, frame: FrameData) -> None:
        """Keep the latest frame alone. The framework would keep gigabytes of them."""
        if not self._opening:  # A playback gets its own opening, and would pay for a second.
            self._record(frame)
        self.frames[:] = [frame]

    def cleanup(self, scorecard: arc_agi.EnvironmentScorecard | None = None) -> None:
        """The framework calls this when the game ends, and again with the closed card."""
        super().cleanup(scorecard)  # type: ignore[misc]
        if scorecard and hasattr(self, "recorder"):
            for run in (run for game in scorecard.environments for run in game.runs):
                if run.guid == self.frames[-1].guid:
                    self._lost.settle(Path(self.recorder.filename), run.actions)

    def _record(self, frame: FrameData) -> None:
        """An action that the server refused was not counted. One with no reply may have been."""
        if self._latest is _Frame.STALE:
            self._lost.add(frame)
        elif self._latest is _Frame.FRESH:
            recorded = frame if self.RECORD_FRAMES else frame.model_copy(update={"frame": []})
            super().append_frame(recorded)  # type: ignore[misc]
            self._lost.answered += 1

    def _convert_raw_frame_data(self, raw: FrameDataRaw | None) -> FrameData:
        if raw is None:  # The game's opening failed, so it is still to be reset.
            return FrameData(levels_completed=0, win_levels=0)
        fields = raw.model_dump(exclude={"action_input"})
        return FrameData(frame=[grid.tolist() for grid in raw.frame], **fields)

    @classmethod
    def _shared_turns(cls) -> Turns:
        if cls._turns is None:
            cls._turns = Turns(cls.SECONDS, cls.GAMES_AT_ONCE)
            throttle_toolkit(cls.RATE)  # Of all the classes defined, this is the one that plays.
        return cls._turns

    def _judge_failure(self) -> _Frame:
        if unanswered():
            return _Frame.STALE
        # A server says the same of a game that threw and of one that is over.
        return _Frame.OVER if self._failures else _Frame.RAISED

    def _choose(self, frame: FrameData) -> Action:
        if frame.state is GameState.NOT_PLAYED or not frame.frame:
            return RESET
        grid = np.array(frame.frame[-1], dtype=np.int8)
        status, available = STATUSES[frame.state], tuple(frame.available_actions)
        seen = Observation(grid, status, frame.levels_completed, available, len(frame.frame))
        if seen.frames > 1:
            seen = seen._replace(previous=np.array(frame.frame[-2], dtype=np.int8))
        if self._latest is _Frame.FRESH:
            return self.player.choose(seen)
        if self._latest is _Frame.RAISED:
            return self.player.choose(seen._replace(status=Status.RAISED, frames=0))
        self.player.lose_track()
        # A RESET on a guess could restart the whole game, so wait until the server asks for one.
        return RESET if self._latest is _Frame.OVER else glance(seen)
