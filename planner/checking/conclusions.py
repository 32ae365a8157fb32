"""What is said of a level in the end, from its path, its proof and the lines that ran."""

import math

from planner.checking.coverage import Coverage
from planner.checking.proof import Proof
from planner.checking.verdicts import SHORTCUT, LevelCheck, Verdict


def conclude(level: LevelCheck, proof: Proof, coverage: Coverage, board: tuple[str, ...]) -> None:
    """`board` has the names by which a board may change, if a model of it has no win."""
    level.depends_on = () if level.verdict is Verdict.NO_WIN else proof.carried
    level.lower_bound = (proof.least or None) if level.path else None
    if level.path and proof.is_refuted_by(level.path):
        level.detail, level.lower_bound = "a play contradicts its proof", None
    is_modelled = level.verdict is Verdict.NO_WIN_IN_MODEL and board
    if is_modelled and (place := coverage.deciding_line(board)):
        level.verdict = Verdict.UNKNOWN
        level.detail = f"a model has no win, but a line that never ran may give one ({place})"
    level.detail = proof.doubt or level.detail


def judge_baseline(level: LevelCheck, kind: str) -> None:
    if level.path and level.baseline:
        level.shortcut = len(level.path) * SHORTCUT.get(kind, math.inf) <= level.baseline
        level.par_too_high = kind == "par" and len(level.path) < level.baseline
