"""Tells a game's author, level by level, what is known about whether it can be won."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path

from planner.actions import CLICK, Route
from planner.findings import Access, Clear, Cost, Settings
from planner.insight.crashes import Crash, Suspects, WatchedWorld
from planner.insight.proof import Moves, Prover, Unproved
from planner.insight.world import EngineWorld
from planner.runs.alarm import Overrun, alarm
from planner.runs.attempt import search
from planner.worlds.catalog.lookup import find_game
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.traits import uses_global_random
from planner.worlds.simulator.world import SnapshotWorld
from planner.worlds.toolkit import LocalSession

SEARCH_SHARE = 0.7
"""Of the time, for finding paths. Proofs get the rest, and whatever the search leaves."""
GRACE = 60.0
"""The seconds past the budget after which a game is taken to hang. Compiling may need half."""
SHORTCUT = {"par": 2, "human": 3}
"""A path is suspect if the baseline is at least this many times as long."""


class Verdict(StrEnum):
    SHORTEST = "shortest"
    WINNABLE = "winnable"
    NO_WIN = "no win exists"
    UNKNOWN = "unknown"
    NOT_REACHED = "not reached"


@dataclass
class LevelCheck:
    level: int
    """From 1."""
    baseline: int | None
    verdict: Verdict = Verdict.NOT_REACHED
    path: Route | None = None
    moves: Moves | None = None
    """The moves that the proof covers, if there is one."""
    detail: str = ""
    shortcut: bool = False
    crashes: list[Crash] = field(default_factory=list)


@dataclass(frozen=True)
class GameCheck:
    game: Game
    seed: int
    seconds: float
    levels: list[LevelCheck]
    notes: list[str]
    access: Access = Access.ENGINE


def check(
    game: Game | str, games_dir: Path | None = None, seconds: float = 60.0, seed: int = 0
) -> GameCheck:
    """Search for paths, then prove what the time allows. `seed` is the game's."""
    return _Checker(find_game(game, games_dir) if isinstance(game, str) else game, seed).run(
        seconds
    )


class _Checker:
    def __init__(self, game: Game, seed: int) -> None:
        self._game, self._seed = game, seed
        count = LocalSession(game, seed).level_count
        baselines = dict(enumerate(game.baselines))
        self._levels = [LevelCheck(i + 1, baselines.get(i) or None) for i in range(count)]
        self._routes: list[Route] = []
        self._suspects = Suspects()
        self._engine = WatchedWorld(EngineWorld(game, seed), self._suspects)
        self._plain = SnapshotWorld(game, seed)

    def run(self, seconds: float) -> GameCheck:
        deadline = time.monotonic() + seconds
        try:
            with alarm(seconds + GRACE):
                while self._advance(deadline):
                    pass
        except Overrun:
            self._give_up()
        for index, level in enumerate(self._levels[: len(self._routes) + 1]):
            level.crashes = self._suspects.confirm(self._game, self._seed, self._routes[:index])
            if level.path and level.baseline:
                factor = SHORTCUT[self._game.baseline_kind]
                level.shortcut = len(level.path) * factor <= level.baseline
        notes = list(dict.fromkeys(self._engine.notes + self._plain.notes))
        return GameCheck(self._game, self._seed, seconds, self._levels, notes)

    def cleared(self, levels: Sequence[Clear]) -> None:
        self._routes = [clear.route for clear in levels]

    def progress(self, level: int, cost: Cost) -> None:
        """Nobody is watching."""

    def _advance(self, deadline: float) -> bool:
        """Search on, and prove. True if a proof came upon a path, so that there is more to do."""
        done = len(self._routes)
        seconds = max(deadline - time.monotonic(), 0.01) * SEARCH_SHARE
        settings = Settings(Access.ENGINE, seconds, game_seed=self._seed)
        search(self._engine, settings, [Clear(route) for route in self._routes], self)
        reached = min(len(self._routes) + 1, len(self._levels))
        for index in range(done, reached):
            now = time.monotonic()
            if index < len(self._routes):
                self._prove_shortest(index, now + (deadline - now) / (reached - index))
            else:
                return self._prove_no_win(index, deadline) and index + 1 < len(self._levels)
        return False

    def _give_up(self) -> None:
        for level, route in zip(self._levels, self._routes, strict=False):
            if level.path is None:
                level.verdict, level.path = Verdict.WINNABLE, route
        for level in self._levels[len(self._routes) :][:1]:
            level.verdict, level.detail = (
                Verdict.UNKNOWN,
                "the game hangs, or its steps are too slow",
            )

    def _prove_shortest(self, index: int, deadline: float) -> None:
        level, routes = self._levels[index], self._routes
        level.verdict, level.path = Verdict.WINNABLE, routes[index]
        with suppress(Unproved):
            prover, clicks = self._prover(index, deadline)
            for moves in (Moves.SPRITES, Moves.ALL) if clicks else (Moves.ALL,):
                if shorter := prover.search(moves, deadline, routes[index]).route:
                    if not self._plain.confirm([*routes[:index], shorter, *routes[index + 1 :]]):
                        level.detail = f"{len(shorter)} actions clear it but break the later paths"
                        return
                    level.path = routes[index] = shorter
                level.verdict, level.moves = Verdict.SHORTEST, moves

    def _prove_no_win(self, index: int, deadline: float) -> bool:
        level = self._levels[index]
        level.verdict = Verdict.UNKNOWN
        try:
            route, states = self._prover(index, deadline)[0].search(Moves.ALL, deadline)
        except Unproved as reason:
            level.detail = str(reason)
            return False
        if route is None:
            level.verdict, level.moves = Verdict.NO_WIN, Moves.ALL
            level.detail = f"every move tried in all {states:,} states"
            return False
        if not self._plain.confirm([*self._routes, route]):
            self._suspects.add(index, route)
            level.detail = "the path that was found does not replay"
            return False
        self._routes.append(route)
        level.verdict, level.path, level.moves = Verdict.SHORTEST, route, Moves.ALL
        return True

    def _prover(self, index: int, deadline: float) -> tuple[Prover, bool]:
        """A prover for the level, and whether the level offers clicks."""
        if time.monotonic() > deadline:
            raise Unproved("out of time")
        if uses_global_random(self._game):
            raise Unproved("the game draws from a global random generator")
        stage = self._plain.enter(self._routes[:index])
        raised = partial(self._suspects.add, index)
        return Prover(stage, self._game.read(), raised), CLICK in stage.start.available
