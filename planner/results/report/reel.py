"""A level's play, packed for the page. `assets/reel.js` unpacks it."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from planner.actions import SIZE, Status
from planner.results.exports.footage import Take
from planner.results.exports.palette import colour_indices

ACTION_LIMIT = 5000
"""A browser holds a whole level unpacked, so a longer one keeps only a part."""
ANIMATED_LIMIT = 500
"""A level with more actions keeps one frame of each."""
ROW = 5
DEFLATE_LEVEL = 4


@dataclass
class Reel:
    """Deflated bytes: a row for each action, then the frames, each XORed with the one before.

    A row is the action's id, x and y, its number of frames, and whether it ended in a death.
    """

    total: int
    """The level's actions."""
    actions: int = 0
    skipped: int = 0
    """Actions left out at the start."""
    packed: bytes = b""
    must_show: int | None = None
    """The number of actions before one that is to stay. Otherwise the last ones stay."""

    @classmethod
    def of(cls, take: Take) -> "Reel":
        is_animated = len(take.shots) <= ANIMATED_LIMIT
        shown = [shot.frames if is_animated else shot.frames[-1:] for shot in take.shots]
        rows = [
            (*shot.action, len(frames), shot.status is Status.DEAD)
            for shot, frames in zip(take.shots, shown, strict=True)
        ]
        reel = cls(len(rows))
        frames = colour_indices(np.array([take.start, *chain(*shown)]))
        reel._pack(np.array(rows, np.uint8).reshape(-1, ROW), frames)
        return reel

    def shrink(self) -> None:
        """Drop the animations or, when there are none, a third of the actions."""
        data = np.frombuffer(zlib.decompress(self.packed), np.uint8)
        table, changes = np.split(data, [self.actions * ROW])
        frames = np.bitwise_xor.accumulate(changes.reshape(-1, SIZE, SIZE))
        rows = table.reshape(-1, ROW).copy()
        keep = self.actions if len(frames) > self.actions + 1 else self.actions * 2 // 3
        keep = ACTION_LIMIT if self.actions > ACTION_LIMIT else keep
        cut = self.actions - keep
        if self.must_show is not None:
            cut = max(0, min(cut, self.must_show - self.skipped - keep // 10))
        ends = np.cumsum([0, *rows[:, 3].tolist()])
        rows[:, 3] = 1
        self.skipped += cut
        self._pack(rows[cut : cut + keep], frames[ends[cut : cut + keep + 1]])

    def to_json(self) -> dict[str, int | str]:
        counts = {"actions": self.actions, "skipped": self.skipped, "total": self.total}
        return {**counts, "packed": base64.b64encode(self.packed).decode()}

    def _pack(self, rows: np.ndarray, frames: np.ndarray) -> None:
        changes = np.concatenate([frames[:1], frames[1:] ^ frames[:-1]])
        self.actions = len(rows)
        self.packed = zlib.compress(rows.tobytes() + changes.tobytes(), DEFLATE_LEVEL)


def fit(reels: Sequence[Reel], limit: int) -> None:
    """Shrink the largest reel until all of them take `limit` bytes, or hold no more actions."""
    for reel in reels:
        if reel.actions > ACTION_LIMIT:
            reel.shrink()
    while sum(len(reel.packed) for reel in reels) > limit:
        shrinkable = [reel for reel in reels if reel.actions]
        if not shrinkable:
            return
        max(shrinkable, key=lambda reel: len(reel.packed)).shrink()
