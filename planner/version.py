"""The version, which is a digest of the code: pip and Dask must tell any two builds apart.

The build runs this file alone, so it imports only the standard library.
"""

import hashlib
from pathlib import Path

RELEASE = "0.2"
PACKAGE = Path(__file__).parent
SUFFIXES = {".py", ".typed", ".c", ".h", ".js", ".css", ".html", ".json"}
"""Named, so that compiled files and an editor's leavings do not make a clone unlike its wheel."""


def source_files() -> dict[str, bytes]:
    """What the package consists of, by the names that a wheel gives its files."""
    paths = {path.relative_to(PACKAGE.parent).as_posix(): path for path in PACKAGE.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in sorted(paths.items())
        if path.suffix in SUFFIXES and "/." not in name and "/__pycache__/" not in name
    }


def version_of(files: dict[str, bytes]) -> str:
    """A plain number. A `+hash` would put a sign into the wheel's name that uploads can drop."""
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(f"{name} {len(content)} ".encode() + content)
    return f"{RELEASE}.{int.from_bytes(digest.digest()[:4])}"


VERSION = version_of(source_files())
