"""Replaying solutions on a server, each as a play of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from planner.actions import RESET, Action, Status, frame_hash
from planner.errors import PlannerError
from planner.results.replay import Replay
from planner.results.solution import Kind, Level, Scorecard, Solution, load_solution, solution_paths
from planner.runs.tickets import save_ticket, takeover
from planner.worlds.remote.card import Card, find_remote_games
from planner.worlds.remote.client import Server
from planner.worlds.remote.session import RemoteSession


class Submission(NamedTuple):
    solution: Solution
    """The levels that held, with the frames that the server showed."""
    guid: str
    fault: str | None


def replay_remote(path: Path, server: Server) -> tuple[list[Replay], Card | None]:
    """Submit a solution file or a run folder to one scorecard, tagged as a replay."""
    replays, wanted = [], {}
    files = solution_paths(path)
    offered = find_remote_games(server)
    for file in files:
        try:
            wanted[file] = _load_for(file, offered)
        except PlannerError as error:
            replays.append(Replay(file, None, str(error)))
    if not wanted:
        return replays, None
    sent = {}
    with _card_for_replay(server) as card:
        for file, solution in wanted.items():
            try:
                sent[file] = submit(card, solution)
            except PlannerError as error:
                replays.append(Replay(file, None, f"{solution.game_id}: {error}"))
    for file, (solution, guid, fault) in sent.items():
        replays.append(
            Replay(file, with_figures(solution.but(kind=Kind.REPLAYED), card, guid), fault)
        )
    return replays + [Replay(path, None, line) for line in card.missing_score()], card


@contextmanager
def _card_for_replay(server: Server) -> Iterator[Card]:
    card = Card(server, ["replay"])
    try:
        with card:
            yield card
    except KeyboardInterrupt as interrupt:
        if not (card.competition and card.is_open):
            raise
        save_ticket(Path(), card)  # A replay has no folder of its own to write to.
        advice = takeover(card, Path())
        raise PlannerError(f"interrupted; the scorecard is still open: {advice}") from interrupt


def submit(card: Card, solution: Solution) -> Submission:
    """Send the levels of `solution` as a new play, and stop at the first frame that differs."""
    session = RemoteSession(card, solution.game_id)
    first_frame = frame_hash(session.last.grid)
    held: list[Level] = []
    fault = None
    try:
        if solution.first_frame not in (None, first_frame):
            raise PlannerError("the first frame differs from the stored one")
        for level in solution.levels:
            held.append(level.but(frames=_send_level(session, level)))
    except PlannerError as error:
        fault = str(error)
    seen = {"first_frame": first_frame, "level_count": session.level_count, "scorecard": None}
    return Submission(solution.but(levels=held, unfinished=(), **seen), session.guid, fault)


def with_figures(solution: Solution, card: Card, guid: str) -> Solution:
    """Add what a closed card says of one play. Only then does a server show its baselines."""
    if not (run := card.runs.get(guid)):
        return solution
    baselines = [n for n in run.get("level_baseline_actions", ()) if n > 0]
    scorecard = Scorecard.model_validate(run | {"card": card.total})
    return solution.but(scorecard=scorecard, baselines=baselines)


def _load_for(file: Path, offered: list[str]) -> Solution:
    solution = load_solution(file)
    if solution.game_id not in offered:
        raise PlannerError(f"the server does not offer {solution.game_id} in this version")
    return solution


def _send_level(session: RemoteSession, level: Level) -> list[str]:
    done, frames = session.last.levels, []
    for number, (action, stored) in enumerate(zip_longest(level.actions, level.frames), 1):
        if action is None:
            break
        where = f"level {done + 1}, action {number} ({action})"
        if problem := _objection(session, action):
            raise PlannerError(f"{where}: {problem}")
        frames.append(frame_hash(session.step(action).grid))
        if stored not in (None, frames[-1]) and session.last.frames:
            raise PlannerError(f"{where}: the frame differs from the stored one")
        cleared, last = session.last.levels > done, number == len(level.actions)
        if cleared != last:
            what = (
                "clears the level early" if cleared else "the last action does not clear the level"
            )
            raise PlannerError(f"{where}: {what}")
    return frames


def _objection(session: RemoteSession, action: Action) -> str | None:
    if action == RESET:
        return "it would restart the whole game" if session.at_start else None
    if session.last.status in (Status.DEAD, Status.WON):
        return "the game is already over"
    return None if action.id in session.last.available else "the game does not offer this action"
