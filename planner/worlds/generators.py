"""Keeps a game's use of `random` and `np.random` apart from its caller's."""

import random

import numpy as np


class OwnGenerators:
    """Inside, the global generators have a state of their own, which is unseeded at first."""

    def __init__(self) -> None:
        self._python = random.Random().getstate()
        self._numpy = np.random.RandomState().get_state()

    def __enter__(self) -> None:
        self._swap()

    def __exit__(self, *_: object) -> None:
        self._swap()

    def _swap(self) -> None:
        python, numpy = random.getstate(), np.random.get_state()
        random.setstate(self._python)
        np.random.set_state(self._numpy)
        self._python, self._numpy = python, numpy
