"""The runs that some paths stand for, each under a name of its own."""

from pathlib import Path

from planner.files import Paths, as_paths
from planner.results.seeds import samples_in


def name_runs(runs: Paths) -> dict[str, Path]:
    """Each folder once, under its own name or, if two share one, its path. A seed is a run."""
    distinct: dict[Path, Path] = {}
    for folder in (folder for run in as_paths(runs) for folder in samples_in(run)):
        distinct.setdefault(folder.resolve(), folder)
    short = {resolved.name: folder for resolved, folder in distinct.items()}
    return short if len(short) == len(distinct) else {str(f): f for f in distinct.values()}
