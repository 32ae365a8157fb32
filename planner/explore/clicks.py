"""Prunes the 4,096 clicks to the few that are worth a step. This is the front to their C.

1. objects.c splits the frame into regions of one colour.
2. candidates.c proposes one click on each region, clicks beside the regions that the last action
   changed, and a shifting lattice over open ground.
3. ranking.c learns from each click that is tried whether it changed anything, by an online
   logistic regression over hashed features of the click. What has seldom been tried gets the
   benefit of the doubt, so every kind of thing is clicked, and soon passed over if it is inert.

A pruned click is not lost: it is still tried now and then, and a search that runs dry tries more.
"""

from ctypes import (
    Structure,
    byref,
    c_char_p,
    c_float,
    c_int,
    c_int32,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

import numpy as np
from numpy.typing import NDArray

from planner.actions import CLICK, SIZE, Action, Grid
from planner.compiler.own_library import bound
from planner.vision.counters import Mask
from planner.vision.objects import cells_in, shown_by

type Floats = NDArray[np.float64]
type Features = NDArray[np.uint32]
type Spots = NDArray[Any]
"""An array of `Spot`."""

CLICKS = tuple(Action(CLICK, cell % SIZE, cell // SIZE) for cell in range(SIZE * SIZE))
"""Every click, indexed by y * 64 + x."""
COLOUR, KIND, PLACE, AFTER, OFFSET, NEAR, AROUND = range(FEATURES := 7)
MOST_SPOTS, SLOTS, GROUND_AREA = 600, 1 << 17, 48
"""As in clicks.h and candidates.c."""
CAUTION = 0.3
"""Low, so that a few clicks that did nothing rule out their like."""
KEPT_TRIES = 4
UNPRUNED = 30
"""A breadth at which no candidate is left out."""


class Spot(Structure):
    _fields_ = (
        ("features", c_uint32 * FEATURES),
        ("cell", c_int32),
        ("chance", c_float),
        ("bar", c_float),
        ("context", c_uint32),
    )


SPOT = np.dtype(Spot)


class Ranker:
    """What has been learned about a game's clicks. `before` is the frame one action earlier."""

    def __init__(self, seed: int = 0, caution: float = CAUTION) -> None:
        self._close, self._seed = bound("ranker_close", None, c_void_p), c_uint64(seed)
        self.address: int = bound("ranker_open", c_void_p, c_float)(caution)

    def candidates(self, grid: Grid, mask: Mask | None = None, before: Grid | None = None) -> Spots:
        """All that might be clicked, objects first. Each call shifts the lattice."""
        return self._list(grid, mask, before, self._seed)

    def draw(self, grid: Grid, mask: Mask | None = None) -> Spots:
        """As the search chooses: the likely clicks, and by luck some others, best first."""
        return self._choose(self.candidates(grid, mask), 1, byref(self._seed))

    def rank(
        self, grid: Grid, mask: Mask, before: Grid | None = None, *, pruned: bool = True
    ) -> tuple[Action, ...]:
        """The clicks that the search is sure to try, or all candidates, best first."""
        spots = self._list(grid, mask, before, c_uint64(0))
        cells = self._choose(spots, 1 if pruned else UNPRUNED, None)["cell"]
        return tuple(CLICKS[cell] for cell in dict.fromkeys(cells.tolist()))

    def judge(self, features: Features) -> Floats:
        """For each row, optimistic log odds of being useful, and its like's tries for each hit."""
        verdicts = np.empty((len(features), 2))
        judge = bound("ranker_judge", None, c_void_p, c_char_p, c_int, c_void_p)
        judge(self.address, features.tobytes(), len(features), verdicts.ctypes.data)
        return verdicts.T

    def learn(self, features: Features, usefulness: float) -> None:
        """From 0 for a click that did nothing, to 1."""
        spot = Spot((c_uint32 * FEATURES)(*features.tolist()))
        bound("learn", None, c_void_p, c_void_p, c_float)(self.address, byref(spot), usefulness)

    def doubt(self, share: float = 1.0, most_tries: float = KEPT_TRIES) -> None:
        """For a new level, which may have a use for what was inert. Keeps so much evidence."""
        bound("ranker_fade", None, c_void_p, c_float, c_float)(self.address, share, most_tries)

    def _list(self, grid: Grid, mask: Mask | None, before: Grid | None, seed: c_uint64) -> Spots:
        spots = np.zeros(MOST_SPOTS, SPOT)
        frames = cells_in(grid), cells_in(grid if before is None else before), shown_by(mask)
        find = bound("list_spots", c_int, c_void_p, *[c_char_p] * 3, c_void_p, c_void_p)
        return spots[: find(self.address, *frames, byref(seed), spots.ctypes.data)]

    def _choose(self, spots: Spots, breadth: int, seed: Any) -> Spots:
        choose = bound("choose_spots", c_int, c_void_p, c_void_p, c_int, c_int, c_void_p)
        return spots[: choose(self.address, spots.ctypes.data, len(spots), breadth, seed)]

    def __del__(self) -> None:
        if hasattr(self, "address"):
            self._close(self.address)
