"""A play over HTTP that survives lost replies, and never repeats an action on a guess."""

from enum import Enum, auto
from typing import Any

import numpy as np
from arcengine import GameState

from planner.actions import CLICK, RESET, SIZE, Action, Observation, Status
from planner.errors import PlannerError
from planner.worlds.remote.action_log import ActionLog
from planner.worlds.remote.card import Card, ServerCount
from planner.worlds.remote.client import Answer, CutOff, TimedOut, Unanswered
from planner.worlds.toolkit import STATUSES

LOOKS = 9
"""At the scorecard, for an action that may be on its way. The waits add up to 25 s."""
MOST_TIME_OUTS = 2
"""In a row. A game that hangs must be given up before its card has been idle for 15 minutes."""


class Fate(Enum):
    """What became of an action."""

    ANSWERED = auto()
    UNSEEN = auto()  # The scorecard counted it, but its frame is lost.
    UNKNOWN = auto()  # Competition rules hide the scorecard.


class RemoteSession:
    """A new play on `card`.

    `step` hides lost replies at the price of repeating the attempt so far. Where actions are
    scored, `send` is cheaper.
    """

    def __init__(self, card: Card, game_id: str) -> None:
        self.card, self.game_id = card, game_id
        first = card.open_play(game_id)
        self.last = _observe(first)
        self.guid: str = first["guid"]
        card.plays[game_id] = self.guid
        self.level_count: int = first["win_levels"]
        self.log = ActionLog()
        self._counted = self._time_outs = 0
        self._attempt: list[Action] = []
        """The actions since the level last stood at its start."""
        self._start = self.last
        """The latest first frame of a level that was seen."""

    @property
    def at_start(self) -> bool:
        """Whether the level has heard no move, so that a RESET would restart the whole game."""
        return not self._attempt

    def step(self, action: Action) -> Observation:
        self.card.require_time()
        level = self.last.levels
        for _ in self.card.server.attempts():
            fate = self._deliver(action)
            if fate is Fate.ANSWERED or self.last.status is Status.WON:
                return self.last
            if fate is Fate.UNKNOWN:
                raise PlannerError("a reply was lost, and competition rules hide what became of it")
            if self.last.levels > level or action == RESET:
                self._deliver(glance(self.last))  # A RESET sent now would restart the whole game.
                action = RESET
            else:
                for earlier in [RESET, *self._attempt[:-1]]:  # Their frames are not needed.
                    self._deliver(earlier)
        raise PlannerError(f"{self.card.server.url} keeps losing replies")

    def send(self, action: Action) -> bool:
        """Send `action`. False if its reply was lost, and `last` is the frame of a later one."""
        if self._deliver(action) is Fate.ANSWERED:
            return True
        self.log.intent = "recover from a lost reply"
        self._find_bearings()
        return False

    def _deliver(self, action: Action) -> Fate:
        """Have `action` applied once at most: it is resent only if the card does not count it."""
        body: dict[str, Any] = {"game_id": self.game_id, "guid": self.guid}
        if action.id == CLICK:
            body |= {"x": int(action.x), "y": int(action.y)}
        if action == RESET:
            body["card_id"] = self.card.id
        path = f"cmd/ACTION{action.id}" if action.id else "cmd/RESET"
        resent = False
        for _ in self.card.server.attempts():
            try:
                answer = self.card.server.send(path, body)
            except Unanswered as error:
                if fate := self._trace(action, cause := error):
                    return fate
                resent = True
                continue
            self._time_outs = 0
            self._hear(action, answer)
            if resent:
                self._require_same_count(action)
            return Fate.ANSWERED
        raise PlannerError(f"{self.card.server.url} keeps failing: {cause}")

    def _trace(self, action: Action, cause: Unanswered) -> Fate | None:
        """What became of an action that got no reply. None if it did not arrive.

        One that may still be on its way gets time to land, as nothing must overtake it.
        """
        for _ in self.card.server.attempts(LOOKS if isinstance(cause, CutOff) else 1):
            tally = self.card.tally(self.game_id, self.guid)
            if tally and tally.actions != self._counted:
                fate = self._infer(action, tally)
                self._require_same_count(action, tally)
                return fate
        if tally is None:
            self.log.doubt(action)
        self._time_outs += isinstance(cause, TimedOut)
        if self._time_outs >= MOST_TIME_OUTS:
            raise PlannerError(f"{self.card.server.url} keeps timing out on {self.game_id}")
        return Fate.UNKNOWN if tally is None else None

    def _require_same_count(self, action: Action, tally: ServerCount | None = None) -> None:
        """No wait is sure to be long enough. A play that we no longer know must not go on."""
        tally = tally or self.card.tally(self.game_id, self.guid)
        if tally and tally.actions > self._counted:
            raise PlannerError(f"{action} reached the server so late that it was applied twice")

    def _find_bearings(self) -> None:
        """Spend an action to make `last` true again after a lost reply."""
        for _ in self.card.server.attempts():
            if self.card.competition:
                # The one action whose result does not depend on what went before.
                fate = self._deliver(RESET)
            elif self.last.status is Status.WON:
                return
            else:
                fate = self._deliver(glance(self.last))
            if fate is Fate.ANSWERED:
                return
        raise PlannerError(f"{self.card.server.url} keeps losing replies")

    def _hear(self, action: Action, answer: Answer) -> None:
        if answer.status == 200:
            seen = _observe(answer.body)
            if self.card.competition and seen.levels < self.last.levels:
                # Only a won game restarts under these rules, so a lost action won it.
                seen = self.last._replace(status=Status.WON, levels=self.level_count)
            self._advance(action, seen)
            if not self._attempt:
                self._start = seen
        elif isinstance(answer.body, dict) and "NOT_STARTED" in str(answer.body.get("error")):
            # The answer both to a game that raised and to an action sent to a finished one.
            if self.last.status is Status.PLAYING and not self.last.frames:
                self.last = self.last._replace(status=Status.DEAD)
            elif self.last.status in (Status.PLAYING, Status.RAISED):
                self.last = self.last._replace(status=Status.RAISED, frames=0)
                self._attempt.append(action)
                self.log.add(action, self.last)
        else:
            raise self.card.server.refusal(f"{action} in {self.game_id}", answer)

    def _infer(self, action: Action, tally: ServerCount) -> Fate:
        """Account for an action that was applied, though its reply never came."""
        if action == RESET and self._start.levels == tally.levels:
            self._advance(action, self._start)
            return Fate.ANSWERED
        # A card goes on saying GAME_OVER after a reset, so only its WIN can be believed.
        status = Status.WON if tally.state == GameState.WIN.name else Status.PLAYING
        self._advance(action, self.last._replace(status=status, levels=tally.levels, frames=0))
        return Fate.UNSEEN

    def _advance(self, action: Action, seen: Observation) -> None:
        restarted = action == RESET and (not self._attempt or self.last.status is Status.WON)
        self._counted = 0 if restarted else self._counted + 1
        if action == RESET or seen.levels != self.last.levels:
            self._attempt = []
        else:
            self._attempt.append(action)
        self.log.add(action, seen)
        self.last = seen


def glance(last: Observation) -> Action:
    """An action sent only for its frame: the likeliest to do nothing."""
    return Action(next(i for i in (CLICK, *last.available) if i in last.available))


def _observe(body: dict[str, Any]) -> Observation:
    try:
        last = [np.array(each, dtype=np.int8).reshape(SIZE, SIZE) for each in body["frame"][-2:]]
        status = STATUSES[GameState[body["state"]]]
        available = tuple(body["available_actions"])
        seen = Observation(
            last[-1], status, body["levels_completed"], available, len(body["frame"])
        )
        return seen._replace(previous=last[0]) if seen.frames > 1 else seen
    except (LookupError, TypeError, ValueError, OverflowError):
        raise PlannerError("the server's reply is not an ARC-AGI-3 frame") from None
