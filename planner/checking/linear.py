"""Gaussian elimination modulo a prime."""

import numpy as np
from numpy.typing import NDArray

type Numbers = NDArray[np.int64]


def solve_modulo(matrix: Numbers, goal: Numbers, prime: int) -> Numbers | None:
    """An `x` with `matrix @ x == goal`, and a sum that no one free variable lowers. Or None."""
    rows, width = np.column_stack([matrix, goal]) % prime, matrix.shape[1]
    pivots: list[int] = []
    for column in range(width):
        rank = len(pivots)
        if len(below := np.flatnonzero(rows[rank:, column])):
            rows[[rank, rank + below[0]]] = rows[[rank + below[0], rank]]
            pivot = rows[rank] * pow(int(rows[rank, column]), -1, prime) % prime
            rows = (rows - np.outer(rows[:, column], pivot)) % prime
            rows[rank] = pivot
            pivots.append(column)
    if rows[len(pivots) :, -1].any():
        return None
    solution = np.zeros(width, np.int64)
    solution[pivots] = rows[: len(pivots), -1]
    for free in np.setdiff1d(np.flatnonzero(rows[:, :-1].any(axis=0)), pivots):
        neutral = np.zeros(width, np.int64)
        neutral[pivots], neutral[free] = -rows[: len(pivots), free], 1
        solution = min(((solution + n * neutral) % prime for n in range(prime)), key=np.sum)
    return solution
