"""Every action of one play, split by level, in a form that replays on a local game."""

from collections.abc import Sequence
from typing import NamedTuple

from planner.actions import RESET, Action, Observation, Status, frame_hash


class LoggedAction(NamedTuple):
    action: Action
    frame: str = ""
    """The hash of the frame that it led to, if that was seen."""
    sure: bool = True
    """False if it was sent, but may not have arrived. A RESET follows every such action."""
    counted: bool = True
    intent: str = ""


class ActionLog:
    def __init__(self) -> None:
        self._levels: list[list[LoggedAction]] = [[]]
        self.intent = ""
        """Why the actions that come next are sent."""

    def __len__(self) -> int:
        return sum(map(len, self._levels))

    def add(self, action: Action, result: Observation) -> None:
        cleared = result.levels >= len(self._levels)
        entries = self._levels[-1]
        if cleared and action == RESET and (lost := _last_doubt(entries)) is not None:
            # This RESET did nothing but show that a lost action had cleared the level.
            ending = [*entries[:lost], entries[lost]._replace(sure=True)]
            self._levels[-1:] = [ending, [LoggedAction(RESET, intent=self.intent)]]
            return
        frame = frame_hash(result.grid) if result.frames else ""
        counted = result.status is not Status.RAISED
        entries.append(LoggedAction(action, frame, counted=counted, intent=self.intent))
        if cleared:
            self._levels.append([])

    def doubt(self, action: Action) -> None:
        self._levels[-1].append(LoggedAction(action, sure=False, intent=self.intent))

    def levels(self, counts: Sequence[int] = ()) -> list[list[LoggedAction]]:
        """Each cleared level's entries, and last of all those after the last clear.

        `counts` are the scorecard's actions per level. They tell how many doubtful ones arrived.
        """
        return [
            _settle(entries, counts[level] if level < len(counts) else 0)
            for level, entries in enumerate(self._levels)
        ]


def _last_doubt(entries: list[LoggedAction]) -> int | None:
    doubts = [i for i, entry in enumerate(entries) if not entry.sure and entry.action != RESET]
    return doubts[-1] if doubts else None


def _settle(entries: list[LoggedAction], count: int) -> list[LoggedAction]:
    """Take doubtful actions until there are `count`.

    A reset follows each, so a wrong pick matters only if it would have cleared the level. Those
    early in an attempt are the least likely to.
    """
    ages, age = {}, 0
    for i, entry in enumerate(entries):
        if not entry.sure:
            ages[i] = (entry.action == RESET, age)
        age = 0 if entry.action == RESET else age + 1
    arrived = count - sum(entry.sure and entry.counted for entry in entries)
    return _replayable(entries, set(sorted(ages, key=ages.__getitem__)[: max(arrived, 0)]))


def _replayable(entries: list[LoggedAction], taken: set[int]) -> list[LoggedAction]:
    """Leave out resets at a level's start: idle in a competition, they restart a local game."""
    kept: list[LoggedAction] = []
    for i, entry in enumerate(entries):
        at_start = not kept or kept[-1].action == RESET
        if (entry.sure or i in taken) and not (entry.action == RESET and at_start):
            kept.append(entry)
    return kept
