"""Turning recordings into a run folder."""

import itertools
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import xxhash

from planner.errors import PlannerError
from planner.files import Paths, as_paths
from planner.findings import Access
from planner.results.analysis import ANALYSIS_FILE
from planner.results.plays import check_has_actions, replay_play, split_plays
from planner.results.reasoning import REASONING_FILE, save_reasoning
from planner.results.recording import NoRecording, Row, Sitting, read_recording
from planner.results.solution import SOLUTION_FILE, Kind, Solution, save_solution, solution_path
from planner.results.tables import plain
from planner.runs.batch import Run
from planner.runs.folder import LOCK_FILE, claim, solutions_in
from planner.worlds.catalog.lookup import Catalog, UnknownGame, open_catalog
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised

type _Play = tuple[Solution, list[str]]
"""With the reasoning of each action."""

SUFFIXES = (".jsonl", ".ndjson", ".json")
"""Of the files that are read in a folder, each also with .gz."""


@dataclass
class ImportedRun(Run):
    left_out: list[str] = field(default_factory=list)
    """A line for each file in a folder that is no recording. That is not a problem."""


def import_recordings(
    paths: Paths,
    *,
    out: Path | str,
    games_dir: Path | str | None = None,
    game_seed: int = 0,
    game: str | None = None,
    agent: str = "",
) -> ImportedRun:
    """Replay each recording or route, or those below a folder, and save the plays under `out`.

    `game` replaces the game that the files name. A play that `out` holds is not added again.
    `agent` says whose plays they are, and keeps them apart in totals.
    """
    catalog, out, run = open_catalog(games_dir), Path(out), ImportedRun()
    reader = _Reader(catalog, catalog.find(game) if game else None, game_seed, run)
    given, agent = as_paths(paths), plain(agent).strip()
    listed = {path: _files_in(path, out, run) if path.is_dir() else [path] for path in given}
    if not any(listed.values()):
        return run
    with claim(out, Access.API, Kind.IMPORTED):
        kept = {(each.recording, each.seed, each.agent): each for each in solutions_in(out)}
        imported = {}
        for path, files in listed.items():
            for play, reasoning in reader.plays_under(path, files):
                key = play.recording, play.seed, agent
                if agent and (unnamed := (*key[:2], "")) in kept and key not in kept:
                    kept[key] = kept.pop(unnamed).but(agent=agent)
                    save_solution(out, kept[key])
                if key not in kept:
                    kept[key] = _save_apart(out, play.but(agent=agent))
                save_reasoning(solution_path(out, kept[key].name), reasoning)
                imported[key] = kept[key]
    run.solutions = list(imported.values())
    return run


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
    """Replays what files hold, and tells `run` of all that gives no play."""

    catalog: Catalog
    game: Game | None
    seed: int
    run: ImportedRun

    def plays_under(self, path: Path, files: Sequence[Path]) -> Iterator[_Play]:
        strays = []
        for file in files:
            try:
                yield from _told_apart(self._plays_in(file))
            except PlannerError as error:
                if isinstance(error, NoRecording) and file != path and _suffix(file) == ".json":
                    strays.append(str(error))  # Such as a scorecard beside the recordings.
                else:
                    self.run.problems.append(str(error))
        self.run.left_out += strays
        if files and len(strays) == len(files):
            self.run.problems.append(f"nothing to import in {path} or in its folders")

    def _plays_in(self, file: Path) -> Iterator[_Play]:
        recording = read_recording(file)
        if not (self.game or any(sitting.game_id for sitting in recording.sittings)):
            raise NoRecording(f"{file} holds actions, but does not name their game: give --game")
        for sitting in recording.sittings:
            try:
                yield from self._replay(file, sitting, recording.cut_line)
            except UnknownGame as error:
                self.run.problems.append(f"{file}: {error}; --game names the game to replay it on")
            except PlannerError as error:
                self.run.problems.append(f"{file}: {error}")

    def _replay(self, file: Path, sitting: Sitting, cut_line: int | None) -> Iterator[_Play]:
        check_has_actions(sitting.rows)
        game, waiting = self._game_for(sitting), deque(split_plays(sitting.rows))
        blank = Solution.blank(game, seed=self.seed, access=Access.API, kind=Kind.IMPORTED)
        while waiting:
            rows = waiting.popleft()
            try:
                play, length, reasoning = supervised(partial(replay_play, game, blank, rows))
            except PlannerError as error:
                self.run.problems.append(f"{file}: {error}")
                continue
            rows, rest = rows[:length], rows[length:]
            waiting.extendleft(reversed(list(split_plays(rest))))
            notes = [*_origin(file, sitting, game, rows), *play.notes]
            if cut_line and not waiting:
                notes.append(f"line {cut_line}, the last, is cut off and left out")
            yield play.but(notes=notes, recording=_fingerprint(game.id, rows)), reasoning

    def _game_for(self, sitting: Sitting) -> Game:
        if self.game:
            return self.game
        if not sitting.game_id:
            raise PlannerError(f"{sitting.rows[0].place} names no game: give --game")
        return self.catalog.find(sitting.game_id)


def _origin(file: Path, sitting: Sitting, game: Game, rows: Sequence[Row]) -> Iterator[str]:
    first, last = rows[0].place, rows[-1].place
    yield f"from {file.name}, {first.unit}s {first.number} to {last.number}"
    if sitting.game_id and sitting.game_id.strip().casefold() != game.id.casefold():
        yield f"recorded on {sitting.game_id}, and replayed on {game.id}"
    if odd := next((row for row in rows if isinstance(row.time, str)), None):
        yield f"{odd.place}: the timestamp {odd.time!r:.40} is not ISO 8601, so it gives no seconds"


def _fingerprint(game_id: str, rows: Sequence[Row]) -> str:
    """The times tell apart two players who chose alike."""
    return _hash((game_id, [(*row.action, row.time) for row in rows]))


def _told_apart(plays: Iterable[_Play]) -> Iterator[_Play]:
    """With no times, two plays of one file can be alike in all but their order."""
    seen = Counter[str | None]()
    for play, reasoning in plays:
        earlier = seen[play.recording]
        seen[play.recording] += 1
        yield (play.but(recording=_hash((play.recording, earlier))) if earlier else play), reasoning


def _hash(value: object) -> str:
    return xxhash.xxh3_64_hexdigest(repr(value).encode())


def _save_apart(out: Path, solution: Solution) -> Solution:
    numbered = (solution.model_copy(update={"play": play}) for play in itertools.count(1))
    solution = next(each for each in numbered if not solution_path(out, each.name).exists())
    save_solution(out, solution)
    return solution
