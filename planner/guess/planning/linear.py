"""Gaussian elimination modulo a number, for moves whose order does not matter."""

import math

import numpy as np
from numpy.typing import NDArray

type Integers = NDArray[np.int64]


def solve_modulo(matrix: Integers, target: Integers, modulus: int) -> Integers | None:
    """An x with matrix @ x == target, lightened by each free variable in turn.

    It finds one whenever there is one, if `modulus` is prime.
    """
    rows = np.column_stack((matrix, target)) % modulus
    invertible = np.array([math.gcd(value, modulus) == 1 for value in range(modulus)])
    free, pivots = np.ones(len(rows), np.bool_), {}
    for column in range(matrix.shape[1]):
        for row in np.flatnonzero(free & invertible[rows[:, column]])[:1]:
            unit = rows[row] * pow(int(rows[row, column]), -1, modulus) % modulus
            others = np.flatnonzero(rows[:, column])
            rows[others] = (rows[others] - np.outer(rows[others, column], unit)) % modulus
            rows[row], free[row], pivots[column] = unit, False, row
    if rows[free, -1].any():
        return None
    solution, bound = np.zeros(matrix.shape[1], np.int64), rows[list(pivots.values())]
    solution[list(pivots)] = bound[:, -1]
    for column in np.flatnonzero(bound[:, :-1].any(axis=0) & ~rows[free, :-1].any(axis=0)).tolist():
        if column not in pivots:
            neutral = np.zeros_like(solution)
            neutral[list(pivots)], neutral[column] = -bound[:, column], 1
            solution = min(((solution + n * neutral) % modulus for n in range(modulus)), key=np.sum)
    return solution
