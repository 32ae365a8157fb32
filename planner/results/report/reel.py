"""A level's play, packed for the page. `assets/reel.js` unpacks it."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.actions import SIZE, Status
from planner.results.exports.footage import Take
from planner.results.exports.palette import colour_indices

ACTION_LIMIT = 5000
"""A browser holds a whole level unpacked, so a longer one keeps its last actions."""
ANIMATED_LIMIT = 500
"""A level with more actions keeps one frame of each."""
ROW = 5


@dataclass
class Reel:
    """Deflated bytes: a row for each action, then the frames, each XORed with the one before.

    A row is the action's id, x and y, its number of frames, and whether it ended in a death.
    """

    actions: int = 0
    skipped: int = 0
    """Actions left out at the start."""
    packed: bytes = b""

    @classmethod
    def of(cls, take: Take) -> "Reel":
        rows = [(*s.action, len(s.frames), s.status is Status.DEAD) for s in take.shots]
        frames = [take.start, *(frame for shot in take.shots for frame in shot.frames)]
        reel = cls()
        reel._pack(
            np.array(rows, np.uint8).reshape(-1, ROW),
            np.array([colour_indices(frame) for frame in frames]),
            keep=min(len(rows), ACTION_LIMIT),
            animated=len(rows) <= ANIMATED_LIMIT,
        )
        return reel

    def shrink(self) -> None:
        """Drop the animations or, when there are none, the first third of the actions."""
        data = np.frombuffer(zlib.decompress(self.packed), np.uint8)
        rows, changes = np.split(data, [self.actions * ROW])
        frames = np.bitwise_xor.accumulate(changes.reshape(-1, SIZE, SIZE))
        keep = self.actions if len(frames) > self.actions + 1 else self.actions * 2 // 3
        self._pack(rows.reshape(-1, ROW), frames, keep, animated=False)

    def to_json(self) -> dict[str, int | str]:
        packed = base64.b64encode(self.packed).decode()
        return {"actions": self.actions, "skipped": self.skipped, "packed": packed}

    def _pack(self, rows: np.ndarray, frames: np.ndarray, keep: int, animated: bool) -> None:
        cut = len(rows) - keep
        ends = np.cumsum([0, *rows[:, 3].tolist()])[cut:]
        rows, frames = rows[cut:].copy(), frames[ends[0] :] if animated else frames[ends]
        if not animated:
            rows[:, 3] = 1
        changes = np.concatenate([frames[:1], frames[1:] ^ frames[:-1]])
        self.actions, self.skipped = keep, self.skipped + cut
        self.packed = zlib.compress(rows.tobytes() + changes.tobytes())


def fit(reels: Sequence[Reel], limit: int) -> None:
    """Shrink the largest reel until all of them take `limit` bytes, or hold no more actions."""
    while sum(len(reel.packed) for reel in reels) > limit:
        shrinkable = [reel for reel in reels if reel.actions]
        if not shrinkable:
            return
        max(shrinkable, key=lambda reel: len(reel.packed)).shrink()
