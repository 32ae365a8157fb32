"""This package and all that it needs, as wheels that install with no network."""

import base64
import hashlib
import importlib.metadata
import re
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

from planner.compiler.own_library import LINUX, build_for, carried, this_target
from planner.errors import PlannerError
from planner.files import replacing
from planner.version import PACKAGE, VERSION, source_files

PLATFORMS = ("manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 36)))
"""All that Ubuntu 22.04 runs. pip wants each version of glibc named."""
WHEEL = "Wheel-Version: 1.0\nGenerator: arc-planner\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
NOT_FOR_PLAY = r"(?im)^Requires-Dist: ziglang(?![\w.-]).*\n"
"""A C compiler, which the agent never calls, since the wheel carries its library."""
TOOLKIT_LIMIT = r"(?m)^(Requires-Dist: arc-agi)<=?[\d.]+,"
"""It guards local plays. The agent has none, and must keep the competition's own toolkit."""


def pack_self(folder: Path) -> Path:
    """Pack the code that is running. An installed package has no project to build from."""
    installed = importlib.metadata.distribution("arc-planner")
    files = source_files() | {
        carried(target).relative_to(PACKAGE.parent).as_posix(): build_for(target)
        for target in sorted({LINUX, this_target()})  # For Kaggle, and for a trial run here.
    }
    name = f"arc_planner-{VERSION}"
    parts = {
        "METADATA": _for_agent(installed.read_text("METADATA") or ""),
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
        "WHEEL": WHEEL,
    }
    files |= {f"{name}.dist-info/{part}": text.encode() for part, text in parts.items()}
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


def _for_agent(metadata: str) -> str:
    """An editable install's metadata has the version of the day it was made."""
    metadata = re.sub(r"(?m)^Version: .*", f"Version: {VERSION}", metadata, count=1)
    return re.sub(TOOLKIT_LIMIT, r"\1", re.sub(NOT_FOR_PLAY, "", metadata))


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
