"""The pieces of work on one level. Each runs in a new process, where no game has been before."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from planner.actions import Route, Status
from planner.checking import crashes, toggles
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.proof import Proof, Question, prove
from planner.checking.reading.code import Code
from planner.checking.rules import GameRules
from planner.checking.watch import Crash, Watch, WatchedWorld
from planner.findings import Clear, Cost, Settings
from planner.runs.attempt import attempt, collect_rarely, open_world, search
from planner.worlds.toolkit import LocalSession


def count_levels(entry: EnteredLevel) -> tuple[int, bool]:
    """And whether each is a `Level` of the engine's, which can be entered directly."""
    count = LocalSession(entry.game, entry.seed).level_count
    return count, count == len(FreshPlay(entry).game._levels)


def search_states(question: Question, code: Code, watch: Watch) -> Proof:
    collect_rarely()
    return prove(question, GameRules(code, FreshPlay(question.entry).game), watch)


def fit_model(
    entry: EnteredLevel, code: Code, seconds: float, watch: Watch
) -> toggles.Prediction | None:
    rules = GameRules(code, FreshPlay(entry).game)
    return None if rules.doubt else toggles.predict(entry, rules, watch, seconds)


def find_paths(
    entry: EnteredLevel, settings: Settings, levels: int, patience: float, watch: Watch
) -> tuple[list[Route], list[str]]:
    """The planner's own search, through so many levels or until one takes too long. With notes."""
    listener = _Listener(len(entry.routes) + levels, patience)
    settings = replace(settings, without=settings.without | {"compiler"})  # To see its lines run.
    world = WatchedWorld(open_world(entry.game, settings), watch, len(entry.routes))
    with suppress(_Enough):
        search(world, settings, [*map(Clear, entry.routes)], listener)
    return listener.routes[len(entry.routes) :], world.notes


def shorten(entry: EnteredLevel, settings: Settings) -> list[Route]:
    listener = _Listener()
    attempt(entry.game, settings, [*map(Clear, entry.routes)], listener)
    return listener.routes


def count_holding(entry: EnteredLevel, paths: Sequence[Route]) -> int:
    """How many of `paths` in a row clear a level with their last action, in the toolkit."""
    session = LocalSession(entry.game, entry.seed)
    for action in chain(*entry.routes):
        session.step(action)
    for count, path in enumerate(paths):
        before = session.last
        cleared = [
            (seen := session.step(action)).levels > before.levels or seen.status is Status.WON
            for action in path
        ]
        over = before.status is not Status.PLAYING or session.last.status is Status.DEAD
        if over or any(cleared[:-1]) or not any(cleared):
            return count
    return len(paths)


def split_by_level(entry: EnteredLevel, route: Route) -> list[Route]:
    play = FreshPlay(entry)
    paths: list[Route] = [()]
    for action in route:
        score, paths[-1] = play.game._score, (*paths[-1], action)
        play.step(action)
        paths += [()] * (play.game._score > score)
    return [path for path in paths if path]


def find_crashes(entry: EnteredLevel, win: Route, seconds: float, watch: Watch) -> list[Crash]:
    try:
        FreshPlay(entry)
    except (Exception, SystemExit) as error:
        return [watch.crash((), error)]
    crashes.hunt(entry, watch, win, seconds)
    return crashes.confirmed(entry, watch, win)


class _Enough(BaseException):
    """Ends a search from inside its listener."""


class _Listener:
    def __init__(self, levels: float = math.inf, patience: float = math.inf) -> None:
        self.routes: list[Route] = []
        self._levels, self._patience, self._since = levels, patience, time.monotonic()

    def cleared(self, levels: Sequence[Clear]) -> None:
        self.routes, self._since = [clear.route for clear in levels], time.monotonic()
        if len(levels) >= self._levels:
            raise _Enough

    def progress(self, level: int, cost: Cost) -> None:
        if time.monotonic() > self._since + self._patience:
            raise _Enough
