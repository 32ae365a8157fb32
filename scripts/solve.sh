#!/usr/bin/env bash
# Set up, then solve the bundled games. Arguments go to `planner solve`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
bash "$root/scripts/setup.sh"
exec "$root/.venv/bin/planner" solve "$@"
