"""The processes of one session: a worker and all that it started, orphans included."""

import os
import signal
import time
from contextlib import suppress

import psutil

MB = 2**20


def members(session: int) -> list[psutil.Process]:
    """Every live process of the session but its leader."""
    found = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid not in (0, session) and os.getsid(pid) == session:
                process = psutil.Process(pid)
                if process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
    return found


def kill_members(session: int) -> None:
    while alive := members(session):  # One may have forked since the list was made.
        for process in alive:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        time.sleep(0.005)


def memory_mb(processes: list[psutil.Process], exact_above: int) -> int:
    """Resident memory of the processes together.

    The quick sum counts a page once for each process that shares it. The exact one is slow.
    """
    quick = sum(_resident(process, exact=False) for process in processes) // MB
    if quick <= exact_above or len(processes) == 1:
        return quick
    return sum(_resident(process, exact=True) for process in processes) // MB


def out_of_memory(used_mb: int, cap_mb: int) -> str:
    return f"out of memory: killed at {used_mb:,} MB, past the cap of {cap_mb:,} MB"


def cause_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"exited with code {exit_code}"
    return f"died of signal {-exit_code} ({signal.strsignal(-exit_code)})"


def _resident(process: psutil.Process, exact: bool) -> int:
    try:
        if not exact:
            return int(process.memory_info().rss)
        memory = process.memory_full_info()
        return int(getattr(memory, "pss", memory.uss))  # Only Linux has the first.
    except psutil.Error:
        return 0
