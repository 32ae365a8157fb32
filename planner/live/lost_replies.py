"""Putting actions whose replies were lost into the framework's recording, if they did arrive."""

import json
import logging
from datetime import UTC, datetime
from pathlib import Path

from arcengine import FrameData

from planner.files import write_atomically


class LostReplies:
    """A playback sends every recorded action, so the recording must hold just those counted."""

    def __init__(self) -> None:
        self.answered = 0
        """The rows that the recording holds."""
        self._rows: list[tuple[int, str]] = []

    def add(self, stale: FrameData) -> None:
        data = stale.model_copy(update={"frame": []}).model_dump(mode="json")
        row = json.dumps({"timestamp": datetime.now(UTC).isoformat(), "data": data})
        self._rows.append((self.answered, row + "\n"))

    def settle(self, recording: Path, counted: int) -> None:
        """`counted` is the closed card's count of actions. It tells how many came, not which."""
        rows, self._rows = self._rows, []
        arrived = counted - self.answered
        if not rows or arrived <= 0:
            return
        if arrived != len(rows):
            logging.getLogger(__name__).warning(
                f"{recording} may not play back: "
                f"it lacks {len(rows)} unanswered actions, of which the server counted {arrived}"
            )
            return
        lines = recording.read_text(encoding="utf-8").splitlines(True) if self.answered else []
        for place, row in reversed(rows):
            lines.insert(place, row)
        write_atomically(recording, "".join(lines))
