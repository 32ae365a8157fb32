"""What may be said of a level in which a proof has found no win, as it was entered."""

from planner.checking.proof import Proof
from planner.checking.verdicts import ALL_MOVES, LevelCheck, Verdict


def deny(level: LevelCheck, own: Proof, whole: Proof | None, is_behind_wall: bool) -> None:
    """`whole` is of all levels up to this one, with restarts of the whole game."""
    if level.level == 1:
        _prove(level, f"every move tried in all {own.states:,} states")
    elif is_behind_wall:
        _prove(level, f"every move tried in all {own.states:,} states, and play never gets here")
    elif whole and whole.route:
        level.detail = "no win as it was entered, but one is left after a restart of the whole game"
    elif whole and whole.finished and not whole.doubt:
        _prove(level, f"every move tried in all {whole.states:,} states, by every way in")
    elif own.carried:
        level.detail = "no win as it was entered, but another way in may leave one"
    else:
        level.verdict = Verdict.NO_WIN_IN_MODEL
        level.detail = (
            "assuming that neither the way into the level nor a restart of the whole game makes "
            f"a difference: every move tried in all {own.states:,} states"
        )


def _prove(level: LevelCheck, detail: str) -> None:
    level.verdict, level.moves, level.detail = Verdict.NO_WIN, ALL_MOVES, detail
