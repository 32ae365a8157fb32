"""The solution file, RUN/<full game id>/solution.json, and the sidecars next to it."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from planner.actions import CLICK, SIZE, UNDO, Action, Route
from planner.errors import PlannerError
from planner.files import read_json, validate, write_atomically
from planner.findings import Access, Clear, Cost, Stop, Unsolved
from planner.version import VERSION
from planner.worlds.catalog.lookup import GameId, source_hash
from planner.worlds.catalog.source import Game
from planner.worlds.remote.card import CardTotal

FORMAT = 1
SOLUTION_FILE = "solution.json"
SIDECAR_FILE = "search.json"
UNSOLVED_FILE = "unsolved.json"
SOLUTION_LIMIT_MB = 16
SIDECAR_LIMIT_MB = 64
BY_HAND = "built on routes that the planner did not write, so not its own result"


def _read_action(value: Any) -> Action:
    if isinstance(value, Action):
        return _with_plain_ints(value)
    if not isinstance(value, dict) or not _whole(value.get("id"), UNDO.id + 1):
        raise ValueError(f"an action needs an id from 0 to {UNDO.id}")
    if value["id"] != CLICK:
        return Action(int(value["id"]))
    if not (_whole(value.get("x"), SIZE) and _whole(value.get("y"), SIZE)):
        raise ValueError(f"a click needs x and y from 0 to {SIZE - 1}")
    return Action(CLICK, int(value["x"]), int(value["y"]))


@functools.cache
def _with_plain_ints(action: Action) -> Action:
    return Action(*map(int, action))


def _whole(value: Any, limit: int) -> bool:
    return not isinstance(value, bool) and value in range(limit)


@functools.cache
def _write_action(action: Action) -> dict[str, int]:
    return action._asdict() if action.id == CLICK else {"id": action.id}


StoredAction = Annotated[Action, PlainValidator(_read_action), PlainSerializer(_write_action)]


class Kind(StrEnum):
    """Which actions are scored."""

    REPLAYED = "replayed"
    """The shortest known route, played after exploring for free."""
    FIRST_CONTACT = "first-contact"
    """Every action sent to a game met for the first time."""
    IMPORTED = "imported"
    """Every action of someone else's play, read from a recording."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_validate({**dict(self), **changes})


class Moment(Record):
    """A point in the work on one game, counted from its start and over all resumes."""

    steps: int
    seconds: float


class Level(Record):
    actions: tuple[StoredAction, ...] = Field(min_length=1)
    """The last one clears the level. A level reset is id 0."""
    frames: tuple[str, ...] = ()
    """The `frame_hash` after each action."""
    cost: Cost | None = None
    cleared_at: Moment | None = None
    """When the level was first cleared, by any route."""
    lower_bound: int | None = Field(default=None, ge=1)
    """It is proved that no route has fewer actions, after these routes through earlier levels."""

    @property
    def is_shortest(self) -> bool:
        return self.lower_bound == len(self.actions)


class DirectLevel(Level):
    """A route through a level that was entered directly. It counts in no score."""

    level: int = Field(ge=2)


class UncountedLevel(Level):
    """A route through a level that the game ends by `win()`, which the toolkit does not count."""

    level: int = Field(ge=1)


class Scorecard(Record):
    """The toolkit's figures for one play."""

    score: float = 0.0
    actions: int = 0
    resets: int = 0
    level_actions: tuple[int, ...] = ()
    level_scores: tuple[float, ...] = ()
    message: str = ""
    """Why the toolkit gave no score, when it gave none."""
    card: CardTotal | None = None
    """The server's card that this play was on."""


class Budget(Record):
    seconds: float | None = None
    steps: int | None = None
    """For first contact, the most actions allowed."""
    seed: int = 0
    """The search's seed."""
    memory_mb: int | None = None
    cores: int = 1
    without: tuple[str, ...] = ()
    level: int | None = None
    direct: bool = False
    past_walls: bool = False
    prefix: tuple[StoredAction, ...] = ()
    level_cap: float | None = None
    """First contact: the most actions on a level, as a multiple of its baseline."""


class Solution(Record):
    """One game's result. A reader needs only `game_id` and `levels`."""

    format: Literal[1] = 1
    game_id: GameId
    play: int = Field(default=1, ge=1)
    """Tells apart several imported plays of one game."""
    agent: str = ""
    """Whose play it is, if not the planner's and if the user has said."""
    seed: int = 0
    """The game's seed."""
    access: Access = Access.FRAMES
    kind: Kind = Kind.REPLAYED
    title: str = ""
    tags: tuple[str, ...] = ()
    source_hash: str | None = None
    """None for a game played on a server."""
    planner_version: str = ""
    level_count: int | None = Field(default=None, ge=0, le=10_000)
    baselines: tuple[int, ...] = ()
    baseline_kind: str = "human"
    scorecard: Scorecard | None = None
    stop: Stop | None = None
    detail: str = ""
    """Why the next level was left."""
    notes: tuple[str, ...] = ()
    provenance: tuple[str, ...] = ()
    """Outside help that the routes owe something to. Unlike `notes`, it outlives a resume."""
    recording: str | None = None
    """Imported only: a hash of the recorded actions and their times."""
    sitting: str | None = None
    """Imported only: shared by the plays that restarts made of one recorded game."""
    budget: Budget | None = None
    """That of the latest run."""
    cost: Cost = Field(default_factory=Cost)
    """All exploring, over every run into this folder."""
    peak_memory_mb: int | None = None
    first_frame: str | None = None
    levels: tuple[Level, ...]
    direct_levels: tuple[DirectLevel, ...] = ()
    """Behind the last of `levels`, in order."""
    uncounted: UncountedLevel | None = None
    """It follows the last of `levels`. A counted play has these actions in `unfinished`."""
    unfinished: tuple[StoredAction, ...] = ()
    """The actions sent after the last clear, in a first-contact or imported play."""
    intents: tuple[str, ...] = ()
    """First contact only: why each action was sent, through `levels` and then `unfinished`."""

    @classmethod
    def blank(cls, game: Game, **fields: Any) -> Self:
        """A solution with no levels that describes a local game."""
        return cls(
            game_id=game.id,
            title=game.title,
            tags=game.tags,
            baselines=game.baselines,
            baseline_kind=game.baseline_kind,
            source_hash=source_hash(game),
            planner_version=VERSION,
            **{"levels": (), **fields},
        )

    def timed_as(self, earlier: Self, now: Moment | None = None) -> Self:
        """Levels keep the moment at which `earlier` cleared them, and any others get `now`."""
        moments = chain((level.cleared_at for level in earlier.levels), repeat(now))
        return self.but(levels=[level.but(cleared_at=next(moments)) for level in self.levels])

    def bounded_by(self, others: Iterable[Self]) -> Self:
        """With the best bounds proved for this code after the very same earlier routes."""
        alike = [
            o for o in (self, *others) if (o.source_hash, o.seed) == (self.source_hash, self.seed)
        ]
        levels = []
        for index, level in enumerate(self.levels):
            same = (o for o in alike if o.routes[:index] == self.routes[:index])
            bounds = [each.lower_bound or 0 for o in same for each in o.levels[index : index + 1]]
            sound = [bound for bound in bounds if bound <= len(level.actions)]
            levels.append(level.but(lower_bound=max(sound, default=0) or None))
        return self.but(levels=levels)

    def without_bounds(self) -> Self:
        return self.but(levels=[level.but(lower_bound=None) for level in self.levels])

    def with_direct(self, found: Iterable[DirectLevel]) -> Self:
        """With the shortest route for each level that `levels` do not reach."""
        ranked = sorted((*found, *self.direct_levels), key=lambda each: -len(each.actions))
        best = {each.level: each for each in ranked if each.level > len(self.levels)}
        return self.but(direct_levels=[best[level] for level in sorted(best)])

    @property
    def name(self) -> str:
        """Unique in a run: names the game's folder and its exports."""
        return play_name(self.game_id, self.play)

    @property
    def routes(self) -> list[Route]:
        return [level.actions for level in self.levels]

    @property
    def is_ours(self) -> bool:
        """Whether the planner chose these actions."""
        return self.kind is not Kind.IMPORTED and not self.agent

    @property
    def ending(self) -> Route:
        """The actions that follow the last clear."""
        return self.uncounted.actions if self.uncounted else self.unfinished

    @property
    def uncounted_route(self) -> Route:
        """The `ending`, if it wins the game."""
        return self.ending if self.uncounted or self.stop is Stop.WON else ()


class _Sidecar(BaseModel):
    levels: list[Clear]


class _UnsolvedSidecar(BaseModel):
    level: int
    source_hash: str | None
    found: Unsolved


def play_name(game_id: str, play: int) -> str:
    return game_id if play == 1 else f"{game_id}.play-{play}"


def solution_path(run_dir: Path, name: str) -> Path:
    return run_dir / name / SOLUTION_FILE


def solution_paths(path: Path) -> list[Path]:
    """The solution files that `path` stands for: a file, one game's folder or a run folder."""
    if not path.exists():
        raise PlannerError(f"no file or folder at {path}")
    if not path.is_dir():
        return [path]
    found = [*path.glob(SOLUTION_FILE), *sorted(path.glob(f"*/{SOLUTION_FILE}"))]
    if not found and (deeper := next(path.glob(f"*/*/{SOLUTION_FILE}"), None)):
        raise PlannerError(f"{path} holds several runs: name one, such as {deeper.parents[1]}")
    if not found:
        raise PlannerError(f"no {SOLUTION_FILE} in {path} or in its folders")
    return found


def load_solution(path: Path | str) -> Solution:
    path = Path(path)
    if path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson")):
        raise PlannerError(f"{path} is a recording: make a run of it with `planner import`")
    data = read_json(path, SOLUTION_LIMIT_MB)
    if isinstance(data, list) and data and path.name != SOLUTION_FILE:
        raise PlannerError(f"{path} is a list: if a route or a recording, use `planner import`")
    written = data.get("format") if isinstance(data, dict) else None
    if isinstance(written, int) and written > FORMAT:
        raise PlannerError(
            f"{path} has format {written}, and this planner reads format {FORMAT}: "
            "upgrade arc-planner"
        )
    try:
        solution = validate(Solution, data, path)
    except PlannerError as error:
        if written is None and path.name != SOLUTION_FILE and " at levels" in str(error):
            raise PlannerError(f"{error}; if it is a route, use `planner import`") from error
        raise
    is_foreign = solution.levels and not (solution.planner_version or solution.provenance)
    return solution.but(provenance=[BY_HAND]) if is_foreign else solution


def load_run(path: Path) -> tuple[dict[Path, Solution], list[str]]:
    """Every readable solution under `path`, and a line for each file that is not."""
    solutions, problems = {}, []
    for file in solution_paths(path):
        try:
            solutions[file] = load_solution(file)
        except PlannerError as error:
            problems.append(str(error))
    return solutions, problems


def save_solution(run_dir: Path, solution: Solution, clears: Sequence[Clear] = ()) -> Path:
    """Write the solution atomically, and the sidecar if there are `clears`."""
    path = solution_path(run_dir, solution.name)
    if clears:
        sidecar = _Sidecar(levels=list(clears)).model_dump_json(fallback=int, warnings=False)
        write_atomically(path.with_name(SIDECAR_FILE), sidecar)
    write_atomically(path, solution.model_dump_json() + "\n")
    return path


def load_clears(path: Path, solution: Solution) -> list[Clear]:
    """One `Clear` for each level of the solution at `path`.

    The sidecar is optional. Where it is missing, damaged or about another route, the level
    comes back with no mask, clicks or graph.
    """
    sidecar = path.with_name(SIDECAR_FILE)
    try:
        kept = validate(_Sidecar, read_json(sidecar, SIDECAR_LIMIT_MB), sidecar).levels
    except PlannerError:
        kept = []
    clears = []
    for index, level in enumerate(solution.levels):
        fits = index < len(kept) and kept[index].route == level.actions
        clear = kept[index] if fits else Clear(level.actions, level.cost or Cost())
        clears.append(replace(clear, lower_bound=level.lower_bound or 0))
    return clears


def save_unsolved(run_dir: Path, solution: Solution, found: Unsolved) -> None:
    """Keep what was found in the level after the solution's last."""
    level = len(solution.levels) + 1
    sidecar = _UnsolvedSidecar(level=level, source_hash=solution.source_hash, found=found)
    path = solution_path(run_dir, solution.name).with_name(UNSOLVED_FILE)
    write_atomically(path, sidecar.model_dump_json(fallback=int, warnings=False))


def load_unsolved(path: Path, solution: Solution) -> Unsolved | None:
    """What was found in the level after the last of the solution at `path`.

    None where that file is missing, damaged, or about another level or other code.
    """
    sidecar = path.with_name(UNSOLVED_FILE)
    try:
        kept = validate(_UnsolvedSidecar, read_json(sidecar, SIDECAR_LIMIT_MB), sidecar)
    except PlannerError:
        return None
    current = (kept.level, kept.source_hash) == (len(solution.levels) + 1, solution.source_hash)
    return kept.found if current else None
