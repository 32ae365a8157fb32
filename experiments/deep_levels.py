"""Reaching a deep level without a solution, for the simulator's experiments."""

import dataclasses
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from planner.worlds.catalog.source import Game

JUMP = """

def _full_reset(self, full_reset={name}.full_reset):
    full_reset(self)
    self.set_level({level})


{name}.full_reset = _full_reset
"""


@contextmanager
def starting_at(game: Game, level: int) -> Iterator[Game]:
    """A copy of `game` whose opening RESET goes on to `level`, counted from 0."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / game.source.name
        jump = JUMP.format(name=game.class_name, level=level) if level else ""
        source.write_bytes(game.read() + jump.encode())
        yield dataclasses.replace(game, source=source)
