"""A run as one HTML file that works offline. The page itself is in `assets/`."""

import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from planner.errors import PlannerError
from planner.files import write_atomically
from planner.results.compare import summarise
from planner.results.exports import Written
from planner.results.exports.palette import COLOURS
from planner.results.report.content import Entry
from planner.results.report.reel import fit
from planner.results.solution import load_run
from planner.worlds.catalog.lookup import open_catalog

REELS_LIMIT = 4_500_000
"""Bytes of packed frames in one report, before base64 adds a third."""
SCRIPTS = ("common", "reel", "overview", "player", "graph", "game", "main")


def report(run_dir: str | Path, out: str | Path, games_dir: str | Path | None = None) -> Written:
    """Replay every solution in `run_dir`, and write the report to the file `out`."""
    run_dir, out = Path(run_dir), Path(out)
    if out.is_dir() or out.suffix.lower() == ".json":
        raise PlannerError(f"cannot write the report to {out}: name a file such as report.html")
    solutions, unreadable = load_run(run_dir)
    if not solutions:
        return Written(problems=unreadable)
    catalog = open_catalog(Path(games_dir) if games_dir else None)
    entries = [Entry.load(path, solution, catalog) for path, solution in solutions.items()]
    fit([reel for entry in entries for reel in entry.reels], REELS_LIMIT)
    data = {
        "name": run_dir.resolve().name,
        "palette": COLOURS,
        "totals": [asdict(total) for total in summarise(e.solution for e in entries).totals],
        "games": [entry.to_json() for entry in entries],
        "problems": unreadable,
    }
    write_atomically(out, _page(data))
    problems = [f"{e.solution.game_id}: {e.problem}" for e in entries if e.problem]
    return Written([out], unreadable + problems)


def _page(data: dict[str, Any]) -> str:
    return Template(_asset("page.html")).substitute(
        style=_asset("style.css"),
        script="\n".join(_asset(f"{name}.js") for name in SCRIPTS),
        # With no "<" in it, a title cannot end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")
