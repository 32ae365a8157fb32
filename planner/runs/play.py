"""Meeting each game once, locally or on a server, and saving every action sent."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat, takewhile
from pathlib import Path
from typing import Any

from planner.actions import Action, Observation, Status, frame_hash
from planner.errors import PlannerError
from planner.findings import Access, Cost, Stop
from planner.live.player import Player
from planner.live.policy import Policy
from planner.results.solution import (
    Budget,
    Kind,
    Level,
    Moment,
    Solution,
    load_solution,
    save_solution,
    solution_path,
)
from planner.results.tables import counted
from planner.results.verify import scorecard_of, verify
from planner.runs.batch import Watcher
from planner.runs.folder import claim
from planner.runs.submit import with_figures
from planner.runs.tickets import save_ticket, ticket_path
from planner.version import VERSION
from planner.worlds.catalog.source import PLACEHOLDER, Game, kind_of_baselines
from planner.worlds.remote.action_log import ActionLog
from planner.worlds.remote.card import Card
from planner.worlds.remote.session import RemoteSession
from planner.worlds.supervised_process import Hung, explain
from planner.worlds.toolkit import LocalSession, Session

SAVE_EVERY = 30.0
"""Seconds between saves while no level is cleared."""
NO_REPLAY = "this play does not replay"
LABELS: dict[str, Any] = {"access": Access.API, "kind": Kind.FIRST_CONTACT}


@dataclass(frozen=True)
class Rules:
    """How to play each game."""

    max_actions: int = 5000
    seed: int = 0
    """Seeds the policy."""
    policy: Callable[[int], Policy] = Player
    level_cap: float | None = None
    """The most actions on a level, as a multiple of its baseline."""
    timeout: float = 300.0
    """Seconds for one choice of the user's agent."""
    quick: bool = False
    """Leave an agent's actions after its last clear unconfirmed."""


def play_local(game: Game, out: Path, rules: Rules) -> Solution:
    """Runs the game's code in this process. `play_batch` supervises it."""
    session = LocalSession(game)
    play = Play(session, ActionLog(), Solution.blank(game), out, rules)

    def send(action: Action) -> bool:
        play.log.add(action, session.step(action))
        return True

    play.run(partial(play.follow_policy, send))
    return checked(game, out, play.saved)


def checked(game: Game, out: Path, solution: Solution) -> Solution:
    """With a note, which is saved, unless its levels replay on a fresh game."""
    if solution.levels and (fault := verify(game, solution.but(unfinished=())).fault):
        solution = solution.but(notes=[*solution.notes, f"{NO_REPLAY}: {fault}"])
        save_solution(out, solution)
    return solution


def play_remote(
    card: Card, game_ids: Sequence[str], out: Path, rules: Rules, watcher: Watcher | None = None
) -> list[Solution]:
    """Play on `card` and close it. Results are saved before that, and again with its figures.

    Each game gets an equal share of what is left of the card's life. A competition's card stays
    open if an interrupt or an error leaves games unplayed, as closing it would forfeit them.
    """
    plays: dict[str, Play] = {}
    unopened, inherited = [], dict(card.plays)
    try:
        with suppress(_GamesLeft), card:
            save_ticket(out, card)
            for done, game_id in enumerate(game_ids):
                blank = Solution(game_id=game_id, planner_version=VERSION, levels=(), **LABELS)
                try:
                    session = RemoteSession(card, game_id)
                except PlannerError as error:
                    unopened.append(blank.but(stop=Stop.FAILED, detail=str(error)))
                    continue
                play = plays[session.guid] = Play(session, session.log, blank, out, rules)
                save_ticket(out, card)
                seconds = card.seconds_left() / (len(game_ids) - done)
                play.run(partial(play.follow_policy, session.send, seconds))
                (watcher or Watcher()).finish(game_id, play.solution())
                if play.stop is Stop.INTERRUPTED and game_id != game_ids[-1]:
                    raise _GamesLeft
    finally:
        solutions = [_save_scored(play, card, guid) for guid, play in plays.items()]
        if card.total:
            _score_inherited(inherited, card, out)
            ticket_path(out, card).unlink(missing_ok=True)
    return solutions + unopened


class _GamesLeft(Exception):
    """An interrupt came before the last game."""


def _score_inherited(guids: dict[str, str], card: Card, out: Path) -> None:
    """Add the card's figures to what was played on it before it was taken over."""
    for game_id, guid in guids.items():
        path = solution_path(out, game_id)
        if path.exists() and (solution := load_solution(path)).scorecard is None:
            save_solution(out, with_figures(solution, card, guid))


@contextmanager
def claim_unplayed(out: Path, game_ids: Sequence[str]) -> Iterator[None]:
    """Hold the folder. A play cannot be resumed or had again, so no result is ever replaced."""
    with claim(out, **LABELS):
        for path in (solution_path(out, game_id) for game_id in game_ids):
            if path.exists():
                raise PlannerError(f"{path} already holds a result: choose another --out")
        yield


class Play:
    """The record of one play, and its limits."""

    def __init__(
        self, session: Session, log: ActionLog, blank: Solution, out: Path, rules: Rules
    ) -> None:
        self.session, self.log, self.out, self.rules = session, log, out, rules
        self.stop, self.detail, self.cost = Stop.RUNNING, "", Cost()
        self._clears: list[Moment] = []
        self._caps, self.notes = _level_caps(blank, rules.level_cap)
        self._blank = blank.but(
            **LABELS,
            level_count=session.level_count,
            first_frame=frame_hash(session.last.grid),
            budget=Budget(steps=rules.max_actions, seed=rules.seed, level_cap=rules.level_cap),
        )

    def run(self, drive: Callable[[], Stop]) -> None:
        """Saves the play however `drive` ends."""
        self.save()  # An unwritable folder should fail before any action is spent.
        try:
            self.stop = drive()
        except KeyboardInterrupt:
            self.stop = Stop.INTERRUPTED
        except (PlannerError, Hung, SystemExit) as error:
            self.stop, self.detail = Stop.FAILED, explain(error)
        finally:
            self.save()

    def follow_policy(self, send: Callable[[Action], bool], seconds: float = math.inf) -> Stop:
        """`send` returns False if other actions had to follow that one."""
        deadline, policy = time.monotonic() + seconds, self.rules.policy(self.rules.seed)
        while not (stop := self.limit_reached()):
            if time.monotonic() > deadline:
                return Stop.OUT_OF_TIME
            began, seen = time.process_time(), self.session.last
            action = policy.choose(seen)
            self.cost.seconds += time.process_time() - began
            self.log.intent = getattr(policy, "intent", "")
            if not send(action):
                policy.lose_track()
            self.take_in(seen)
        return stop

    def limit_reached(self, unheard: int = 0) -> Stop | None:
        """`unheard` actions are in no log, but use up the budget."""
        if self.session.last.status is Status.WON:
            return Stop.WON
        sent, level = len(self.log), len(self._clears)
        cap = self._caps.get(level)
        if cap and sent - (self._clears[-1].steps if level else 0) >= cap:
            self.detail = f"level {level + 1}: reached its cap of {counted(cap, 'action')}"
            return Stop.OUT_OF_STEPS
        return Stop.OUT_OF_STEPS if sent + unheard >= self.rules.max_actions else None

    def take_in(self, before: Observation) -> None:
        """After each action."""
        seen = self.session.last
        self.cost.deaths += seen.status is Status.DEAD
        if cleared := seen.levels > before.levels:
            self._clears.append(Moment(steps=len(self.log), seconds=self.cost.seconds))
        if cleared or time.monotonic() > self._save_at:
            self.save()

    def solution(self, counts: Sequence[int] = ()) -> Solution:
        """`counts` are the scorecard's actions per level."""
        *cleared, rest = self.log.levels(counts)
        levels = [
            Level(
                actions=tuple(entry.action for entry in entries),
                frames=tuple(takewhile(bool, (entry.frame for entry in entries))),
                cleared_at=moment,
            )
            for entries, moment in zip(cleared, chain(self._clears, repeat(None)), strict=False)
        ]
        intents = [entry.intent for entries in (*cleared, rest) for entry in entries]
        self.cost.steps = len(self.log)
        return self._blank.but(
            levels=levels,
            unfinished=[entry.action for entry in rest],
            intents=intents if any(intents) else (),
            stop=self.stop,
            detail=self.detail,
            cost=self.cost,
            **self.figures(),
        )

    def figures(self) -> dict[str, Any]:
        """A server gives its scorecard only at the close."""
        card = scorecard_of(self.session) if isinstance(self.session, LocalSession) else None
        return {"scorecard": card, "notes": self.notes}

    def save(self) -> None:
        self.saved = self.solution()
        save_solution(self.out, self.saved)
        self._save_at = time.monotonic() + SAVE_EVERY


def _level_caps(game: Solution, times: float | None) -> tuple[dict[int, int], list[str]]:
    """By the level's index, and a note if there can be none."""
    if times is None:
        return {}, []
    if not game.baselines or kind_of_baselines(game.baselines, game.baseline_kind) == PLACEHOLDER:
        return {}, ["no level was capped, as the game has no real baselines"]
    return {i: math.ceil(round(times * n, 6)) for i, n in enumerate(game.baselines)}, []


def _save_scored(play: Play, card: Card, guid: str) -> Solution:
    counts = card.runs.get(guid, {}).get("level_actions", ())
    solution = with_figures(play.solution(counts), card, guid)
    if idle := sum(n - len(route) for n, route in zip(counts, solution.routes, strict=False)):
        note = f"the scorecard also counts {idle} resets at a level's start, which cannot replay"
        solution = solution.but(notes=[note])
    save_solution(play.out, solution)
    return solution
