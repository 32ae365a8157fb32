"""One play of one game by the user's agent, in a supervised process."""

import gc
import json
import math
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from planner.actions import RESET, Action, Observation, Status
from planner.errors import PlannerError
from planner.files import trying_to
from planner.findings import Stop
from planner.results.reasoning import save_reasoning
from planner.results.solution import Scorecard, Solution, solution_path
from planner.results.tables import counted
from planner.results.verify import scorecard_of
from planner.runs.agents.framework import run_framework_agent
from planner.runs.agents.loading import NO_AGENT, OwnAgent
from planner.runs.play import Play, Rules, checked
from planner.runs.simulator import as_action
from planner.worlds.catalog.source import Game
from planner.worlds.remote.action_log import ActionLog, LoggedAction
from planner.worlds.simulator.shadowed import Diverged, ShadowedSession, Turn
from planner.worlds.supervised_process import Hung, explain

LOG_FILE = "agent.log"
LAG = 500
"""The most actions that wait to be confirmed."""
HEAD_START, SLOW = 1.0, 0.002
"""Seconds in all, and for each action. An agent that thinks longer gains nothing from compiled
code, so it moves to the toolkit, where no play has to be repeated."""
GRACE = 3.0
"""Seconds for a hung agent to let go, before its process is ended."""


def play_agent(game: Game, out: Path, rules: Rules, agent: OwnAgent) -> Solution:
    gc.freeze()  # A collection would copy every page that this process shares with its parent.
    with _logging_to(solution_path(out, game.id).with_name(LOG_FILE)):
        play = _AgentPlay(game, out, rules, agent, compiled=True)
        try:
            play.run(play.drive)
        except Diverged as place:
            play = _AgentPlay(game, out, rules, agent, compiled=False)
            play.notes.append(f"played anew on the toolkit, as compiled code differed at {place}")
            play.run(play.drive)
        return checked(game, out, play.saved)


class _Over(BaseException):
    """The play has reached a limit. An agent's `except Exception` lets it pass."""


class _TurnLog(ActionLog):
    """It keeps the resets at a level's start, which the competition's rules count."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns

    def __len__(self) -> int:
        return len(self._turns)

    def levels(self, counts: Sequence[int] = ()) -> list[list[LoggedAction]]:
        levels, cleared = [list[LoggedAction]()], 0
        for action, frame, _, now_cleared, _ in self._turns:
            levels[-1].append(LoggedAction(action, frame))
            if now_cleared > cleared:
                levels, cleared = [*levels, []], now_cleared
        return levels


class _AgentPlay(Play):
    session: ShadowedSession

    def __init__(
        self, game: Game, out: Path, rules: Rules, agent: OwnAgent, compiled: bool
    ) -> None:
        lag = math.inf if rules.quick else LAG
        session = ShadowedSession(game, lag, compiled, films=agent.is_of_framework)
        blank = Solution.blank(game, agent=agent.name)
        super().__init__(session, _TurnLog(session.turns), blank, out, rules)
        self._agent, self._game_id = agent, game.id
        self._reasoning, self._unheard = list[str](), 0
        self._asked_at: float | None = None
        """Since when the agent has been thinking, if it is."""

    def drive(self) -> Stop:
        random.seed(self.rules.seed)
        np.random.seed(self.rules.seed % 2**32)
        with self._timed(), suppress(_Over):
            try:
                self._run_agent()
            except Diverged:
                raise
            except (Exception, SystemExit, Hung) as error:
                traceback.print_exc()
                is_the_agents, self._asked_at = self._asked_at is not None, None
                self.detail = _blame(error, is_the_agents)
                if is_the_agents:
                    self._confirm_the_rest()
                return Stop.FAILED
        self._confirm_the_rest()
        if stop := self.limit_reached(self._unheard):
            return stop
        self.detail = "the agent chose no further action"
        return Stop.DONE

    def send(self, action: Action, reasoning: object) -> Observation:
        session, cost, asked_at = self.session, self.cost, self._asked_at
        before, sent, self._asked_at = session.last, len(session.turns), None
        cost.seconds += time.monotonic() - asked_at if asked_at else 0
        if before.status is Status.WON:
            raise _Over
        if cost.seconds > HEAD_START + SLOW * sent:
            session.leave_compiled()
        if before.status is Status.DEAD and action != RESET:
            self._unheard += 1
        else:
            self._reasoning.append("" if reasoning is None else _as_text(reasoning))
            session.step(action)
            self.take_in(before)
        if (stop := self.limit_reached(self._unheard)) and stop is not Stop.WON:
            raise _Over
        self._asked_at = time.monotonic()
        return session.last

    def figures(self) -> dict[str, Any]:
        session, notes = self.session, list(self.notes)
        waiting = [turn[0] for turn in session.turns[session.confirmed :]]
        card = _with_actions(scorecard_of(session.toolkit), session.last.levels, waiting)
        if waiting:
            notes.append(f"not confirmed: the last {counted(len(waiting), 'action')}, to no clear")
        if self._unheard:
            notes.append(f"not counted: {counted(self._unheard, 'action')} after the game was over")
        return {"scorecard": card, "notes": notes}

    def save(self) -> None:
        super().save()
        save_reasoning(solution_path(self.out, self._game_id), self._reasoning[: len(self.log)])

    def _run_agent(self) -> None:
        self._asked_at = time.monotonic()
        if self._agent.is_of_framework:
            most = self.rules.max_actions
            return run_framework_agent(self._agent, self._game_id, self.session, self.send, most)
        player, seen = self._agent.seeded(self.rules.seed), self.session.last
        if not hasattr(player, "choose"):
            raise PlannerError(f"{self._agent.name} is no agent: {NO_AGENT}")
        while seen.status is not Status.WON:
            # The frame is the agent's to write on. Compiled code shows no frame before the last.
            shown = Observation(seen.grid.copy(), seen.status, seen.levels, seen.available)
            if (chosen := player.choose(shown)) is None:
                return
            seen = self.send(as_action(chosen), getattr(player, "reasoning", None))

    def _confirm_the_rest(self) -> None:
        if not self.rules.quick:
            self.session.confirm()

    @contextmanager
    def _timed(self) -> Iterator[None]:
        """Raises `Hung` in an agent that takes too long over one action, waiting included."""
        limit, is_over = self.rules.timeout, threading.Event()
        overdue = f"the agent took more than {limit:g} s for one action (--timeout)"

        def waited() -> float:
            return time.monotonic() - asked_at if (asked_at := self._asked_at) else 0.0

        def break_in(*_: object) -> None:
            if waited() > limit:
                raise Hung(overdue)

        def watch() -> None:
            while not is_over.wait(min(limit / 4, 1)):
                if waited() > limit + GRACE:  # It has caught the exception.
                    self.stop, self.detail = Stop.FAILED, overdue
                    self.save()
                    os._exit(1)
                if waited() > limit:
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR2)

        signal.signal(signal.SIGUSR2, break_in)
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            self._asked_at = None
            is_over.set()


def _blame(error: BaseException, is_the_agents: bool) -> str:
    if not is_the_agents or isinstance(error, Hung):
        return explain(error)
    if isinstance(error, SystemExit):
        return f"the agent called sys.exit({error.code!r:.100})"
    return f"the agent failed: {explain(error)}"


def _as_text(reasoning: Any) -> str:
    if isinstance(reasoning, str):
        return reasoning
    try:
        return json.dumps(reasoning, ensure_ascii=False, indent=1, default=str)
    except (TypeError, ValueError):  # Its keys may be of any type, and it may hold itself.
        return str(reasoning)


def _with_actions(card: Scorecard, level: int, actions: Sequence[Action]) -> Scorecard:
    """Those that clear nothing change the counts alone."""
    by_level = [n + len(actions) * (index == level) for index, n in enumerate(card.level_actions)]
    return card.but(
        actions=card.actions + len(actions),
        resets=card.resets + actions.count(RESET),
        level_actions=by_level,
    )


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """What the agent prints, and its traceback. A file that stays empty is removed."""
    with trying_to(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        log = path.open("a", buffering=1, encoding="utf-8", errors="replace")
    for stream in 1, 2:
        os.dup2(log.fileno(), stream)
    sys.stdout = sys.stderr = log
    try:
        yield
    finally:
        log.flush()
        if not path.stat().st_size:
            path.unlink()
