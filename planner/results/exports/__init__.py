"""A run's solutions in formats that other tools read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx

from planner.errors import PlannerError
from planner.files import SIGNATURE, Paths, refuse_to_replace, trying_to, write_atomically
from planner.results.exports import paths
from planner.results.exports.footage import confirmed, film
from planner.results.exports.gif import write_gif
from planner.results.exports.graphml import load_graphs
from planner.results.exports.npz import write_npz
from planner.results.exports.recording import write_recording
from planner.results.run_names import name_runs
from planner.results.solution import SIDECAR_FILE, Level, Solution, load_run
from planner.worlds.catalog.lookup import Catalog, open_catalog
from planner.worlds.supervision import supervised


class ExportFormat(StrEnum):
    RECORDING = "recording"
    PLAYBACK = "playback"
    GIF = "gif"
    GRAPHML = "graphml"
    NPZ = "npz"
    CSV = "csv"
    JSON = "json"


PATHS_MARKS = {".csv": rb"^\W*run\W+game\W+game_seed\W", ".json": rb"^\W*paths\W+run\W"}
"""These files have no metadata to sign, so their first fields tell that they are ours."""


@dataclass
class Written:
    files: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each game or level that had to be left out."""


def export(
    run_dir: Paths, format: ExportFormat | str, out: str | Path, games_dir: str | Path | None = None
) -> Written:
    """Write into `out` a file for each play or searched level, or one of all paths.

    Of several runs, each gets a folder of its own there.
    """
    if format not in ExportFormat:
        raise PlannerError(f"no format {format!r}; there are {', '.join(ExportFormat)}")
    runs = {name: load_run(folder) for name, folder in name_runs(run_dir).items()}
    written = Written(problems=[line for _, lines in runs.values() for line in lines])
    if format in (ExportFormat.CSV, ExportFormat.JSON):
        file = Path(out) if Path(out).suffix == f".{format}" else Path(out, f"paths.{format}")
        plays = ((name, each) for name, (found, _) in runs.items() for each in found.values())
        return _export_paths(
            [row for play in plays for row in paths.path_rows(*play)], file, written
        )
    catalog = open_catalog(Path(games_dir) if games_dir else None)
    for name, (solutions, _) in runs.items():
        folder = Path(out, re.sub(r"[^\w-]+", "-", name).strip("-") if len(runs) > 1 else "")
        with trying_to(f"write to {folder}"):
            folder.mkdir(parents=True, exist_ok=True)
            for path, solution in solutions.items():
                try:
                    written.files.extend(_export_play(catalog, path, solution, format, folder))
                except PlannerError as error:
                    written.problems.append(f"{solution.name}: {error}")
    return written


def _export_paths(rows: list[tuple[paths.Row, Level]], file: Path, written: Written) -> Written:
    try:
        if rows:
            refuse_to_replace(file, "a list of paths", PATHS_MARKS[file.suffix])
            write_atomically(file, paths.as_text(rows, file.suffix[1:]))
            written.files.append(file)
    except PlannerError as error:
        written.problems.append(str(error))
    return written


def _export_play(
    catalog: Catalog, path: Path, solution: Solution, format: str, out: Path
) -> Iterator[Path]:
    """Drafts are moved into place whole, so a failure leaves earlier exports as they were."""
    with TemporaryDirectory(dir=out, prefix=".draft") as folder:
        if format == ExportFormat.GRAPHML:
            drafts = _draft_graphs(path, solution, Path(folder))
        else:
            drafts = _draft_play(catalog, solution, format, Path(folder))
            drafts = iter(supervised(partial(list, drafts)))
        for draft in drafts:
            refuse_to_replace(out / draft.name, "an export")
            yield draft.replace(out / draft.name)


def _draft_play(catalog: Catalog, solution: Solution, format: str, folder: Path) -> Iterator[Path]:
    if not (solution.levels or solution.ending):
        return
    game = catalog.find(solution.game_id)
    draft = folder / _file_name(solution, format)
    with trying_to(f"write {folder.with_name(draft.name)}"):
        if format == ExportFormat.GIF:
            write_gif(film(game, solution), draft)
        elif format == ExportFormat.NPZ:
            write_npz(film(game, solution), solution, draft)
        else:
            playback = format == ExportFormat.PLAYBACK
            write_recording(game, confirmed(game, solution), draft, playback)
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
            graph.graph["creator"] = SIGNATURE
            nx.write_graphml_xml(graph, draft)
        yield draft
    if missing := [str(n) for n in range(1, len(solution.levels) + 1) if n not in graphs]:
        raise PlannerError(
            f"no graph for level {', '.join(missing)} in {path.with_name(SIDECAR_FILE)}"
        )
