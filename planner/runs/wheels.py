"""This package and all that it needs, as wheels that install with no network."""

import base64
import hashlib
import importlib.metadata
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

from planner.errors import PlannerError
from planner.files import replacing

PACKAGE = Path(__file__).parents[1]
PLATFORMS = ("manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 36)))
"""All that Ubuntu 22.04 runs. pip wants each version of glibc named."""
WHEEL = "Wheel-Version: 1.0\nGenerator: arc-planner\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def pack_self(folder: Path) -> Path:
    """Pack the code that is running. An installed package has no project to build from."""
    installed = importlib.metadata.distribution("arc-planner")
    name = f"arc_planner-{installed.version}"
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(PACKAGE).parts
    }
    for part in ("METADATA", "entry_points.txt"):
        files[f"{name}.dist-info/{part}"] = (installed.read_text(part) or "").encode()
    files[f"{name}.dist-info/WHEEL"] = WHEEL.encode()
    record = f"{name}.dist-info/RECORD"
    lines = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    wheel = folder / f"{name}-py3-none-any.whl"
    with replacing(wheel) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return wheel


def download_dependencies(wheel: Path, pythons: Sequence[str]) -> None:
    """Put them beside `wheel`, built for Linux and each version of Python."""
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"]
    pip += [f"--platform={platform}" for platform in PLATFORMS]
    for python in pythons:
        command = [*pip, f"--python-version={python}", f"--dest={wheel.parent}", str(wheel)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            lines = done.stderr.strip().splitlines() or ["no reason given"]
            cause = next((line for line in lines if line.startswith("ERROR")), lines[-1])
            raise PlannerError(f"cannot download the wheels for Python {python}: {cause[:200]}")


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
