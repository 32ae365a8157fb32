"""Cuts a recorded sitting into plays, and replays each as the toolkit would score it."""

from collections.abc import Iterator, Sequence

from planner.actions import RESET, Status, frame_hash
from planner.errors import PlannerError
from planner.findings import Cost, Stop
from planner.results.recording import Row, Sitting
from planner.results.solution import Level, Moment, Solution
from planner.results.verify import open_session, scorecard_of
from planner.worlds.catalog.source import Game
from planner.worlds.toolkit import LocalSession


def split_plays(sitting: Sitting) -> Iterator[list[Row]]:
    """The rows of each play that has an action. The first is the opening RESET, if recorded."""
    rows = sitting.rows
    if all(row.action == RESET for row in rows) and len({row.frame for row in rows}) > 1:
        raise PlannerError(
            "every action is logged as id 0, as the Agents framework does, so none is known: "
            "record with the toolkit's save_recording=True"
        )
    flagged = any(row.full_reset for row in rows)  # Over HTTP the flag is never set.
    play: list[Row] = []
    levels, moved = 0, False
    for row in rows:
        went_back = row.levels is not None and row.levels < levels
        if row.action == RESET and (row.full_reset or went_back or not (moved or flagged)):
            yield from [play] * moved
            play, levels, moved = [], 0, False
        play.append(row)
        levels, moved = max(levels, row.levels or 0), moved or row.action != RESET
    yield from [play] * moved


def replay_play(game: Game, blank: Solution, rows: Sequence[Row]) -> Solution:
    """`blank` with the play's actions and scorecard, provided that every row holds."""
    session = open_session(game, blank)
    first_frame = frame_hash(session.last.grid)
    levels, actions, frames, cost = [], [], [], Cost()
    for row in rows:
        before = session.last
        if row is rows[0] and row.action == RESET:
            _check(session, row)
        elif row.action == RESET or before.status not in (Status.DEAD, Status.WON):
            seen = session.step(row.action)  # A finished game hears and counts nothing else.
            _check(session, row)
            actions.append(row.action)
            frames.append(frame_hash(seen.grid))
            cost.steps += 1
            cost.deaths += seen.status is Status.DEAD
            cost.seconds = _seconds_between(rows[0], row)
        if session.last.levels > before.levels:
            moment = Moment(steps=cost.steps, seconds=cost.seconds)
            levels.append(Level(actions=tuple(actions), frames=tuple(frames), cleared_at=moment))
            actions, frames = [], []
        if session.last.status is Status.WON:
            break
    return blank.but(
        levels=levels,
        unfinished=actions,
        first_frame=first_frame,
        level_count=session.level_count,
        scorecard=scorecard_of(session),
        stop=Stop.WON if session.last.status is Status.WON else None,
        cost=cost,
    )


def _check(session: LocalSession, row: Row) -> None:
    seen, where = session.last, f"line {row.line} ({row.action})"
    if seen.status is Status.RAISED:
        raise PlannerError(f"{where}: the game raised {session.error}")
    if row.frame not in (None, frame_hash(seen.grid)):
        raise PlannerError(
            f"{where}: the game shows another frame than the recorded one; "
            "it may have had another seed (--game-seed) or other code"
        )
    if row.levels not in (None, seen.levels):
        raise PlannerError(f"{where}: {seen.levels} levels are cleared, not {row.levels}")


def _seconds_between(first: Row, last: Row) -> float:
    if not (first.time and last.time):
        return 0.0
    return round(last.time.timestamp() - first.time.timestamp(), 3)
