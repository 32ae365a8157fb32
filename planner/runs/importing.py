"""Turning recordings into a run folder."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from planner.errors import PlannerError
from planner.files import Paths, as_paths
from planner.findings import Access
from planner.results.jobs import Jobs, Progress
from planner.results.judgements import ANALYSIS_FILE
from planner.results.plays import Played, replay_sitting
from planner.results.reasoning import REASONING_FILE, save_reasoning
from planner.results.recording import read_recording
from planner.results.rows import NoRecording, Row, Sitting
from planner.results.solution import SOLUTION_FILE, Kind, Solution, save_solution, solution_path
from planner.results.tables import plain
from planner.runs.batch import Run
from planner.runs.folder import LOCK_FILE, claim, solutions_in
from planner.worlds.catalog.lookup import Catalog, UnknownGame, open_catalog, short_id
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import Ended, Limits

type _Replayed = tuple[list[Played], list[str]]
"""With a line for each play that does not hold."""

WARY = Limits(patience=1.5)
"""For a game that has hung before."""
SUFFIXES = (".jsonl", ".ndjson", ".json")
"""Of the files that are read in a folder, each also with .gz."""


@dataclass
class ImportedRun(Run):
    left_out: list[str] = field(default_factory=list)
    """A line for each file in a folder that is no recording. That is not a problem."""


class _Task(NamedTuple):
    """One sitting to replay."""

    file: Path
    sitting: Sitting
    game: Game
    cut_line: int | None
    is_guess: bool = False
    """Whether the recorded version is missing, so that another stands in unasked."""


def import_recordings(
    paths: Paths,
    *,
    out: Path | str,
    games_dir: Path | str | None = None,
    game_seed: int = 0,
    game: str | None = None,
    agent: str = "",
    jobs: int | None = None,
    progress: Progress | None = None,
) -> ImportedRun:
    """Replay each recording or route, or those below a folder, and save the plays under `out`.

    `game` replaces the game that the files name. A play that `out` holds is not added again.
    `agent` says whose plays they are, and keeps them apart in totals.
    """
    catalog, out, run = open_catalog(games_dir), Path(out), ImportedRun()
    reader, workers = (
        _Reader(catalog, catalog.find(game) if game else None, run),
        Jobs(jobs, progress),
    )
    listed = {p: _files_in(p, out, run) if p.is_dir() else [p] for p in as_paths(paths)}
    if not any(listed.values()):
        return run
    with claim(out, Access.API, Kind.IMPORTED):
        tasks = list(reader.tasks(listed, workers.progress))
        plays = _told_apart(_replay_all(tasks, game_seed, workers, run.problems))
        run.solutions = _save(plays, out, plain(agent).strip())
    return run


def _save(plays: Iterable[Played], out: Path, agent: str) -> list[Solution]:
    kept = {(each.recording, each.seed, each.agent): each for each in solutions_in(out)}
    imported = {}
    for play, _, reasoning in plays:
        key = play.recording, play.seed, agent
        if earlier := kept.get(key) or kept.pop((*key[:2], ""), None):
            kept[key] = earlier.but(agent=agent, sitting=earlier.sitting or play.sitting)
            if kept[key] != earlier:
                save_solution(out, kept[key])
        else:
            kept[key] = _save_apart(out, play.but(agent=agent))
        save_reasoning(solution_path(out, kept[key].name), reasoning)
        imported[key] = kept[key]
    return list(imported.values())


def _files_in(folder: Path, out: Path, run: ImportedRun) -> list[Path]:
    def unreadable(error: OSError) -> None:
        run.problems.append(f"cannot read {error.filename}: {error.strerror}")

    below = [top / name for top, _, names in folder.walk(on_error=unreadable) for name in names]
    files = []
    for path in sorted(path for path in below if not _is_ours(path, out)):
        if path.is_dir():
            run.left_out.append(f"{path} is a link to a folder")
        elif _suffix(path) in SUFFIXES:
            files.append(path)
        else:
            run.left_out.append(f"{path} is not named .jsonl, .ndjson or .json")
    if not files:
        run.problems.append(f"no .jsonl file or other recording in {folder} or in its folders")
    return files


def _is_ours(path: Path, out: Path) -> bool:
    """The run folder may lie among the recordings."""
    written = path.name in (LOCK_FILE, SOLUTION_FILE, REASONING_FILE, ANALYSIS_FILE)
    return written and path.resolve().is_relative_to(out.resolve())


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@dataclass
class _Reader:
    """Finds the sittings that files hold, and tells `run` of all that gives none."""

    catalog: Catalog
    game: Game | None
    run: ImportedRun

    def tasks(self, listed: Mapping[Path, Sequence[Path]], progress: Progress) -> Iterator[_Task]:
        done, total = itertools.count(), sum(map(len, listed.values()))
        for path, files in listed.items():
            strays = []
            for file in files:
                progress("Reading files", next(done), total)
                try:
                    yield from self._tasks_in(file)
                except PlannerError as error:
                    if isinstance(error, NoRecording) and file != path and _suffix(file) == ".json":
                        strays.append(str(error))  # Such as a scorecard beside the recordings.
                    else:
                        self.run.problems.append(str(error))
            self.run.left_out += strays
            if files and len(strays) == len(files):
                self.run.problems.append(f"nothing to import in {path} or in its folders")

    def _tasks_in(self, file: Path) -> Iterator[_Task]:
        recording = read_recording(file)
        if not (self.game or any(sitting.game_id for sitting in recording.sittings)):
            raise NoRecording(f"{file} holds actions, but does not name their game: give --game")
        for sitting in recording.sittings:
            try:
                game, is_guess = self._game_for(sitting)
                yield _Task(file, sitting, game, recording.cut_line, is_guess)
            except UnknownGame as error:
                self.run.problems.append(f"{file}: {error}; --game names the game to replay it on")
            except PlannerError as error:
                self.run.problems.append(f"{file}: {error}")

    def _game_for(self, sitting: Sitting) -> tuple[Game, bool]:
        if self.game:
            return self.game, False
        if not sitting.game_id:
            raise PlannerError(f"{sitting.rows[0].place} names no game: give --game")
        try:
            return self.catalog.find(sitting.game_id), False
        except UnknownGame:
            return self.catalog.find(short_id(sitting.game_id)), True


def _replay_all(
    tasks: Sequence[_Task], seed: int, jobs: Jobs, problems: list[str]
) -> Iterator[tuple[Path, list[Played]]]:
    """The plays of each sitting. Once a game has hung, its other sittings get less patience."""
    hung: set[Game] = set()

    def note_hang(end: Ended[_Task, Any]) -> None:
        if (end.problem or "").startswith("the game hangs"):
            hung.add(end.item.game)

    def unless_hung(task: _Task) -> _Replayed | None:
        return None if task.game in hung else _replay(seed, task)

    ends = jobs.each("Replaying recordings", unless_hung, tasks, heard=note_hang)
    put_off = [end.item for end in ends if not (end.result or end.problem)]
    again = iter(jobs.each("Replaying games that hang", partial(_replay, seed), put_off, WARY))
    for end in ends:
        outcome = end if end.result or end.problem else next(again)
        task, (plays, faults) = end.item, outcome.result or ([], [str(outcome.problem)])
        tried = f"recorded on {task.sitting.game_id}, and not imported on {task.game.id}: "
        problems += [f"{task.file}: {tried * task.is_guess}{fault}" for fault in faults]
        yield task.file, plays


def _replay(seed: int, task: _Task) -> _Replayed:
    game, rows = task.game, task.sitting.rows
    blank = Solution.blank(game, seed=seed, access=Access.API, kind=Kind.IMPORTED)
    plays, faults = replay_sitting(game, blank, rows)
    is_checked = any(row.frame or row.levels is not None for row in rows)
    ends_well = plays and (plays[-1].solution.stop or not plays[-1].solution.unfinished)
    if task.is_guess and plays and not (is_checked or ends_well):
        raise PlannerError(
            "it does not end on a clear, and has no frames or levels to compare; "
            "--game imports it all the same"
        )
    return [_described(task, play, play is plays[-1]) for play in plays], faults


def _described(task: _Task, play: Played, is_last: bool) -> Played:
    notes = [*_origin(task, play.rows), *play.solution.notes]
    if task.cut_line and is_last:
        notes.append(f"line {task.cut_line}, the last, is cut off and left out")
    # The times tell apart two players who chose alike.
    recording = _hash((task.game.id, [(*row.action, row.time) for row in play.rows]))
    return play._replace(solution=play.solution.but(notes=notes, recording=recording), rows=[])


def _origin(task: _Task, rows: Sequence[Row]) -> Iterator[str]:
    first, last, named = rows[0].place, rows[-1].place, task.sitting.game_id or task.game.id
    yield f"from {task.file.name}, {first.unit}s {first.number} to {last.number}"
    if named.strip().casefold() not in (task.game.id.casefold(), short_id(task.game.id)):
        same = ", with the same frames" if any(row.frame for row in rows) else ""
        yield f"recorded on {named}, and replayed on {task.game.id}{same}"
    if odd := next((row for row in rows if isinstance(row.time, str)), None):
        yield f"{odd.place}: the timestamp {odd.time!r:.40} is not ISO 8601, so it gives no seconds"


def _told_apart(sittings: Iterable[tuple[Path, list[Played]]]) -> Iterator[Played]:
    """With no times, two plays of one file can be alike in all but their order."""
    seen = Counter[tuple[Path, str | None]]()
    for file, plays in sittings:
        sitting = None
        for play in plays:
            recording = play.solution.recording
            earlier = seen[file, recording]
            seen[file, recording] += 1
            recording = _hash((recording, earlier)) if earlier else recording
            sitting = sitting or recording
            yield play._replace(solution=play.solution.but(recording=recording, sitting=sitting))


def _hash(value: object) -> str:
    return xxhash.xxh3_64_hexdigest(repr(value).encode())


def _save_apart(out: Path, solution: Solution) -> Solution:
    numbered = (solution.model_copy(update={"play": play}) for play in itertools.count(1))
    solution = next(each for each in numbered if not solution_path(out, each.name).exists())
    save_solution(out, solution)
    return solution
