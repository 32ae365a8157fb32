"""Reading JSON files with one-line errors, and writing files so that a crash loses nothing."""

import json
import os
import re
import secrets
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from planner.errors import PlannerError, one_line

type Paths = Path | str | Iterable[Path | str]

SIGNATURE = "Written by arc-planner"
"""Goes into the metadata of each output, so that a later one may replace it."""
END_BYTES = 2**16
"""Formats keep their metadata at the start of a file or at its end."""


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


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
    with trying_to(f"write {path}"):
        path = Path(os.path.realpath(path))  # So that a link stays one.
        draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")  # Writers may overlap.
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if path.is_file():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def refuse_to_replace(path: Path, kind: str, mark: bytes = SIGNATURE.encode()) -> None:
    """Unless it is missing, empty or ours, which the pattern `mark` near either end shows."""
    with trying_to(f"write {path}"):
        if not path.exists():
            return
        ends = b"?"
        if path.is_file():
            with path.open("rb") as file:
                ends = file.read(END_BYTES)
                file.seek(max(file.tell(), path.stat().st_size - END_BYTES))
                ends += file.read()
    if ends and not re.search(mark, ends):
        raise PlannerError(
            f"{path} exists and is not {kind} that this planner wrote, so it is left as it is"
        )


def sign_archive(path: Path) -> None:
    """In the comment of a zip or .npz file, which NumPy drops if a user saves the arrays anew."""
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = SIGNATURE.encode()


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def cache_folder(name: str) -> Path:
    """For what can be made again. Without a writable home it is among the temporary files."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    private = Path(tempfile.gettempdir(), f"arc-planner-{os.getuid()}")
    for root in Path(os.environ.get("PLANNER_CACHE") or Path(home, "arc-planner")), private:
        with suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if root is private and root.lstat().st_uid != os.getuid():
                break  # Another user could plant code there.
            (root / name).mkdir(exist_ok=True)
            if os.access(root / name, os.W_OK):
                return root / name
    raise PlannerError("there is no writable folder for the cache: set PLANNER_CACHE to one")
