"""The experiment runner, on the bundled games."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(out, *arguments):
    command = [sys.executable, ROOT / "experiments/run.py", ROOT / "planner/games", out, *arguments]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = (line.strip("| ").split(" | ") for line in printed.splitlines())
    return {name: cells for name, *cells in rows}


def test_a_level_is_entered_by_its_route_and_a_finished_trial_is_kept(tmp_path):
    stored = json.loads((ROOT / "tests/released_runs/5b45cb6/maze-v1/solution.json").read_bytes())
    first = stored["levels"][0]["actions"]
    (tmp_path / "maze.json").write_text(json.dumps([action["id"] for action in first]))
    out = tmp_path / "out.jsonl"
    order = "maze:2", "--routes", tmp_path, "--config", "steps=3000"
    assert run(out, *order)["maze:2"][0].startswith(f"{stored['baselines'][1]} in ")
    kept = out.read_text()
    assert run(out, *order, "--seeds", "0", "1")["Levels"] == ["2"]
    assert out.read_text().startswith(kept)
    assert len(out.read_text().splitlines()) == 2
