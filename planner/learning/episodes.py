"""Episodes in several lanes at once: which game and level each gets, and when it is over."""

import ctypes
import functools
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.actions import RESET, SIZE, Grid
from planner.errors import PlannerError
from planner.learning.course import Course
from planner.learning.lanes import DEAD, NOT_STEPPED, PLAYING, WON, Lane, lane_stepper
from planner.learning.numbers import ACTION_COUNT, numbered_action
from planner.learning.playthrough import Bookmark, Playthrough
from planner.worlds.catalog.lookup import open_catalog, short_id
from planner.worlds.catalog.source import Game

BAD_ACTION = f"an action is a whole number from 0 to {ACTION_COUNT - 1}"

type Games = Game | str | Sequence[Game | str]


class Start(NamedTuple):
    """Where an episode begins. With no game, one is drawn."""

    game: Game | None
    level: int


class Episodes:
    """With `retry`, a death does not end an episode, and the next action is taken for RESET."""

    def __init__(
        self, games: Sequence[Game], seed: int, level: int, retry: bool, count: int
    ) -> None:
        self._recipe = games, seed, level, retry, count
        self._games, self._seed, self._level, self.retry = games, seed, level, retry
        self._courses: dict[tuple[str, int], Course] = {}
        self.grids: Grid = np.zeros((count, SIZE, SIZE), np.int8)
        self.numbers, lanes = np.zeros(count, np.int64), (Lane * count)()
        """The actions for `step`."""
        self.lanes: NDArray[np.void] = np.frombuffer(lanes, np.dtype(Lane))
        self.plays = [Playthrough(index, lanes[index], self.grids[index]) for index in range(count)]
        addresses = ctypes.addressof(lanes), self.numbers.ctypes.data
        self._step_lanes = functools.partial(lane_stepper(), *addresses, count)
        self.starts = [Start(None, level)] * count
        for index, play in enumerate(self.plays):
            play.begin(self._course(games[index % len(games)], level))

    def choose_start(self, index: int, game: Game | str | None, level: int | None) -> None:
        """It holds for the lane's episodes from the next on."""
        found = None if game is None else self._find(game)
        self.starts[index] = Start(found, self._level if level is None else level)

    def begin(self, index: int, chance: np.random.Generator) -> None:
        (game, level), games = self.starts[index], self._games
        game = game or games[int(chance.integers(len(games))) if len(games) > 1 else 0]
        self.plays[index].begin(self._course(game, level))

    def is_over(self, lane: Lane) -> bool:
        return bool(lane.is_cut or lane.status == WON or (lane.status == DEAD and not self.retry))

    def step(self) -> list[int] | None:
        """Gives the lanes that were over, and so took no action. None if only frames changed."""
        if (with_news := self._step_lanes()) < 0:
            raise PlannerError(BAD_ACTION)
        if not with_news:
            return None
        over = []
        for index in np.flatnonzero(self.lanes["news"]).tolist():
            lane = (play := self.plays[index]).lane
            if lane.news & NOT_STEPPED and self.is_over(lane):
                over.append(index)
            elif lane.news & NOT_STEPPED:
                play.step(numbered_action(self.numbers[index]) if lane.status == PLAYING else RESET)
            elif lane.news:
                play.finish_step()
            if not play.course.is_trusted:
                self._leave_compiled()
        return over

    def restore(self, index: int, mark: Bookmark) -> None:
        game_id, level = mark.origin or self.plays[index].course.origin
        self.plays[index].restore(mark, self._course(self._find(game_id), level))
        if not self.plays[index].course.is_trusted:
            self._leave_compiled()

    def __getstate__(self) -> Any:
        return self._recipe, self.starts, [play.save() for play in self.plays]

    def __setstate__(self, state: Any) -> None:
        recipe, starts, marks = state
        Episodes.__init__(self, *recipe)
        self.starts = starts
        for index, mark in enumerate(marks):
            self.restore(index, mark)

    def _leave_compiled(self) -> None:
        for play in self.plays:
            play.leave_if_distrusted()

    def _course(self, game: Game, level: int) -> Course:
        if not isinstance(level, Integral) or (game.id, level) not in self._courses:
            course = Course(game, level, self._seed, len(self.plays))
            course.seat(0)  # It raises if there is no such level.
            self._courses[game.id, level] = course
        return self._courses[game.id, level]

    def _find(self, game: Game | str) -> Game:
        name = str(getattr(game, "id", game)).strip().casefold()
        for each in self._games:
            if name in (each.id.casefold(), short_id(each.id).casefold()):
                return each
        names = ", ".join(each.id for each in self._games)
        raise PlannerError(f"this environment has no game {name}; it has {names}")


def find_games(given: Games, games_dir: Path | str | None) -> list[Game]:
    listed = [given] if isinstance(given, Game | str | Path) else list(given)
    if not listed:
        raise PlannerError("the list of games is empty")
    catalog = functools.cache(lambda: open_catalog(games_dir))
    return [each if isinstance(each, Game) else catalog().find(str(each)) for each in listed]
