"""The file of a training set, GAME.dataset.npz: writing it, and reading any release's."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.actions import SIZE, Action, Observation, Route
from planner.engine.analysis.advice import Advice
from planner.errors import PlannerError, one_line
from planner.files import SIGNATURE, refuse_to_replace, replacing, sign_archive, trying_to
from planner.learning.numbers import ACTION_COUNT, Mask, action_mask, action_number

FORMAT = 2
"""Format 1 states none. It has no masks and no action numbers."""
OURS = SIGNATURE.encode() + rb"|route_offsets\.npy(?s:.{46})route_level\.npyPK"
"""Format 1 is not signed, but its list of arrays ends so."""

type Numbers = NDArray[np.int64]


class Sample(NamedTuple):
    level: int
    path: Route
    """From the level's start."""
    seen: Observation
    advice: Advice
    is_on_route: bool


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """One game's states and routes. Actions are the environment's numbers."""

    game_id: str
    game_seed: int
    frames: NDArray[np.uint8]
    """This and the fields down to `paths` have a row for each state."""
    action_mask: Mask | None
    """None in a file of format 1."""
    level: NDArray[np.int16]
    on_route: NDArray[np.bool_]
    distance: NDArray[np.int32]
    """-1 for a dead end, and for a state with no known way."""
    certainty: NDArray[np.str_]
    best: list[Numbers]
    paths: list[Numbers]
    routes: list[Numbers]
    route_level: NDArray[np.int16]

    def __len__(self) -> int:
        return len(self.frames)


def load_dataset(path: Path | str) -> TrainingSet:
    with trying_to(f"read {path}"), Path(path).open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise PlannerError(f"{path} is no training set: it is not a whole .npz file")
        file.seek(0)
        try:
            with np.load(file) as arrays:
                if (written := int(arrays.get("format", 1))) > FORMAT:
                    raise PlannerError(f"{path} has format {written}: upgrade arc-planner")
                return _unpack(arrays)
        except (KeyError, ValueError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            raise PlannerError(f"{path} is no training set: {one_line(error)}") from error


def refuse_other_file(path: Path) -> None:
    refuse_to_replace(path, "a training set", OURS)


def save_dataset(path: Path, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as draft:
        with draft.open("wb") as file:
            np.savez_compressed(file, **arrays)
        sign_archive(draft)


def pack(samples: Sequence[Sample], routes: Sequence[tuple[int, Route]]) -> dict[str, Any]:
    masks = [action_mask(each.seen.available) for each in samples]
    return {
        "format": FORMAT,
        "frames": np.array([each.seen.grid for each in samples], np.int8).reshape(-1, SIZE, SIZE),
        "action_mask": np.array(masks, np.int8).reshape(-1, ACTION_COUNT),
        "level": np.array([each.level for each in samples], np.int16),
        "on_route": np.array([each.is_on_route for each in samples], np.bool_),
        "distance": np.array([each.advice.distance or -1 for each in samples], np.int32),
        "certainty": np.array([each.advice.certainty.value for each in samples]),
        **_ragged("best", [each.advice.best for each in samples]),
        **_ragged("path", [each.path for each in samples]),
        **_ragged("route", [route for _, route in routes]),
        "route_level": np.array([level for level, _ in routes], np.int16),
    }


def _ragged(name: str, rows: Sequence[Sequence[Action]]) -> dict[str, Any]:
    actions = [action for row in rows for action in row]
    return {
        f"{name}_actions": np.array(actions, np.int16).reshape(-1, 3),
        f"{name}_numbers": np.array([*map(action_number, actions)], np.int16),
        f"{name}_offsets": np.cumsum([0, *map(len, rows)]),
    }


def _unpack(arrays: Mapping[str, Any]) -> TrainingSet:
    def rows(name: str) -> list[Numbers]:
        numbers = np.array([*map(action_number, arrays[f"{name}_actions"].tolist())], np.int64)
        return [numbers[start:end] for start, end in pairwise(arrays[f"{name}_offsets"])]

    plain = "level", "on_route", "distance", "certainty", "route_level"
    return TrainingSet(
        game_id=str(arrays["game_id"]),
        game_seed=int(arrays["game_seed"]),
        frames=arrays["frames"].astype(np.uint8),
        action_mask=arrays.get("action_mask"),
        best=rows("best"),
        paths=rows("path"),
        routes=rows("route"),
        **{name: arrays[name] for name in plain},
    )
