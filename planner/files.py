"""Reading JSON files with one-line errors, and writing files so that a crash loses nothing."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from planner.errors import PlannerError, one_line


@contextmanager
def trying_to(what: str) -> Iterator[None]:
    """Turn a refusal by the operating system into "cannot `what`: cause"."""
    try:
        yield
    except OSError as error:
        raise PlannerError(f"cannot {what}: {error.strerror or one_line(error)}") from error


def read_json(path: Path, limit_mb: int) -> Any:
    with trying_to(f"read {path}"), path.open("rb") as file:
        data = file.read(limit_mb * 2**20 + 1)
    if len(data) > limit_mb * 2**20:
        raise PlannerError(f"{path} is larger than the limit of {limit_mb} MB")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise PlannerError(f"{path} is not valid JSON: {error}") from error


def validate[M: BaseModel](model: type[M], data: Any, path: Path) -> M:
    if not isinstance(data, dict):
        raise PlannerError(f"{path} is damaged: it should hold a JSON object")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise PlannerError(f"{path} is damaged at {where}: {cause}") from error


def write_atomically(path: Path, text: str) -> None:
    """Readers see the old file or the new one, whenever the writer is killed."""
    draft = path.with_name(f".{path.name}.tmp")
    with trying_to(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
