"""Places on this machine to run games, each our end of a supervisor process."""

import os
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from multiprocessing.connection import Pipe
from queue import LifoQueue

from planner.findings import Outcome, Stop
from planner.runs.messages import Assignment, End, Message, Refusal
from planner.worlds.processes import cause_of_death, kill_members

THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
WORKER_ENVIRONMENT = {
    **{f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS},
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",  # The order of a set must not differ between runs of one seed.
}


class Slot:
    """Unlike `multiprocessing`, this never imports the caller's script, and works in a daemon."""

    def __init__(self) -> None:
        self._busy = False
        self._pipe, far_end = Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "planner.runs.supervisor", str(far_end.fileno())],
                env={**os.environ, **WORKER_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )

    @property
    def closed(self) -> bool:
        return self._pipe.closed

    def run(self, task: Assignment, interrupted: Callable[[], bool]) -> Generator[Message]:
        """The worker's messages. The last is an `End` or a `Refusal`, whatever happens."""
        try:
            yield from self._converse(task, interrupted)
        except (EOFError, OSError):
            self.close()
            cause = cause_of_death(self._process.returncode)
            yield End(Outcome(Stop.FAILED, f"the worker's supervisor {cause}"))
        finally:
            if self._busy:  # The caller stopped listening.
                self.close()

    def close(self) -> None:
        if not self.closed:
            self._pipe.close()
            self._process.kill()
            kill_members(self._process.pid)
            self._process.wait()

    def _converse(self, task: Assignment, interrupted: Callable[[], bool]) -> Iterator[Message]:
        self._pipe.send(task)
        self._busy, message, told = True, None, False
        while self._busy:
            if interrupted() and not told:
                if message is None:  # Nothing is found yet, and start-up may take a while.
                    self.close()
                    yield End(Outcome(Stop.INTERRUPTED))
                    return
                self._pipe.send(None)
                told = True
            if self._pipe.poll(0.1):
                message = self._pipe.recv()
                self._busy = not isinstance(message, End | Refusal)
                yield message


class LocalWorkers:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._idle: LifoQueue[Slot] = LifoQueue()
        for _ in range(capacity):
            self._idle.put(Slot())

    def run(self, task: Assignment, interrupted: Callable[[], bool]) -> Generator[Message]:
        slot = self._idle.get()
        try:
            slot = Slot() if slot.closed else slot
            yield from slot.run(task, interrupted)
        finally:
            self._idle.put(slot)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()
