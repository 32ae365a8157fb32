"""Replaying routes on a fresh, unmodified game. Only what holds here is ever reported."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from planner.actions import RESET, Action, Route, Status, frame_hash
from planner.errors import PlannerError
from planner.results.solution import DirectLevel, Kind, Level, Scorecard, Solution, UncountedLevel
from planner.worlds.catalog.lookup import source_hash
from planner.worlds.catalog.source import Game
from planner.worlds.competition import CompetitionSession
from planner.worlds.toolkit import LocalSession


@dataclass(frozen=True)
class Verification:
    solution: Solution
    """The levels that held, with the frame hashes and the scorecard of this replay."""
    fault: str | None = None
    """The first thing that did not hold."""
    won: bool = False


class _Diverged(Exception):
    """The game did not do what the solution says."""


def open_session(game: Game, solution: Solution) -> LocalSession:
    """An imported play ends at a restart, so each RESET in it was one of a level."""
    if solution.kind is Kind.FIRST_CONTACT:
        return CompetitionSession(game, solution.seed)
    return LocalSession(game, solution.seed, level_resets=solution.kind is Kind.IMPORTED)


def verify(game: Game, solution: Solution) -> Verification:
    """Replay through the toolkit."""
    return Verifier(game, solution).go_on(solution)


class Verifier:
    """One replay, which can go on when levels are added. `watch` sees it after each action."""

    def __init__(
        self, game: Game, solution: Solution, watch: Callable[[Action], None] | None = None
    ) -> None:
        self.session, self._watch = open_session(game, solution), watch
        self._is_strict = solution.kind is Kind.REPLAYED
        """The toolkit counts actions that are not on offer too, so a counted play may have them."""
        self._first_frame = frame_hash(self.session.last.grid)
        self._frames: list[Sequence[str]] = []
        self._played: list[Route] | None = []
        """None once the session stands anywhere but at a level's start."""

    def leads_to(self, solution: Solution) -> bool:
        return self._played is not None and self._played == solution.routes[: len(self._played)]

    def go_on(self, solution: Solution) -> Verification:
        session, frames, fault = self.session, self._frames, None
        scorecard, uncounted = scorecard_of(session), None
        try:
            if solution.first_frame not in (None, self._first_frame):
                raise _Diverged("the first frame differs from the stored one")
            for level in solution.levels[len(frames) :]:
                frames.append(self.clear(level))
                scorecard = scorecard_of(session)
            if solution.uncounted and solution.uncounted.level == len(frames) + 1:
                uncounted = solution.uncounted.but(frames=self.clear(solution.uncounted))
            for number, action in enumerate(solution.unfinished, 1):
                self._send(action, f"unfinished action {number}")
            scorecard = scorecard_of(session) if solution.unfinished else scorecard
        except _Diverged as error:
            fault = str(error)
        self._played = None if fault or uncounted or solution.unfinished else solution.routes
        replayed = solution.but(
            levels=[
                level.but(frames=held) for level, held in zip(solution.levels, frames, strict=False)
            ],
            uncounted=uncounted,
            unfinished=() if fault else solution.unfinished,
            first_frame=self._first_frame,
            level_count=session.level_count,
            scorecard=scorecard,
        )
        return Verification(replayed, fault, won=not fault and session.last.status is Status.WON)

    def clear(self, level: Level) -> Sequence[str]:
        """Play one level, and return its frames' hashes."""
        session, done, frames = self.session, self.session.last.levels, []
        for number, action in enumerate(level.actions, 1):
            where = f"level {done + 1}, action {number}"
            self._send(action, where)
            frames.append(frame_hash(session.last.grid))
            if number <= len(level.frames) and frames[-1] != level.frames[number - 1]:
                raise _Diverged(f"{where} ({action}): the frame differs from the stored one")
            if session.last.levels > done and number < len(level.actions):
                raise _Diverged(f"{where} ({action}): clears the level before its last action")
        is_scored = not isinstance(level, DirectLevel | UncountedLevel)
        if session.last.levels <= done and (is_scored or session.last.status is not Status.WON):
            raise _Diverged(f"{where} ({action}): the last action does not clear the level")
        if session.last.levels > done and isinstance(level, UncountedLevel):
            raise _Diverged(f"{where} ({action}): the toolkit counts this level after all")
        return frames

    def _send(self, action: Action, where: str) -> None:
        session = self.session
        if self._is_strict and action != RESET and action.id not in session.last.available:
            raise _Diverged(f"{where} ({action}): the game does not offer this action")
        seen = session.step(action)
        if seen.status is not Status.RAISED:  # Then the toolkit plays on, and counts no action.
            if not seen.frames:
                raise _Diverged(f"{where} ({action}): the game is already over")
            if session.reply.full_reset:
                raise _Diverged(f"{where} ({action}): restarts the whole game")
        if self._watch:
            self._watch(action)


def entered_directly(game: Game, level: int) -> Game:
    return replace(game, start_level=level - 1)


def direct_fault(game: Game, seed: int, found: DirectLevel) -> str | None:
    """The first thing that does not hold when the level is entered directly on a fresh game."""
    try:
        blank = Solution(game_id=game.id, seed=seed, levels=())
        Verifier(entered_directly(game, found.level), blank).clear(found)
    except (_Diverged, PlannerError) as error:
        return f"entered directly, {error}"
    return None


def holding_directly(game: Game, solution: Solution) -> list[DirectLevel]:
    return [each for each in solution.direct_levels if not direct_fault(game, solution.seed, each)]


def source_mismatch(game: Game, solution: Solution) -> str | None:
    """A line saying so, if the solution was made for other code than this game's."""
    if solution.source_hash in (None, source_hash(game)):
        return None
    return f"version mismatch: {game.source} is not the source that the solution was made for"


def scorecard_of(session: LocalSession) -> Scorecard:
    """The toolkit's figures for the session's latest play."""
    if session.is_entered_directly:
        return Scorecard(message="a level was entered directly")
    runs = [run for game in session.scorecard().environments for run in game.runs]
    if not runs:
        return Scorecard(message="the game's own handle_reset keeps the toolkit from scoring it")
    run = runs[-1]
    return Scorecard(
        score=run.score,
        actions=run.actions,
        resets=run.resets or 0,
        level_actions=tuple(run.level_actions or ()),
        level_scores=tuple(run.level_scores or ()),
        message=run.message or "",
    )
