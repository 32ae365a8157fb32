"""A run's solutions in formats that other tools read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx

from planner.errors import PlannerError
from planner.files import trying_to
from planner.results.exports.footage import confirmed, film
from planner.results.exports.gif import write_gif
from planner.results.exports.graphml import load_graphs
from planner.results.exports.npz import write_npz
from planner.results.exports.recording import write_recording
from planner.results.solution import SIDECAR_FILE, Solution, load_run
from planner.worlds.catalog.lookup import Catalog, open_catalog
from planner.worlds.supervision import supervised


class ExportFormat(StrEnum):
    RECORDING = "recording"
    PLAYBACK = "playback"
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
    """Write a file into `out` for each play that has actions, or for each searched level."""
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
                    written.problems.append(f"{solution.name}: {error}")
    return written


def _draft_play(catalog: Catalog, solution: Solution, format: str, folder: Path) -> Iterator[Path]:
    if not (solution.levels or solution.unfinished):
        return
    game = catalog.find(solution.game_id)
    solution, draft = confirmed(game, solution), folder / _file_name(solution, format)
    with trying_to(f"write {folder.with_name(draft.name)}"):
        if format == ExportFormat.GIF:
            write_gif(film(game, solution), draft)
        elif format == ExportFormat.NPZ:
            write_npz(film(game, solution), solution, draft)
        else:
            write_recording(game, solution, draft, playback=format == ExportFormat.PLAYBACK)
    yield draft


def _file_name(solution: Solution, format: str) -> str:
    if format == ExportFormat.PLAYBACK:  # The framework reads it as game, agent and guid.
        return f"{solution.game_id}.planner.play-{solution.play}.recording.jsonl"
    return f"{solution.name}.{'jsonl' if format == ExportFormat.RECORDING else format}"


def _draft_graphs(path: Path, solution: Solution, folder: Path) -> Iterator[Path]:
    graphs = load_graphs(path, solution)
    for level, graph in graphs.items():
        draft = folder / f"{solution.name}-level-{level}.graphml"
        with trying_to(f"write {folder.with_name(draft.name)}"):
            nx.write_graphml_xml(graph, draft)
        yield draft
    if missing := [str(n) for n in range(1, len(solution.levels) + 1) if n not in graphs]:
        raise PlannerError(
            f"no graph for level {', '.join(missing)} in {path.with_name(SIDECAR_FILE)}"
        )
