"""Watches a game whoever plays it: the lines that run, and the paths that raise or hang."""

import sys
import traceback
from collections.abc import Collection, Iterable
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from planner.actions import Action, Observation, Route, Status
from planner.checking.clock import INTERPRETED_STEP, Clock
from planner.errors import one_line
from planner.worlds.protocol import Stage
from planner.worlds.supervision import Hung

TOOL = 4
"""One of the `sys.monitoring` ids that no debugger or profiler claims."""
HANG = "the game hangs"

type Line = tuple[str, int]


class Crash(NamedTuple):
    actions: Route
    """From the start of the level. The last one fails. Empty if they are not known."""
    error: str
    where: str = ""
    """The innermost line of the game's own."""

    @property
    def site(self) -> tuple[str, str]:
        """The same for all crashes with one cause."""
        return self.error.partition(":")[0], self.where


class Sightings:
    """What was seen of one level."""

    def __init__(self) -> None:
        self.lines: set[Line] = set()
        """Those that ran in the level itself."""
        self.earlier: set[Line] = set()
        """Those that ran on the way to it, or afterwards."""
        self.suspects: dict[tuple[str, str], Crash] = {}
        """The shortest path to each cause. None has been tried on a fresh game."""
        self.win: Route = ()
        """A path by which the hunt for crashes happened to clear it."""
        self.ways: list[Route] = []
        """To states that compiled searches have met, whose lines are yet to be seen."""

    @property
    def hanging(self) -> set[int]:
        """The ids of the actions that have hung. Each costs seconds, so none is played again."""
        return {c.actions[-1].id for c in self.suspects.values() if c.error == HANG and c.actions}

    def suspect(self, crash: Crash) -> None:
        known = self.suspects.setdefault(crash.site, crash)
        if 0 < len(crash.actions) < len(known.actions) or not known.actions:
            self.suspects[crash.site] = crash


class Watch:
    """Adds to `seen`. It never stops tracing, so it is for a process that ends with its work."""

    def __init__(self, files: Iterable[Path], seen: Sightings, clock: Clock) -> None:
        self.seen, self.clock, self.hanging = seen, clock, seen.hanging
        self.error: BaseException = Exception()
        """The last that any function ended with."""
        self._files, self._lines = set(map(str, files)), seen.earlier
        monitoring, events = sys.monitoring, sys.monitoring.events
        monitoring.use_tool_id(TOOL, "planner check")
        monitoring.register_callback(TOOL, events.LINE, self._on_line)
        monitoring.register_callback(TOOL, events.PY_UNWIND, self._on_unwind)
        monitoring.set_events(TOOL, events.LINE | events.PY_UNWIND)

    def follow(self, stage: Stage) -> "WatchedStage":
        self.look()
        return WatchedStage(stage, self)

    def look(self) -> None:
        """The lines that run from now on count for the level."""
        self._lines = self.seen.lines
        sys.monitoring.restart_events()

    def look_away(self) -> None:
        self._lines = self.seen.earlier

    def crash(self, path: Route, error: BaseException) -> Crash:
        return describe(path, error, self._files)

    def _on_line(self, code: CodeType, number: int) -> object:
        if code.co_filename in self._files:
            self._lines.add((code.co_filename, number))
        return sys.monitoring.DISABLE  # So each line costs once.

    def _on_unwind(self, _code: CodeType, _offset: int, error: BaseException) -> None:
        if not isinstance(error, GeneratorExit | StopIteration):
            self.error = error


def describe(path: Route, error: BaseException, files: Collection[str]) -> Crash:
    frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    places = [f"{Path(file).name}, line {line}" for file, line in frames if file in files]
    text = HANG if isinstance(error, Hung) else one_line(error)
    return Crash(path, text, places[-1] if places else "")


def unwind(trail: Any) -> Route:
    path = []
    while trail:
        trail, last = trail
        path.append(last)
    return tuple(reversed(path))


class WatchedStage:
    """A `Stage` that knows the path to where it stands. A hang counts as raising."""

    def __init__(self, stage: Stage, watch: Watch) -> None:
        self._stage, self._watch, self.start = stage, watch, stage.start
        self.trail: Any = None
        """The actions since the start, as nested (earlier, last) pairs."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stage, name)

    @property
    def path(self) -> Route:
        return unwind(self.trail)

    def step(self, action: Action, **options: bool) -> Observation:
        watch = self._watch
        self.trail = self.trail, action
        watch.clock.steps += INTERPRETED_STEP
        if action.id not in watch.hanging:
            try:
                seen = self._stage.step(action, **options)
                if seen.status is Status.RAISED:
                    watch.seen.suspect(watch.crash(self.path, watch.error))
                return seen
            except Hung as error:
                watch.seen.suspect(watch.crash(self.path, error))
                watch.hanging.add(action.id)
        return self.start._replace(status=Status.RAISED, frames=0)

    def restart(self) -> None:
        self._stage.restart()
        self.trail = None

    def save(self) -> object | None:
        snapshot = self._stage.save()
        return None if snapshot is None else (snapshot, self.trail)

    def load(self, snapshot: Any) -> None:
        self._stage.load(snapshot[0])
        self.trail = snapshot[1]
