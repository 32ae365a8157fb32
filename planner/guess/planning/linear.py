"""Elimination modulo a number, for moves whose order does not matter."""

import numpy as np
from numpy.typing import NDArray

type Integers = NDArray[np.int64]


def solve_modulo(matrix: Integers, target: Integers, modulus: int) -> Integers | None:
    """A light x with matrix @ x == target, or None if there is no x at all."""
    equations, moves = matrix.shape
    # Each row is what a mix of moves does, and then how often it takes each move.
    mixes = np.column_stack((matrix.T, np.eye(moves, dtype=np.int64))) % modulus
    found = np.concatenate((-target, np.zeros(moves, np.int64))) % modulus
    for column in range(equations):
        pivot = _take_pivot(mixes, column, modulus)
        found = (found - found[column] // pivot[column] * pivot) % modulus
        if found[column]:
            return None
    return _lightened(found[equations:], mixes[mixes.any(axis=1), equations:], modulus)


def _take_pivot(rows: Integers, column: int, modulus: int) -> Integers:
    """Clears a column by Euclid's algorithm, as for Howell's form, so any modulus will do."""
    pivot: Integers = modulus * (np.arange(rows.shape[1]) == column)
    while len(left := np.flatnonzero(rows[:, column])):
        least = left[rows[left, column].argmin()]
        pivot, rows[least] = rows[least].copy(), pivot
        rows[left] = (rows[left] - np.outer(rows[left, column] // pivot[column], pivot)) % modulus
    return pivot


def _lightened(solution: Integers, neutral: Integers, modulus: int) -> Integers:
    """Adds mixes that change nothing, for as long as one of them saves moves."""
    while len(neutral):
        others = np.vstack([(solution + n * neutral) % modulus for n in range(1, modulus)])
        if (lightest := others[others.sum(axis=1).argmin()]).sum() >= solution.sum():
            break
        solution = lightest
    return solution
