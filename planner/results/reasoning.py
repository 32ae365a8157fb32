"""The `reasoning` of each action of a counted play. It lies beside the solution, being large."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from planner.errors import PlannerError
from planner.files import read_json, validate, write_atomically

REASONING_FILE = "reasoning.json"
LIMIT_MB = 1024


class _Stored(BaseModel):
    actions: list[str]
    """Through all levels, and then the unfinished actions. Empty where there was none."""


def save_reasoning(solution_path: Path, texts: Sequence[str]) -> None:
    if any(texts):
        sound = [text.encode(errors="replace").decode() for text in texts]
        write_atomically(
            solution_path.with_name(REASONING_FILE), _Stored(actions=sound).model_dump_json()
        )


def load_reasoning(solution_path: Path) -> list[str]:
    file = solution_path.with_name(REASONING_FILE)
    try:
        return validate(_Stored, read_json(file, LIMIT_MB), file).actions
    except PlannerError:
        return []
