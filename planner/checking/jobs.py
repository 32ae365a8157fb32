"""The pieces of work on one level. Each runs in a new process, where no game has been before."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from planner.actions import RESET, Route, Status
from planner.checking import crashes, toggles
from planner.checking.difficulty import Measured, measure
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.watch import Crash, Watch
from planner.compiler.errors import Refusal
from planner.engine.analysis.undo import undo_of
from planner.engine.proofs.game import Refined
from planner.engine.proofs.prover import Prover
from planner.engine.proofs.space import Question, StateSpace
from planner.errors import PlannerError
from planner.findings import Access, Clear, Cost, Settings, Stop
from planner.runs.attempt import open_world, search
from planner.worlds.native import unpack_action
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession

FOR_RANDOM_PLAYS = 8.0
"""The most seconds that a game gets beyond its own, so that its random plays are enough."""


class Outline(NamedTuple):
    levels: int
    can_skip: bool
    """Whether each is a `Level` of the engine's, which can be entered directly."""
    is_scored: bool
    """The toolkit opens a play on its scorecard only if the first RESET restarts the game."""


def outline(entry: EnteredLevel) -> Outline:
    session = LocalSession(entry.game, entry.seed)
    is_scored = any(game.runs for game in session.scorecard().environments)
    count = session.level_count
    return Outline(count, count == len(FreshPlay(entry).game._levels), is_scored)


def prepare(entry: EnteredLevel) -> None:
    """Fill the cache with all that later jobs build."""
    SnapshotWorld(entry.game, entry.seed)
    open_world(entry.game, Settings(Access.ENGINE, game_seed=entry.seed))


def fit_model(entry: EnteredLevel, seconds: float, watch: Watch) -> toggles.Prediction | None:
    """Its moves are all that differ at the level's start."""
    with suppress(Refusal):
        game = Prover(world := SnapshotWorld(entry.game, entry.seed)).game
        undo = undo_of(world.enter(entry.routes))
        space = StateSpace(game, Question(entry.routes, leaves_out=(RESET, *undo)))
        while True:
            with suppress(Refined):
                moves = [unpack_action(code) for code, _ in space.expand(space.state_after(()))]
                return toggles.predict(entry, moves, watch, seconds)
    return None


def find_paths(
    entry: EnteredLevel, settings: Settings, levels: int, patience: float, watch: Watch
) -> tuple[list[Route], list[str]]:
    """The planner's own search, through so many levels or until one takes too long. With notes."""
    listener = _Listener(watch, len(entry.routes) + levels, patience)
    world, notes = open_world(entry.game, settings), []
    with suppress(_Enough):
        outcome = search(world, settings, [*map(Clear, entry.routes)], listener)
        listener.count(outcome.cost)
        notes += [outcome.detail.rpartition("; ")[2]] * (outcome.stop is Stop.FAILED)
        listener.routes += [outcome.uncounted.route] if outcome.uncounted else []
        if outcome.unsolved and len(listener.routes) <= len(entry.routes):
            watch.seen.ways.append(outcome.unsolved.best.route)
    return listener.routes[len(entry.routes) :], [*world.notes, *notes]


def shorten(entry: EnteredLevel, settings: Settings, watch: Watch) -> list[Route]:
    listener, known = _Listener(watch), [*map(Clear, entry.routes)]
    listener.count(search(open_world(entry.game, settings), settings, known, listener).cost)
    return listener.routes


def measure_each(
    entries: Sequence[EnteredLevel], seconds: float, compiled: bool, watch: Watch
) -> list[Measured | None]:
    games = {entry.game: entry.seed for entry in entries}
    worlds = {game: SnapshotWorld(game, seed, compiled) for game, seed in games.items()}
    found: list[Measured | None] = [None] * len(entries)
    for index, entry in enumerate(entries):
        with suppress(Refusal, PlannerError):
            stage = worlds[entry.game].enter(entry.routes)
            patience = min(FOR_RANDOM_PLAYS / len(entries), 1.0)
            found[index] = measure(stage, seconds / len(entries), patience, watch.clock)
    return found


def is_uncounted(entry: EnteredLevel, path: Route) -> bool:
    """Whether the path ends the game by `win()`, and clears no level."""
    return FreshPlay(replace(entry, routes=(*entry.routes, path))).game._score <= entry.index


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
    def __init__(self, watch: Watch, levels: float = math.inf, patience: float = math.inf) -> None:
        self.routes: list[Route] = []
        self._clock, self._levels, self._patience = watch.clock, levels, patience
        self._before, self._since = watch.clock.steps, watch.clock.now()

    def count(self, cost: Cost) -> None:
        self._clock.steps = self._before + cost.steps

    def cleared(self, levels: Sequence[Clear]) -> None:
        self.routes, self._since = [clear.route for clear in levels], self._clock.now()
        if len(levels) >= self._levels:
            raise _Enough

    def progress(self, level: int, cost: Cost) -> None:
        self.count(cost)
        if self._clock.now() > self._since + self._patience:
            raise _Enough
