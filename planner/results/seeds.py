"""A run over several seeds is a folder of ordinary run folders: seed-0, seed-1 and so on."""

from pathlib import Path

from planner.results.solution import SOLUTION_FILE

SEED_PREFIX = "seed-"


def seed_folders(run_dir: Path) -> list[Path]:
    """Those that hold a result, in order. None if the folder has results of its own."""
    if any(run_dir.glob(f"*/{SOLUTION_FILE}")):
        return []
    found = {path.parents[1] for path in run_dir.glob(f"{SEED_PREFIX}*/*/{SOLUTION_FILE}")}
    return sorted(found, key=lambda folder: (len(folder.name), folder.name))


def samples_in(run_dir: Path) -> list[Path]:
    """The run folder of each seed, or else the folder itself."""
    return seed_folders(run_dir) or [run_dir]
