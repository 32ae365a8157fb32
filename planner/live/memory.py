"""Handing a finished game's memory back to the system."""

import ctypes
import gc
import sys


def release_memory() -> None:
    """Dropping a player is not enough, as its graph has cycles.

    And glibc keeps what a thread frees for that thread's heap, where the next game, on a thread
    of its own, cannot use it.
    """
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
