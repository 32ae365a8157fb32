"""`planner solve`."""

import shlex
import signal
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from planner.cli.common import INTERRUPTED, GameNames, GamesDir, say, ways_back
from planner.cli.progress import ProgressRows
from planner.cli.server import Rate, Url, open_server
from planner.errors import PlannerError
from planner.findings import Access, Settings
from planner.results.compare import summarise
from planner.results.layout import lay_out
from planner.results.seeds import seed_folders
from planner.results.solution import Kind
from planner.results.summary import summary
from planner.results.summary_layout import lay_out_summary
from planner.results.tables import counted
from planner.runs import batch
from planner.runs.folder import folders_by_seed, solutions_in
from planner.runs.hints import parse_prefix
from planner.runs.ledger import total_cost
from planner.runs.remote import solve_remote

SECONDS = 60.0
BUNDLED_SECONDS = 10.0

Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="The run folder; a second run resumes.", show_default="runs/ACCESS"),
]
Seconds = Annotated[
    float | None,
    Option(
        metavar="N",
        help="Wall time per game, shortening included.",
        show_default=f"{SECONDS:.0f}; {BUNDLED_SECONDS:.0f} for the bundled set; none with --steps",
    ),
]
Steps = Annotated[
    int | None, Option(metavar="N", help="Actions executed per game. Repeatable from --seed.")
]
Jobs = Annotated[int | None, Option(metavar="N", help="Cores to use.", show_default="all")]
Without = Annotated[
    list[str] | None, Option(metavar="NAME", help="Switch a mechanism off. May be repeated.")
]
Record = Annotated[
    bool, Option("--record", help="Keep the exploration as a toolkit recording (api access).")
]
OnlyLevel = Annotated[
    int | None, Option("--level", metavar="N", help="Spend the budget on this level alone.")
]
Prefix = Annotated[
    str | None,
    Option(metavar="ACTIONS", help='A hint: how the next level opens, as in "1 1 4 6(12,40)".'),
]
Direct = Annotated[
    bool, Option("--direct", help="Enter --level directly. Such a path counts in no score.")
]
PastWalls = Annotated[
    bool, Option("--past-walls", help="Give half of the budget to the levels behind a wall.")
]
ChosenAccess = Annotated[
    Access | None,
    Option(
        case_sensitive=False,
        help="What the planner may touch.",
        show_default="engine; api with --url; a resumed folder keeps its own",
    ),
]
Seeds = Annotated[
    int | None,
    Option(metavar="N", help="Repeat with N seeds from --seed, each in a folder of its own."),
]
From = Annotated[Path | None, Option("--from", metavar="RUN", help="Start from this run's levels.")]


def solve(
    games: GameNames = None,
    games_dir: GamesDir = None,
    out: Out = None,
    access: ChosenAccess = None,
    seconds: Seconds = None,
    steps: Steps = None,
    start_from: From = None,
    level: OnlyLevel = None,
    prefix: Prefix = None,
    jobs: Jobs = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the search.")] = 0,
    seeds: Seeds = None,
    game_seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the games.")] = 0,
    memory: Annotated[int, Option(metavar="MB", help="The cap per worker.")] = Settings.memory_mb,
    without: Without = None,
    record: Record = False,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on Dask.")] = None,
    url: Url = None,
    rate: Rate = None,
    direct: Direct = False,
    past_walls: PastWalls = False,
) -> None:
    """Explore each game, shorten what clears its levels, and score a fresh replay."""
    if server := open_server(url, rate, games_dir):
        if access is Access.ENGINE or record or scheduler or game_seed:
            raise PlannerError(
                "--url takes no --access engine, --record, --scheduler or --game-seed"
            )
        if start_from or level or prefix or direct or past_walls or seeds is not None:
            raise PlannerError(
                "--url takes no --from, --level, --prefix, --direct, --past-walls or --seeds"
            )
        access = Access.API
    out = out or Path("runs", f"{access or Access.ENGINE}{'' if seeds is None else '-seeds'}")
    if seconds is None and steps is None:
        seconds = SECONDS if games or games_dir or server or start_from else BUNDLED_SECONDS
    settings = Settings(
        access=access,
        seconds=seconds,
        steps=steps,
        seed=seed,
        game_seed=game_seed,
        memory_mb=memory,
        record=out if record else None,
        without=frozenset(without or ()),
        level=level,
        direct=direct,
        past_walls=past_walls,
        prefix=parse_prefix(prefix or ""),
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    announce_resume(out, settings, seeds)
    display = ProgressRows()
    with display.bars:
        if server:
            run = solve_remote(games or (), server, out, settings, display)
        else:
            run = batch.solve(
                games or (),
                out=out,
                games_dir=games_dir,
                settings=settings,
                jobs=jobs,
                scheduler=scheduler,
                watcher=display,
                start_from=start_from,
                seeds=seeds,
            )
    conclude(run, out, games_dir)


def announce_resume(out: Path, settings: Settings, seeds: int | None = None) -> None:
    folders = folders_by_seed(out, settings.seed, seeds).values()
    stored = [each for folder in folders for each in solutions_in(folder)]
    if not stored or stored[0].kind is not Kind.REPLAYED:
        return
    if settings.access not in (None, access := stored[0].access):
        return  # The run is about to be refused.
    levels = counted(sum(len(each.levels) for each in stored), "level")
    say(f"Resuming {out}, which has {access} access and holds {levels}.")
    if seeds is None and any(each.budget and each.budget.seed != settings.seed for each in stored):
        say(f"Seed {settings.seed} builds on another seed's results. --seeds N keeps seeds apart.")


def conclude(run: batch.Run, out: Path, games_dir: Path | None) -> None:
    if run.solutions and seed_folders(out):
        print(f"\n{lay_out_summary(summary(out))}\n")
        say(f"Each seed is a run folder in {out}.")
    elif run.solutions:
        print(f"\n{lay_out(summarise(run.solutions), levels=False)}\n")
        costs = [solution.cost for solution in run.solutions if solution.access is Access.API]
        if ways := total_cost(costs).backtracks:
            say(f"Went back:   {ways_back(ways)}")
        where = ["--games-dir", games_dir] if games_dir else []
        report = ["planner", "report", out, "--out", out / "report.html", *where]
        say(f"Each level:  {shlex.join(['planner', 'compare', str(out)])}")
        say(f"Watch them:  {shlex.join(map(str, report))}")
    if run.interrupted:
        say("Interrupted. Every level found is saved, and the same command resumes.")
        raise typer.Exit(INTERRUPTED)
    if run.problems:
        raise typer.Exit(1)
