#!/usr/bin/env bash
# Set up, then run the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
bash scripts/setup.sh dev
unset PYTHONDONTWRITEBYTECODE # Many tests start a Python of their own.
exec .venv/bin/python -m pytest "$@"
