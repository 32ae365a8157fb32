"""Keeps a game's use of `random` and `np.random` apart from its caller's."""

import pickle
import random

import numpy as np


def save_generators() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))


def load_generators(state: bytes) -> None:
    python, numpy = pickle.loads(state)
    random.setstate(python)
    np.random.set_state(numpy)


class OwnGenerators:
    """Inside, the global generators have a state of their own, which is unseeded at first."""

    def __init__(self) -> None:
        self.state = [b""]
        """The one that is not in use, as a pickle in a list, so that a snapshot can copy it."""
        self.reseed()

    def reseed(self) -> None:
        self.state[0] = pickle.dumps(
            (random.Random().getstate(), np.random.RandomState().get_state())
        )

    def __enter__(self) -> None:
        self._swap()

    def __exit__(self, *_: object) -> None:
        self._swap()

    def _swap(self) -> None:
        waiting, self.state[0] = self.state[0], save_generators()
        load_generators(waiting)
