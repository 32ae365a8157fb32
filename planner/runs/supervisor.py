"""The program that forks a worker for each game it is sent, and watches over it.

It imports and compiles once, before any game's clock starts. It runs no game code itself, so
it can always act: when the command is gone, however it went, it kills the worker and exits.
"""

import math
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, Pipe, wait
from typing import NoReturn

from planner.errors import PlannerError
from planner.findings import Cost, Outcome, Settings, Stop
from planner.runs.attempt import collect_rarely, warm_up
from planner.runs.ledger import total_cost
from planner.runs.messages import Assignment, Building, End, Message, Refusal, Spending, Verified
from planner.runs.worker import Worker
from planner.worlds.processes import cause_of_death, kill_members, members, memory_mb, out_of_memory

TICK = 0.05
GRACE = 3.0
"""Seconds that a worker gets to finish, after its budget or an interrupt."""
SILENCE = 60.0
"""Seconds without a word after which a worker has hung, whatever its budget."""
LONGEST_BUILD = 600.0
FAULTS = frozenset(
    {-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGILL, -signal.SIGFPE, -signal.SIGABRT}
)
"""The exit codes that a fault in native code gives."""


class Watchdog:
    """Says when a worker must be stopped, and why."""

    def __init__(self, settings: Settings) -> None:
        self.heard = time.monotonic()
        self.peak_mb = 0
        self._cap_mb = settings.memory_mb
        self._deadline = self.heard + (settings.seconds or math.inf) * 1.05 + GRACE
        self._interrupted = math.inf
        self._is_building = False

    def hear(self, message: Message) -> None:
        self.heard = time.monotonic()
        if isinstance(message, Building):
            self._is_building = message.seconds is None
            self._deadline += message.seconds or 0

    def interrupt(self) -> None:
        self._interrupted = time.monotonic()

    def broken(self) -> Outcome | None:
        now = time.monotonic()
        silent = now - self.heard
        if self._is_building and silent < LONGEST_BUILD:  # The compiler's memory is not the game's.
            return Outcome(Stop.INTERRUPTED) if self._interrupted < math.inf else None
        self.peak_mb = max(self.peak_mb, memory_mb(members(os.getpid()), self._cap_mb))
        if self.peak_mb > self._cap_mb:
            return Outcome(Stop.FAILED, f"{out_of_memory(self.peak_mb, self._cap_mb)} (--memory)")
        if now > self._interrupted + GRACE:
            return Outcome(Stop.INTERRUPTED)
        if silent > SILENCE or (now > self._deadline and silent > GRACE):
            return Outcome(Stop.FAILED, f"hung: killed after {silent:.0f} s without progress")
        if now > self._deadline + GRACE:
            return Outcome(Stop.OUT_OF_TIME, "killed for running past its budget")
        return None


class Relay:
    """Passes messages on to the command, and can say what is left of the task after a crash."""

    def __init__(self, task: Assignment, command: Connection) -> None:
        self.task, self._command = task, command
        self._proof: Verified | None = None
        self._spent, self._lost = Cost(), Cost()
        """What this worker has spent, and what one that crashed had."""

    def send(self, message: Message) -> None:
        match message:
            case Spending(cost):
                self._spent, message = cost, Spending(self.in_all(cost))
            case Verified(spent=spent):
                self._proof, message = message, replace(message, spent=spent and self.in_all(spent))
        self._command.send(message)

    def in_all(self, cost: Cost) -> Cost:
        return total_cost([self._lost, cost])

    def go_on_interpreted(self) -> bool:
        """False if the task had no compiled code."""
        task, settings, self._lost = self.task, self.task.settings, self._spent
        if not self._proof or "compiler" in settings.without or settings.record:
            return False
        is_same_level = len(self._proof.clears) == len(task.known)
        settings = replace(
            settings,
            seconds=settings.seconds and max(0.001, settings.seconds - self._lost.seconds),
            steps=settings.steps and max(1, settings.steps - self._lost.steps),
            without=settings.without | {"compiler"},
            prefix=settings.prefix * is_same_level,
        )
        self.task = Assignment(task.game, settings, self._proof.solution, self._proof.clears)
        return True


def serve(command: Connection) -> None:
    """Take tasks until the command hangs up. None in place of a task interrupts the running one."""
    refusal = None
    try:
        warm_up()
    except OSError as error:  # The first run keeps what it compiles, and the disk may be full.
        refusal = Refusal(f"cannot write the compiled code: {error.strerror}")
    except PlannerError as error:
        refusal = Refusal(str(error))
    with suppress(EOFError, ConnectionError):
        while True:
            if task := command.recv():
                command.send(refusal or _supervise(task, command))


def _supervise(task: Assignment, command: Connection) -> End | Refusal:
    relay = Relay(task, command)
    last, code = _run_worker(relay, command)
    if code not in FAULTS or not relay.go_on_interpreted():
        return last
    last = _run_worker(relay, command)[0]
    if isinstance(last, Refusal):
        return last
    note = f"the worker {cause_of_death(code)} on compiled code, so the interpreter took over"
    outcome = last.outcome
    return replace(
        last,
        outcome=replace(outcome, cost=relay.in_all(outcome.cost), notes=(note, *outcome.notes)),
    )


def _run_worker(relay: Relay, command: Connection) -> tuple[End | Refusal, int]:
    """Its last word, and its exit code."""
    task = relay.task
    reports, outbox = Pipe(duplex=False)
    pid = os.fork()
    if pid == 0:
        command.close()
        reports.close()
        _work(task, outbox)
    outbox.close()
    limits = Watchdog(task.settings)
    try:
        last = _watch(pid, reports, command, relay, limits)
    finally:
        os.kill(pid, signal.SIGKILL)  # Even if it has left the session.
        kill_members(os.getpid())
        reports.close()
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if isinstance(last, Refusal):
        return last, code
    outcome = last or Outcome(Stop.FAILED, f"the worker {cause_of_death(code)}")
    return End(outcome, limits.peak_mb), code


def _watch(
    pid: int, reports: Connection, command: Connection, relay: Relay, limits: Watchdog
) -> Outcome | Refusal | None:
    """Pass on the worker's messages until it ends or must be ended. None if it died."""
    while not (broken := limits.broken()):
        ready = wait([reports, command], TICK)
        if command in ready:
            command.recv()
            limits.interrupt()
            os.kill(pid, signal.SIGUSR1)
        if reports in ready:
            try:
                message = reports.recv()
            except (EOFError, OSError):
                return None
            if isinstance(message, End | Refusal):
                return message.outcome if isinstance(message, End) else message
            relay.send(message)
            limits.hear(message)
    return broken


def _work(task: Assignment, outbox: Connection) -> NoReturn:
    try:
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # Which leads nowhere.
        os.register_at_fork(after_in_child=outbox.close)  # So that our death closes the pipe.
        collect_rarely()  # After the search too, where freeing its graph would look like a hang.
        worker = Worker(task, outbox.send)
        sys.exit = worker.exit
        signal.signal(signal.SIGUSR1, lambda *_: setattr(worker, "interrupted", True))
        worker.run()
    finally:
        os._exit(1)  # The code is read only if no last message was sent.


if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)  # Until a new worker sets its own handler.
    serve(Connection(int(sys.argv[1])))
