"""Keeps what `check` found: as par in a game's metadata, or as a run."""

import json
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from planner.checking.verdicts import GameCheck
from planner.errors import PlannerError
from planner.files import write_atomically
from planner.results.solution import DirectLevel, Level, Solution, save_solution
from planner.runs.batch import Run
from planner.runs.merging import merge_games
from planner.worlds.catalog.lookup import Catalog, open_catalog
from planner.worlds.catalog.loose import metadata_of


def write_par(found: GameCheck) -> Path:
    """Store the lengths of the paths as par. Any other figures stay, under another name."""
    game, path = found.game, found.game.source.with_name("metadata.json")
    lengths = [len(level.path) for level in found.levels if level.path]
    if len(lengths) < found.level_count:
        raise PlannerError("no par written: not every level has a path")
    metadata = metadata_of(game)
    if metadata is None:
        neighbours = open_catalog(path.parent).games
        if path.exists() or any(g.source.parent == path.parent and g != game for g in neighbours):
            raise PlannerError(f"no par written: {game.source.name} needs a folder of its own")
        if game.source.stem not in (game.class_name, game.class_name.lower()):
            raise PlannerError(f"no par written: name the file {game.class_name.lower()}.py")
        metadata = {"game_id": game.id, "class_name": game.class_name}
    if game.baselines and game.baseline_kind != "par":
        name = f"{game.baseline_kind}_baseline_actions"
        while metadata.setdefault(name, list(game.baselines)) != list(game.baselines):
            name = f"other_{name}"
    metadata |= {"baseline_actions": lengths, "baseline_kind": "par"}
    metadata["unproven_par_levels"] = unproven(found)
    write_atomically(path, json.dumps(metadata, indent=2) + "\n")
    return path


def unproven(found: GameCheck) -> list[int]:
    """The levels for which a shorter path may exist."""
    return [level.level for level in found.levels if level.lower_bound != len(level.path or ())]


def write_run(checked: Sequence[GameCheck], out: Path) -> Run:
    """The paths are merged into what `out` holds."""
    solutions = [each for each in map(_solution, checked) if each.levels or each.direct_levels]
    with TemporaryDirectory() as folder:
        for solution in solutions:
            save_solution(Path(folder), solution)
        catalog = Catalog((), [found.game for found in checked])
        return merge_games([Path(folder)] if solutions else [], out, catalog)


def _solution(found: GameCheck) -> Solution:
    played = list(takewhile(lambda level: level.path and level.entered_at == 1, found.levels))
    later = [level for level in found.levels[len(played) :] if level.path]
    return Solution.blank(
        found.game,
        access=found.access,
        seed=found.seed,
        levels=[
            Level(actions=v.path or (), lower_bound=v.lower_bound)
            for v in played
            if not v.is_uncounted
        ],
        direct_levels=[DirectLevel(level=v.level, actions=v.path or ()) for v in later],
    )
