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


def read_bytes(path: Path, limit_mb: int) -> bytes:
    with trying_to(f"read {path}"), path.open("rb") as file:
        data = file.read(limit_mb * 2**20 + 1)
    if len(data) > limit_mb * 2**20:
        raise PlannerError(f"{path} is larger than the limit of {limit_mb} MB")
    return data


def read_json(path: Path, limit_mb: int) -> Any:
    data = read_bytes(path, limit_mb)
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


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write. Readers see the old file or the whole new one, however the writer ends."""
    draft = path.with_name(f".{path.name}.tmp")
    with trying_to(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
