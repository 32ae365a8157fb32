"""Plays of an unmodified game through the toolkit's wrapper and scorecard, always offline."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np
from arcengine import ActionInput, FrameDataRaw, GameAction, GameState

from planner.actions import CLICK, RESET, Action, Grid, Observation, Status
from planner.errors import PlannerError, one_line
from planner.worlds.catalog.source import Game, instantiate


@contextmanager
def environment(name: str, value: str) -> Iterator[None]:
    """Set one of the variables that the toolkit obeys, for the length of a call."""
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


# Importing the toolkit would load any .env in the current folder. Import it through this module.
with environment("PYTHON_DOTENV_DISABLED", "1"):
    import arc_agi as arc_agi

logging.getLogger("arc_agi.scorecard").setLevel(logging.ERROR)  # It writes to stdout.

GAME_ACTIONS = {action.value: action for action in GameAction}
STATUSES = {
    GameState.NOT_PLAYED: Status.PLAYING,
    GameState.NOT_FINISHED: Status.PLAYING,
    GameState.GAME_OVER: Status.DEAD,
    GameState.WIN: Status.WON,
}
GAME_STATES = {status: state for state, status in STATUSES.items()}


class Session(Protocol):
    """A game in progress, local or remote, already at its first frame."""

    last: Observation
    level_count: int

    def step(self, action: Action) -> Observation:
        """Send one action as it is, RESET included."""


class LocalSession:
    """A fresh game with a scorecard of its own. `record` is a folder for the recording.

    With `level_resets`, no RESET before the win restarts the whole game, as in a competition.
    """

    def __init__(
        self, game: Game, seed: int = 0, record: Path | None = None, level_resets: bool = False
    ) -> None:
        self._level_resets = "true" if level_resets else "false"
        self.is_entered_directly = game.start_level > 0
        self._log = ErrorLog("toolkit")
        self._cards = arc_agi.ScorecardManager()
        self._card = self._cards.new_scorecard(None, None, "", None)
        self._info = arc_agi.EnvironmentInfo(
            game_id=game.id,
            baseline_actions=list(game.baselines),
            local_dir=str(game.source.parent),
        )

        class FreshWrapper(arc_agi.LocalEnvironmentWrapper):
            # The toolkit caches game classes, and with them any state kept in their modules.
            def _load_game_class(self, seed: int = 0) -> None:
                self._game = instantiate(game, seed)

        with environment("ONLY_RESET_LEVELS", "false"):
            self.env = FreshWrapper(
                self._info,
                self._log,
                self._card,
                seed=seed,
                save_recording=record is not None,
                recordings_dir=str(record),
                scorecard_manager=self._cards,
            )
        self._record = record
        self._check_recording()
        first = self.env.observation_space
        if first is None:
            raise PlannerError(f"{game.source} does not start: {self.error}")
        self.level_count: int = first.win_levels
        self.reply: FrameDataRaw = first
        """The toolkit's last answer, with every frame of the animation."""
        self.last = observe(first)

    @property
    def error(self) -> str:
        """What the game last raised."""
        return self._log.last

    def step(self, action: Action) -> Observation:
        if action == RESET:
            with environment("ONLY_RESET_LEVELS", self._level_resets):
                reply = self.env.reset()
        else:
            reply = self.env.step(GAME_ACTIONS[action.id], data=_data_of(action))
        self._check_recording()
        if reply is None:
            self.last = self.last._replace(status=Status.RAISED, frames=0)
        elif not reply.frame:  # A finished game hears only RESET.
            self.last = self.last._replace(status=STATUSES[reply.state], frames=0)
        else:
            self.reply, self.last = reply, observe(reply)
        return self.last

    def _check_recording(self) -> None:
        if error := self._log.unrecorded:
            raise PlannerError(f"cannot record to {self._record}: {error}")

    def scorecard(self) -> arc_agi.EnvironmentScorecard:
        card = self._cards.get_scorecard(self._card, "")
        assert card is not None
        return arc_agi.EnvironmentScorecard.from_scorecard(card, [self._info])


def observe(reply: FrameDataRaw) -> Observation:
    grid: Grid = np.array(reply.frame[-1], dtype=np.int8, order="C")
    available = tuple(reply.available_actions)
    seen = Observation(
        grid, STATUSES[reply.state], reply.levels_completed, available, len(reply.frame)
    )
    return seen._replace(previous=np.array(reply.frame[-2], np.int8)) if seen.frames > 1 else seen


def next_reply(
    last: FrameDataRaw, action: Action, seen: Observation, frames: list[Grid], is_restart: bool
) -> FrameDataRaw:
    """What the toolkit would answer to an action that was played elsewhere."""
    news = {
        "state": GAME_STATES[seen.status],
        "levels_completed": seen.levels,
        "action_input": ActionInput(id=GAME_ACTIONS[action.id], data=_data_of(action)),
        "full_reset": is_restart,
        "available_actions": list(seen.available),
    }
    reply = last.model_copy(update=news)
    reply.frame = [frame.copy() for frame in frames]
    return reply


def _data_of(action: Action) -> dict[str, int]:
    return {"x": action.x, "y": action.y} if action.id == CLICK else {}


class ErrorLog(logging.Logger):
    """The toolkit swallows a game's exceptions and logs them. This keeps the last, silently."""

    last = ""
    unrecorded = ""
    """Why the recorder could not write, which the toolkit swallows too."""

    def handle(self, record: logging.LogRecord) -> None:
        if (error := sys.exception()) is not None:
            self.last = one_line(error)
            if "recording file" in str(record.msg).partition(":")[0]:
                self.unrecorded = getattr(error, "strerror", None) or self.last
