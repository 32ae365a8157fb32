"""The planner's own C: built on first use, unless the package carries it ready-made."""

import ctypes
import functools
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from planner.compiler.build import build_folder
from planner.compiler.errors import Refusal
from planner.compiler.toolchain import FLAGS
from planner.compiler.translation.primitives import RUNTIME
from planner.errors import PlannerError
from planner.version import PACKAGE

SOURCE = PACKAGE / "explore" / "native"
LINUX = "x86_64-linux-gnu"


def this_target() -> str:
    """As Zig names it."""
    machine = platform.machine().lower().replace("arm64", "aarch64")
    return f"{machine}-{'macos' if sys.platform == 'darwin' else 'linux-gnu'}"


def carried(target: str) -> Path:
    """Where a Kaggle wheel has the library, so that the agent needs no compiler."""
    return SOURCE / f"{target}.so"


@functools.cache
def build_for(target: str) -> bytes:
    """The library for any processor of that kind. It takes the C library of its process."""
    if carried(target).exists():
        return carried(target).read_bytes()
    linking = ["-undefined", "dynamic_lookup"] if target.endswith("macos") else []
    with tempfile.TemporaryDirectory() as scratch:
        _zig(scratch, target, *FLAGS, "-O2", "-g0", f"-I{RUNTIME}", "-c", *SOURCE.glob("*.c"))
        objects = sorted(Path(scratch).glob("*.o"))
        _zig(scratch, target, "-shared", "-nostdlib", *linking, *objects, "-o", "library.so")
        return Path(scratch, "library.so").read_bytes()


def _zig(folder: str, target: str, *arguments: str | Path) -> None:
    command = [sys.executable, "-B", "-m", "ziglang", "cc", "-target", target, "-mcpu=baseline"]
    env = os.environ | dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), folder)
    done = subprocess.run([*command, *arguments], cwd=folder, env=env, capture_output=True)
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise PlannerError(f"cannot build the library for {target}: {cause[-200:]}")


@functools.cache
def load() -> ctypes.CDLL:
    if sys.platform == "win32":
        raise PlannerError("the planner's C needs Linux or macOS: on Windows, use WSL")
    ready = carried(this_target())
    try:
        return ctypes.PyDLL(str(ready if ready.exists() else build_folder(SOURCE)))
    except (Refusal, OSError) as error:
        raise PlannerError(f"cannot build the search: {error}") from error


@functools.cache
def bound(name: str, result: Any, *arguments: Any) -> Any:
    """One of its functions, by the type of the result and then those of the arguments."""
    return ctypes.PYFUNCTYPE(result, *arguments)((name, load()))
