"""The program that forks a worker for each game it is sent, and watches over it.

It imports and compiles once, before any game's clock starts. It runs no game code itself, so
it can always act: when the command is gone, however it went, it kills the worker and exits.
"""

import functools
import math
import signal
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait

from planner.errors import PlannerError
from planner.findings import Cost, Outcome, Stop
from planner.runs.attempt import collect_rarely, warm_up
from planner.runs.ledger import total_cost
from planner.runs.messages import Assignment, Building, End, Message, Refusal, Spending, Verified
from planner.runs.worker import Worker
from planner.worlds.processes import cause_of_death
from planner.worlds.supervision import GRACE, OVERDUE, TICK, Child, Limits, keep

PATIENCE = 60.0
"""Seconds for one call into the game, whatever the budget."""
LONGEST_BUILD = 600.0
FAULTS = frozenset(
    {-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGILL, -signal.SIGFPE, -signal.SIGABRT}
)
"""The exit codes that a fault in native code gives."""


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
    if code is None or code not in FAULTS or not relay.go_on_interpreted():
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


def _run_worker(relay: Relay, command: Connection) -> tuple[End | Refusal, int | None]:
    """Its last word, and its exit code."""
    settings, is_interrupted, ends = relay.task.settings, False, list[End | Refusal]()
    seconds = (settings.seconds or math.inf) * 1.05 + 2 * GRACE

    def hear(message: Message) -> None:
        if isinstance(message, Building):  # The compiler's time and memory are not the game's.
            child.excused_until = time.monotonic() + LONGEST_BUILD * (message.seconds is None)
        if isinstance(message, End | Refusal):
            ends.append(message)
        else:
            relay.send(message)

    work = functools.partial(_work, relay.task, command)
    with closing(child := Child(work, Limits(PATIENCE, seconds, settings.memory_mb), hear)):
        while not (child.has_ended() or ends):
            if command in wait([child.inbox, command], TICK):
                command.recv()
                child.interrupt()
                is_interrupted = True
    last, problem = ends[0] if ends else None, child.last.problem or ""
    if isinstance(last, Refusal):
        return last, child.exit_code
    if isinstance(last, End):
        outcome = last.outcome
    elif is_interrupted:
        outcome = Outcome(Stop.INTERRUPTED)
    else:
        stop = Stop.OUT_OF_TIME if problem.startswith(OVERDUE) else Stop.FAILED
        outcome = Outcome(stop, problem + " (--memory)" * (child.peak_mb > settings.memory_mb))
    return End(outcome, child.peak_mb), child.exit_code


def _work(task: Assignment, command: Connection) -> None:
    command.close()
    collect_rarely()  # After the search too, where freeing its graph would look like a hang.
    worker = Worker(task, keep)
    sys.exit = worker.exit
    signal.signal(signal.SIGINT, lambda *_: setattr(worker, "interrupted", True))
    worker.run()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
