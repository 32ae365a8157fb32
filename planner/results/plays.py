"""Cuts recorded rows into plays, and replays each as the toolkit would score it."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planner.actions import CLICK, RESET, Status, frame_hash
from planner.errors import PlannerError
from planner.findings import Cost, Stop
from planner.results.rows import Row
from planner.results.solution import Level, Moment, Solution
from planner.results.tables import counted
from planner.results.verify import open_session, scorecard_of
from planner.worlds.catalog.source import Game

STANDING = {Status.PLAYING: "still going", Status.DEAD: "lost", Status.WON: "won"}


class Played(NamedTuple):
    solution: Solution
    rows: list[Row]
    reasoning: list[str]
    """For each action of the solution."""


class _Differs(Exception):
    """The game did not do what a row says."""


def check_has_actions(rows: Sequence[Row]) -> None:
    if any(row.action != RESET for row in rows):
        return
    if len({row.frame for row in rows}) > 1:
        raise PlannerError(
            "every action is logged as id 0, as the Agents framework does, so none is known: "
            "record with the toolkit's save_recording=True"
        )
    raise PlannerError("it holds no action but RESET")


def split_plays(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The rows of each play that has an action. The first is the opening RESET, if recorded."""
    flagged = any(row.full_reset for row in rows)  # Over HTTP the flag is never set.
    play: list[Row] = []
    levels, moved = 0, False
    for row in rows:
        went_back = row.levels is not None and row.levels < levels
        free = not (moved or flagged or _repeats_opening(play, row))
        if row.action == RESET and (row.full_reset or went_back or free):
            yield from [play] * moved
            play, levels, moved = [], 0, False
        play.append(row)
        levels, moved = max(levels, row.levels or 0), moved or row.action != RESET
    yield from [play] * moved


def _repeats_opening(play: Sequence[Row], row: Row) -> bool:
    """A competition counts such a RESET. One that a server carries out has the game's id."""
    return bool(play) and play[0].bare and row.bare and row.levels is not None


def replay_sitting(
    game: Game, blank: Solution, rows: Sequence[Row]
) -> tuple[list[Played], list[str]]:
    """The plays that hold, and a line for each that does not.

    A sitting counts by its best play. If that one diverges, the others must not stand for it.
    """
    check_has_actions(rows)
    waiting, held, faults, claimed = deque(split_plays(rows)), [], [], 0
    while waiting:
        rows = waiting.popleft()
        try:
            held.append(replay_play(game, blank, rows))
        except PlannerError as error:
            faults.append(str(error))
            claimed = max(claimed, *(row.levels or 0 for row in rows))
        else:  # Any other rows follow a restart that only the replay could show.
            waiting.extendleft(reversed(list(split_plays(rows[len(held[-1].rows) :]))))
    if held and claimed > max(len(play.solution.levels) for play in held):
        return [], [*faults, "its other plays cleared fewer levels, so they are left out too"]
    return held, faults


def replay_play(game: Game, blank: Solution, rows: Sequence[Row]) -> Played:
    """`blank` with the actions and scorecard of the first play in `rows`, if all its rows hold.

    A competition answers a RESET at a level's start with its last reply again, so the recording
    has the last action twice. Such a row is read as that RESET where the action does not hold.
    """
    recorded, rows, faults = list(rows), list(rows), dict[int, str]()
    while True:
        replay = _Replay(game, blank, rows)
        try:
            replay.run()
            return Played(replay.solution(), recorded[: replay.done], replay.reasoning)
        except _Differs as error:
            held = f"the replay holds for {counted(replay.cleared, 'level')}, up to "
            faults.setdefault(replay.done, f"{held if replay.cleared else ''}{error}")
        echo = next((i for i in replay.suspects() if _repeats(rows, i)), None)
        if echo is None:
            raise PlannerError(faults[max(faults)])
        rows[echo] = rows[echo]._replace(action=RESET)


def _repeats(rows: Sequence[Row], index: int) -> bool:
    """Whether a row is the last reply again, from a server. A local game never repeats one."""
    row = rows[index]
    before = next((each for each in reversed(rows[:index]) if each.action != RESET), None)
    if before is None or row.action == RESET or rows[0].full_reset:
        return False
    shown = (row.frame, row.levels)
    return any(shown) and (row.action, *shown) == (before.action, before.frame, before.levels)


class _Replay:
    """One reading of the rows, on a fresh game."""

    def __init__(self, game: Game, blank: Solution, rows: Sequence[Row]) -> None:
        self._session, self._blank, self._rows = open_session(game, blank), blank, rows
        self._first_frame = frame_hash(self._session.last.grid)
        self._levels: list[Level] = []
        self._sent: list[Row] = []
        """Since the last clear, with the frames that the game showed."""
        self._cost, self._unheard, self._level_start = Cost(), 0, 0
        self.reasoning: list[str] = []
        self.done = 0
        """How many rows have held."""

    @property
    def cleared(self) -> int:
        return len(self._levels)

    def run(self) -> None:
        for row in self._rows:
            if row.action == RESET and not self.done:
                self._check(row)
            elif row.action == RESET and self._restarts(row):
                return
            elif row.action != RESET and self._session.last.status in (Status.DEAD, Status.WON):
                self._pass_over(row)
            else:
                self._send(row)
            self.done += 1

    def suspects(self) -> Iterator[int]:
        """The rows to blame for a fault: the level's first action, and the row that showed it."""
        in_level = range(self._level_start, self.done + 1)
        yield next((i for i in in_level if self._rows[i].action != RESET), self.done)
        if self._rows[self.done].frame:  # A game may also start a level anew by itself.
            yield self.done

    def solution(self) -> Solution:
        session, notes = self._session, list(self._blank.notes)
        if self._unheard:
            notes.append(f"not counted: {counted(self._unheard, 'action')} after the game was over")
        return self._blank.but(
            levels=self._levels,
            unfinished=[row.action for row in self._sent],
            first_frame=self._first_frame,
            level_count=session.level_count,
            scorecard=scorecard_of(session),
            stop=Stop.WON if session.last.status is Status.WON else None,
            notes=notes,
            cost=self._cost,
        )

    def _restarts(self, reset: Row) -> bool:
        """Any RESET after a win does, and one at a level's start that shows the first again."""
        seen = self._session.last
        at_start = not self._sent or self._sent[-1].action == RESET
        went_back = reset.levels is None and reset.frame == self._first_frame
        changed = reset.frame != frame_hash(seen.grid)
        return seen.status is Status.WON or (at_start and went_back and changed)

    def _pass_over(self, row: Row) -> None:
        """A finished game hears and counts nothing but RESET."""
        seen, where = self._session.last, f"{row.place} ({row.action})"
        if (row.levels or 0) > seen.levels:
            raise _Differs(f"{where}: clears a level, but the game is over")
        has_moved = row.status is None and row.frame not in (None, frame_hash(seen.grid))
        if has_moved or row.status is Status.PLAYING:
            raise _Differs(f"{where}: the recorded play goes on, but the game is over")
        self._unheard += 1

    def _send(self, row: Row) -> None:
        before, seen, cost = self._session.last, self._session.step(row.action), self._cost
        self._check(row)
        self._sent.append(row._replace(frame=frame_hash(seen.grid)))
        self.reasoning.append(row.reasoning)
        cost.steps += 1
        cost.deaths += seen.status is Status.DEAD
        cost.seconds = _seconds_between(self._rows[0], row)
        if seen.levels > before.levels:
            actions, frames = zip(*((each.action, each.frame) for each in self._sent), strict=True)
            moment = Moment(steps=cost.steps, seconds=cost.seconds)
            self._levels.append(Level(actions=actions, frames=frames, cleared_at=moment))
            self._sent, self._level_start = [], self.done + 1

    def _check(self, row: Row) -> None:
        seen, where = self._session.last, f"{row.place} ({row.action})"
        if seen.status is Status.RAISED:
            raise _Differs(f"{where}: the game raised {self._session.error}")
        if not self.done and (row.levels or 0) > seen.levels and (row.frame or row.status):
            raise _Differs(
                f"{row.place}: it begins with {counted(row.levels or 0, 'level')} already cleared, "
                "and a replay needs the actions from the game's start"
            )
        if row.frame not in (None, frame_hash(seen.grid)):
            if row.bare and row.action.id == CLICK:
                raise _Differs(f"{row.place}: action_input.data lacks the x and y of this click")
            raise _Differs(
                f"{where}: the game shows another frame than the recorded one; "
                "it may have had another seed (--game-seed) or other code"
            )
        ends_by_win = seen.status is Status.WON and row.levels == seen.levels + 1 and not row.status
        if row.levels not in (None, seen.levels) and not ends_by_win:
            raise _Differs(f"{where}: {seen.levels} levels are cleared, not {row.levels}")
        if row.status not in (None, seen.status):
            raise _Differs(f"{where}: the game is {STANDING[seen.status]}, unlike the recorded one")


def _seconds_between(first: Row, last: Row) -> float:
    if isinstance(first.time, float) and isinstance(last.time, float):
        return round(last.time - first.time, 3)
    return 0.0
