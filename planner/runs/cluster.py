"""Workers on a Dask cluster. The game's files go out with the task, and messages come back."""

import logging
import pickle
import tempfile
import time
import uuid
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from distributed import Client, Queue, get_worker

from planner.errors import PlannerError, one_line
from planner.findings import Outcome, Stop
from planner.runs.messages import Assignment, End, Message, Refusal
from planner.runs.slots import Slot
from planner.version import VERSION
from planner.worlds.catalog.files import bundle

CONNECT_SECONDS = 10
POLL_SECONDS = 0.25
MOST_IN_FLIGHT = 256


class Cluster:
    """When a Dask worker dies, the scheduler starts its game again on another."""

    def __init__(self, address: str, games: int) -> None:
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PlannerError(f"no Dask scheduler at {address}: {one_line(error)}") from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # We name each failure.
        threads = sum(self._client.nthreads().values())
        if not threads:
            self.close()
            raise PlannerError(f"the Dask scheduler at {address} has no workers")
        self.capacity = min(games, 2 * threads, MOST_IN_FLIGHT)

    def run(self, task: Assignment, interrupted: Callable[[], bool]) -> Generator[Message]:
        files = bundle(task.game)
        try:
            yield from self._converse(task, files, interrupted)
        except Exception as error:
            yield End(Outcome(Stop.FAILED, f"the cluster failed: {one_line(error)}"))

    def close(self) -> None:
        self._client.close()

    def _converse(
        self, task: Assignment, files: dict[Path, bytes], interrupted: Callable[[], bool]
    ) -> Generator[Message]:
        name = f"{task.game.id}-{uuid.uuid4().hex}"
        queue = Queue(name, client=self._client)
        packed = pickle.dumps(task)  # Another version may not be able to unpack it.
        future = self._client.submit(work_on_node, packed, files, name, VERSION, key=name)
        try:
            while True:
                done, stopping = future.done(), interrupted()
                yield from map(pickle.loads, queue.get(batch=True))
                if done or stopping:
                    break
                time.sleep(POLL_SECONDS)
            yield future.result() if done else End(Outcome(Stop.INTERRUPTED))
        finally:
            future.release()
            queue.close()


def work_on_node(packed: bytes, files: dict[Path, bytes], name: str, version: str) -> End | Refusal:
    """Run on a Dask worker, under the same supervisor as at home."""
    if version != VERSION:
        return Refusal(f"a Dask worker has arc-planner {VERSION}, and this is {version}")
    task: Assignment = pickle.loads(packed)
    dask_worker, queue = get_worker(), Queue(name)

    def abandoned() -> bool:  # Dask cannot stop a running task. It only marks it.
        return bool(dask_worker.state.tasks[name].state == "cancelled")

    with tempfile.TemporaryDirectory() as folder, closing(Slot()) as slot, closing(queue):
        for path, data in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(data)
        copy = Path(folder, next(iter(files)))
        for message in slot.run(replace(task, game=replace(task.game, source=copy)), abandoned):
            if isinstance(message, Refusal):
                return Refusal(message.cause.replace(folder, ""))
            if isinstance(message, End):
                return message
            queue.put(pickle.dumps(message))
    raise AssertionError("a slot always sends a last message")
