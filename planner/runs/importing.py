"""Turning recordings into a run folder."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import xxhash

from planner.errors import PlannerError
from planner.findings import Access
from planner.results.plays import replay_play, split_plays
from planner.results.recording import Row, read_recording
from planner.results.solution import Kind, Solution, save_solution, solution_path
from planner.runs.batch import Run
from planner.runs.folder import claim, solutions_in
from planner.worlds.catalog.lookup import Catalog, open_catalog
from planner.worlds.supervision import supervised


def import_recordings(
    paths: Iterable[Path | str] | Path | str,
    *,
    out: Path | str,
    games_dir: Path | str | None = None,
    game_seed: int = 0,
) -> Run:
    """Replay each recording, or each `.jsonl` below a folder, and save its plays under `out`.

    A play that `out` already holds is not added again.
    """
    catalog, out, run = open_catalog(games_dir), Path(out), Run()
    files = _files([paths] if isinstance(paths, Path | str) else paths, run.problems)
    if not files:
        return run
    with claim(out, Access.API, Kind.IMPORTED):
        kept = {solution.recording: solution for solution in solutions_in(out)}
        imported = {}
        for file in files:
            for play in _plays_in(file, catalog, game_seed, run.problems):
                if play.recording not in kept:
                    kept[play.recording] = _save_apart(out, play)
                imported[play.recording] = kept[play.recording]
    run.solutions = list(imported.values())
    return run


def _files(paths: Iterable[Path | str], problems: list[str]) -> list[Path]:
    files = []
    for path in map(Path, paths):
        found = sorted(path.rglob("*.jsonl", case_sensitive=False)) if path.is_dir() else [path]
        files += found
        if not found:
            problems.append(f"no .jsonl file in {path} or in its folders")
    return files


def _plays_in(file: Path, catalog: Catalog, seed: int, problems: list[str]) -> Iterator[Solution]:
    try:
        recording = read_recording(file)
    except PlannerError as error:
        problems.append(str(error))
        return
    for sitting in recording.sittings:
        try:
            game, plays = catalog.find(sitting.game_id), list(split_plays(sitting))
            blank = Solution.blank(game, seed=seed, access=Access.API, kind=Kind.IMPORTED)
            if not plays:
                raise PlannerError("it holds no action but RESET")
        except PlannerError as error:
            problems.append(f"{file}: {error}")
            continue
        for rows in plays:
            notes = [f"from {file.name}, lines {rows[0].line} to {rows[-1].line}"]
            if recording.cut_line and rows is plays[-1]:
                notes.append(f"line {recording.cut_line}, the last, is cut off and left out")
            described = blank.but(notes=notes, recording=_fingerprint(game.id, rows))
            try:
                yield supervised(partial(replay_play, game, described, rows))
            except PlannerError as error:
                problems.append(f"{file}: {error}")


def _fingerprint(game_id: str, rows: Sequence[Row]) -> str:
    """The times tell apart two players who chose alike."""
    sent = [(*row.action, row.time and row.time.timestamp()) for row in rows]
    return xxhash.xxh3_64_hexdigest(repr((game_id, sent)).encode())


def _save_apart(out: Path, solution: Solution) -> Solution:
    numbered = (solution.model_copy(update={"play": play}) for play in itertools.count(1))
    solution = next(each for each in numbered if not solution_path(out, each.name).exists())
    save_solution(out, solution)
    return solution
