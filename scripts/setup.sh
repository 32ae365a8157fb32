#!/usr/bin/env bash
# Make .venv and install the planner into it, unless that is done. Usage: setup.sh [EXTRA]
set -euo pipefail
cd "$(dirname "$0")/.."

find_python() {
  for python in python3 python3.12 python3.13 python3.14; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null &&
      echo "$python" && return
  done
  echo "arc-planner needs Python 3.12 or later on PATH" >&2
  return 1
}

if [ ! -x .venv/bin/pip ]; then
  python=$(find_python)
  "$python" -m venv .venv
fi

stamp=".venv/installed-${1:-base}.toml"
if ! cmp -s pyproject.toml "$stamp"; then
  echo "Installing arc-planner into .venv" >&2
  .venv/bin/pip install --quiet --disable-pip-version-check --no-compile --editable ".${1:+[$1]}"
  # Byte code for what is used. Where Python is told to write none, each start would take 3 times as long.
  PYTHONDONTWRITEBYTECODE='' .venv/bin/python -c 'import planner.runs.batch'
  cp pyproject.toml "$stamp"
fi
