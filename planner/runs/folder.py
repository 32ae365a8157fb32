"""The run folder: one writer at a time, and one kind of result."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from planner.errors import PlannerError
from planner.files import trying_to
from planner.findings import Access
from planner.results.seeds import SEED_PREFIX, samples_in, seed_folders
from planner.results.solution import SOLUTION_FILE, Kind, Solution, load_solution

LOCK_FILE = ".lock"
MOST_SEEDS = 100


@contextmanager
def claim(run_dir: Path, access: Access, kind: Kind = Kind.REPLAYED) -> Iterator[None]:
    """Hold the folder for results of this access and kind."""
    with hold(run_dir):
        refuse_mixing(run_dir, access, kind)
        yield


@contextmanager
def claim_each(
    run_dirs: Iterable[Path], access: Access, kind: Kind = Kind.REPLAYED
) -> Iterator[None]:
    with ExitStack() as held:
        for run_dir in run_dirs:
            held.enter_context(claim(run_dir, access, kind))
        yield


@contextmanager
def hold(run_dir: Path) -> Iterator[None]:
    """Keep other writers out. The lock dies with the process."""
    import fcntl  # Windows lacks it, and must still be able to import the agent.

    with trying_to(f"write to {run_dir}"):
        run_dir.mkdir(parents=True, exist_ok=True)
        lock = (run_dir / LOCK_FILE).open("w")
    with lock:
        with trying_to(f"lock {run_dir}"):
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise PlannerError(
                    f"another run is writing to {run_dir}: wait for it, or choose another --out"
                ) from None
        yield


def refuse_mixing(run_dir: Path, access: Access, kind: Kind = Kind.REPLAYED) -> None:
    for other in solutions_in(run_dir):
        if (other.access, other.kind) != (access, kind):
            raise PlannerError(
                f"{run_dir} holds {other.kind} results of {other.access} access, which never mix "
                f"with {kind} results of {access} access: choose another --out"
            )


def access_for(run_dir: Path, asked: Access | str | None) -> Access:
    """Unless another is asked for, a folder keeps its access, and a new one has `engine`."""
    if asked is None:
        stored = (each for folder in samples_in(run_dir) for each in solutions_in(folder))
        return next((each.access for each in stored), Access.ENGINE)
    if asked not in Access:
        raise PlannerError(f"--access must be one of {', '.join(Access)}")
    return Access(asked)


def folders_by_seed(run_dir: Path, first: int, count: int | None) -> dict[int, Path]:
    """Where each seed's results go. With a `count`, each has a run folder of its own."""
    if count is None:
        if seed_folders(run_dir):
            raise PlannerError(f"{run_dir} holds several seeds: give --seeds, or another --out")
        return {first: run_dir}
    if not 0 < count <= MOST_SEEDS:
        raise PlannerError(f"--seeds must be from 1 to {MOST_SEEDS}, not {count}")
    if solutions_in(run_dir):
        raise PlannerError(f"{run_dir} holds a single run, so --seeds needs another --out")
    return {seed: run_dir / f"{SEED_PREFIX}{seed}" for seed in range(first, first + count)}


def solutions_in(run_dir: Path) -> list[Solution]:
    """Those that can be read. Any other is named when its game's turn comes."""
    solutions = []
    for path in sorted(run_dir.glob(f"*/{SOLUTION_FILE}")):
        with suppress(PlannerError):
            solutions.append(load_solution(path))
    return solutions
