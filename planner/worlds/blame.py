"""Says whose fault an exception is: the game's, the planner's, or that of the user's own code."""

import sysconfig
import traceback
from pathlib import Path
from types import FrameType

from planner.errors import one_line
from planner.worlds.catalog.source import MODULE_PREFIX

OUR_FAULT = "a fault in arc-planner, and not in the game"
LIBRARIES = sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<"


def blame(error: BaseException) -> str:
    """In a line. It goes by the innermost frame that is not a library's."""
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        module, said = _module(frame), f"{one_line(error)} ({_place(frame, line)})"
        if module.startswith((MODULE_PREFIX, "arcengine")):
            return f"the game raised {said}"
        if module.startswith("planner."):
            return f"{OUR_FAULT}: {said}"
        if not frame.f_code.co_filename.startswith(LIBRARIES):
            return said
    return one_line(error)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _place(frame: FrameType, line: int) -> str:
    return f"{Path(frame.f_code.co_filename).name}, line {line}"
