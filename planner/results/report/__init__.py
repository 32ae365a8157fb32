"""Runs as one HTML file that works offline. The page itself is in `assets/`."""

import json
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template

from planner.errors import PlannerError
from planner.files import Paths, refuse_to_replace, write_atomically
from planner.results.compare import label_of, summarise
from planner.results.exports import Written
from planner.results.exports.palette import COLOURS
from planner.results.jobs import Jobs, Progress
from planner.results.report.content import Json, describe_game, describe_total
from planner.results.report.entry import ReportedGame, replay_all
from planner.results.report.reel import fit
from planner.results.review import find_best_routes
from planner.results.run_names import name_runs
from planner.results.solution import SOLUTION_FILE, Kind, load_run
from planner.worlds.catalog.lookup import open_catalog

REELS_LIMIT = 4_200_000
"""Bytes of packed frames in one report, before base64 adds a third."""
SCRIPTS = (
    *("common", "address", "chart", "scatter", "progress", "waste", "cards", "overview"),
    *(
        "reel",
        "overlays",
        "timeline",
        "advice",
        "account",
        "player",
        "graph",
        "level",
        "tables",
        "game",
        "main",
    ),
)


def report(
    run_dir: Paths,
    out: str | Path,
    games_dir: str | Path | None = None,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Written:
    """Replay every solution in `run_dir`, or in several, and write the report to the file `out`."""
    out = Path(out)
    if out.is_dir() or out.suffix.lower() == ".json":
        raise PlannerError(f"cannot write the report to {out}: name a file such as report.html")
    refuse_to_replace(out, "a report", rb"<title>arc-planner report</title>")
    stored = {name: load_run(folder) for name, folder in name_runs(run_dir).items()}
    unreadable = [line for _, lines in stored.values() for line in lines]
    if not any(solutions for solutions, _ in stored.values()):
        return Written(problems=unreadable)
    catalog = open_catalog(Path(games_dir) if games_dir else None)
    workers, found = Jobs(jobs, progress), {name: each for name, (each, _) in stored.items()}
    entries = replay_all([file for run in found.values() for file in run.items()], catalog, workers)
    in_order = iter(entries)
    runs = {name: list(islice(in_order, len(run))) for name, run in found.items()}
    unreadable += find_best_routes([entry.review for entry in entries if entry.review], workers)
    for entry in entries:
        entry.settle()
    fit(
        [reel for entry in entries for reel in (*entry.reels, *entry.direct_reels.values())],
        REELS_LIMIT,
    )
    data = {"name": ", ".join(runs), "palette": COLOURS, "problems": unreadable}
    write_atomically(out, _page(data | _results(runs, games_dir)))
    problems = [f"{e.solution.name}: {e.problem}" for e in entries if e.problem]
    return Written([out], unreadable + problems)


def _results(runs: Mapping[str, Sequence[ReportedGame]], games_dir: str | Path | None) -> Json:
    """A total for each run, kind and access, and the games, which each name their total."""
    totals: list[Json] = []
    games: list[Json] = []
    seen: Counter[str] = Counter()
    for run, entries in runs.items():
        comparison = summarise(entry.solution for entry in entries)
        groups = {}
        for total in comparison.totals:
            groups[label_of(total)] = len(totals)
            totals.append(describe_total(total, comparison.games_in(total)) | {"run": run})
        for entry in entries:
            name, label = entry.solution.name, label_of(entry.solution)
            address = f"{name}~{seen[name]}" if seen[name] else name
            seen[name] += 1
            place = {"address": address, "group": groups[label]}
            commands = {"command": _go_on(entry, games_dir), "analyse": _analyse(entry, games_dir)}
            games.append(describe_game(entry) | place | commands)
    return {"totals": totals, "games": games}


def _go_on(entry: ReportedGame, games_dir: str | Path | None) -> str:
    """The command that searches the first uncleared level, from where the report was made."""
    solution, folder = entry.solution, entry.path.parent
    run = folder.parent if folder.name else Path("..")
    in_a_run = entry.path.resolve().match(f"{solution.name}/{SOLUTION_FILE}")
    if in_a_run and solution.kind is Kind.REPLAYED:
        where = ["--out", run]
    else:  # Only a folder of its own kind can take what a search finds.
        where = ["--from", entry.path, "--out", Path("runs", f"{solution.name}-searched")]
    words = [
        *("planner", "solve", solution.game_id, *where),
        *("--level", len(solution.levels) + 1, "--access", solution.access),
        *(("--game-seed", solution.seed) if solution.seed else ()),
        *(("--games-dir", games_dir) if games_dir else ()),
    ]
    return shlex.join(map(str, words))


def _analyse(entry: ReportedGame, games_dir: str | Path | None) -> str:
    """The command that judges this play. The page adds the level."""
    solution, folder = entry.solution, entry.path.parent
    in_a_run = folder.name == solution.name and entry.path.name == SOLUTION_FILE
    play = (
        (folder.parent, "--game", solution.game_id, "--play", solution.play)
        if in_a_run
        else (entry.path,)
    )
    where = ("--games-dir", games_dir) if games_dir else ()
    return shlex.join(map(str, ["planner", "analyse", *play, *where]))


def _page(data: Json) -> str:
    return Template(_asset("page.html")).substitute(
        style=_asset("style.css"),
        script="\n".join(_asset(f"{name}.js") for name in SCRIPTS),
        # With no "<" in it, a title cannot end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")
