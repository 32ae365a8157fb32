"""The C compiler, and the cache of what it has built.

Every file in the cache is named by a digest of all that went into it, appears whole or not at all,
and has a checksum beside it. So any number of processes may share the cache, any of them may be
killed, and a file that has been damaged is made again.
"""

import functools
import importlib.metadata
import importlib.util
import os
import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import xxhash
from numpy._core._multiarray_umath import __cpu_features__

from planner.compiler.errors import Refusal
from planner.files import cache_folder

FLAGS: tuple[str, ...] = (
    *("-std=gnu11", "-fPIC", "-fvisibility=hidden", "-fno-stack-protector"),
    "-fomit-frame-pointer",
    *("-fwrapv", "-fno-strict-aliasing"),
    "-ffp-contract=off",  # A fused multiply-add would round differently from CPython.
    "-fno-math-errno",
)
LINK_FLAGS = ("-shared", *(("-undefined", "dynamic_lookup") if sys.platform == "darwin" else ()))


def digest_of(*parts: str | bytes) -> str:
    hashed = xxhash.xxh3_128()
    for part in parts:
        hashed.update(xxhash.xxh3_128_digest(os.fsencode(part)))
    return hashed.hexdigest()[:24]


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The file of that name, which `make` writes unless it is there and intact."""
    path = cache_folder("compiled") / name
    if _is_intact(path):
        return path
    import fcntl  # The live agent imports this module on Windows too.

    with open(path.with_name(f"{name}.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_intact(path):
            unfinished = path.with_name(f"unfinished-{os.getpid()}-{name}")
            make(unfinished)
            path.with_name(f"{name}.sum").write_bytes(_checksum(name, unfinished))
            unfinished.replace(path)
        Path(lock.name).unlink(missing_ok=True)
    return path


def _checksum(name: str, path: Path) -> bytes:
    return digest_of(name, path.read_bytes()).encode()


def _is_intact(path: Path) -> bool:
    try:
        return path.with_name(f"{path.name}.sum").read_bytes() == _checksum(path.name, path)
    except OSError:
        return False


def _zig_target(has_vectors: bool) -> tuple[str, ...]:
    """Given one, Zig brings its own C headers, and builds for a family of processors."""
    machine = platform.machine().lower().replace("arm64", "aarch64").replace("amd64", "x86_64")
    library = "gnu" if platform.libc_ver()[0] == "glibc" else "musl"
    system = "macos" if sys.platform == "darwin" else f"linux-{library}"
    return "-target", f"{machine}-{system}", f"-mcpu={'x86_64_v3' if has_vectors else 'baseline'}"


class Toolchain:
    """Zig's C compiler, which comes as a wheel, or the command in `PLANNER_CC`."""

    def __init__(self, command: str) -> None:
        has_vectors = all(__cpu_features__.get(name) for name in ("AVX2", "FMA3", "F16C"))
        if command:
            self._command, version = shlex.split(command), command
            self._flags = (*FLAGS, *("-mavx2", "-mbmi2") * has_vectors)
            self._link_flags = LINK_FLAGS
        elif package := importlib.util.find_spec("ziglang"):
            self._command = [str(Path(package.origin or "").with_name("zig")), "cc"]
            version, target = importlib.metadata.version("ziglang"), _zig_target(has_vectors)
            self._flags = (*FLAGS, *target, "-g0")
            # The process has a C library already, and CPython's results come from that one.
            self._link_flags = (*LINK_FLAGS, *target, "-nostdlib")
        else:
            raise Refusal("the ziglang package is not installed")
        self.identity = digest_of(version, platform.machine(), *self._flags, *self._link_flags)

    def compile(self, source: Path, target: Path, flags: Sequence[str]) -> None:
        self._run(*self._flags, *flags, "-c", str(source), "-o", str(target))

    def link(self, objects: Sequence[Path], target: Path) -> None:
        self._run(*self._link_flags, *map(str, objects), "-o", str(target))

    def _run(self, *arguments: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), scratch)
            environment = {**os.environ, **caches, "LD_PRELOAD": ""}
            command = [*self._command, *arguments]
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            errors = (line for line in done.stderr.splitlines() if "error" in line)
            raise Refusal(f"the C compiler failed: {next(errors, done.returncode)}")


_toolchain = functools.cache(Toolchain)


def toolchain() -> Toolchain:
    return _toolchain(os.environ.get("PLANNER_CC", ""))
