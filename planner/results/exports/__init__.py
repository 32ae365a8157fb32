"""A run's solutions in formats that other tools read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from planner.errors import PlannerError
from planner.files import trying_to
from planner.results.exports.footage import confirmed, film
from planner.results.exports.gif import write_gif
from planner.results.exports.graphml import is_sound, write_graphml
from planner.results.exports.npz import write_npz
from planner.results.solution import SIDECAR_FILE, Kind, Solution, load_clears, load_run
from planner.worlds.catalog.lookup import Catalog, open_catalog
from planner.worlds.supervision import supervised


class ExportFormat(StrEnum):
    RECORDING = "recording"
    GIF = "gif"
    GRAPHML = "graphml"
    NPZ = "npz"


@dataclass
class Written:
    files: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each game or level that had to be left out."""


def export(
    run_dir: str | Path,
    format: ExportFormat | str,
    out: str | Path,
    games_dir: str | Path | None = None,
) -> Written:
    """Write a file into `out` for each game that has actions, or a graph for each cleared level."""
    if format not in ExportFormat:
        raise PlannerError(f"no format {format!r}; there are {', '.join(ExportFormat)}")
    solutions, problems = load_run(Path(run_dir))
    catalog = open_catalog(Path(games_dir) if games_dir else None)
    written, out = Written(problems=problems), Path(out)
    with trying_to(f"write to {out}"):
        out.mkdir(parents=True, exist_ok=True)
        for path, solution in solutions.items():
            # Drafts are moved into place whole, so a failure leaves earlier exports as they were.
            with TemporaryDirectory(dir=out, prefix=".draft") as folder:
                try:
                    if format == ExportFormat.GRAPHML:
                        drafts = _draft_graphs(path, solution, Path(folder))
                    else:
                        drafts = _draft_play(catalog, solution, format, Path(folder))
                        drafts = iter(supervised(partial(list, drafts)))
                    for draft in drafts:
                        written.files.append(draft.replace(out / draft.name))
                except PlannerError as error:
                    written.problems.append(f"{solution.game_id}: {error}")
    return written


def _draft_play(catalog: Catalog, solution: Solution, format: str, folder: Path) -> Iterator[Path]:
    if not (solution.levels or solution.unfinished):
        return
    game = catalog.find(solution.game_id)
    if format == ExportFormat.RECORDING:
        confirmed(game, solution, record=folder)
        yield next(folder.rglob("*.jsonl")).rename(folder / f"{solution.game_id}.jsonl")
        return
    takes, draft = film(game, confirmed(game, solution)), folder / f"{solution.game_id}.{format}"
    if format == ExportFormat.GIF:
        write_gif(takes, draft)
    else:
        write_npz(takes, solution, draft)
    yield draft


def _draft_graphs(path: Path, solution: Solution, folder: Path) -> Iterator[Path]:
    if solution.kind is Kind.FIRST_CONTACT:
        raise PlannerError("a first-contact play keeps no graph; `planner solve` does")
    missing = []
    for level, clear in enumerate(load_clears(path, solution), 1):
        if is_sound(clear.graph):
            draft = folder / f"{solution.game_id}-level-{level}.graphml"
            write_graphml(clear, level, solution, draft)
            yield draft
        else:
            missing.append(str(level))
    if missing:
        raise PlannerError(
            f"no graph for level {', '.join(missing)} in {path.with_name(SIDECAR_FILE)}"
        )
