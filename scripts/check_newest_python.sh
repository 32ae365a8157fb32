#!/usr/bin/env bash
# Runs the compiler's tests on the newest Python on the path, or on the one given, since the
# compiler reads some of CPython's insides. Usage: check_newest_python.sh [PYTHON]
set -euo pipefail
cd "$(dirname "$0")/.."

for python in "$@" python3.{19..13}; do
  "$python" -c '' 2>/dev/null || continue
  venv=$(mktemp -d)
  trap 'rm -rf "$venv"' EXIT
  "$python" -m venv "$venv"
  # Only what the compiler needs, since the rest may have no wheels for that Python yet.
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile \
    arcengine hypothesis numpy pytest pytest-timeout xxhash ziglang
  "$venv/bin/python" -m pytest --noconftest tests/test_compiled_{operations,programs}.py
  exit
done
echo "No Python newer than 3.12 is on the path, so nothing was checked." >&2
