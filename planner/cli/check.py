"""`planner check`."""

import json
import signal
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from planner.checking.games import GameCheck, check_each, games_to_check, is_folder
from planner.checking.games import check as check_game
from planner.checking.outputs import Results, game_as_text
from planner.checking.storing import unproven, write_par, write_run
from planner.cli.common import AsJson, GamesDir, complain, say
from planner.errors import PlannerError
from planner.files import refuse_to_replace, write_atomically
from planner.findings import Access, Settings
from planner.results.jobs import usable_cores
from planner.runs.folder import refuse_mixing

SECONDS = 60.0
LEAST_MEMORY_MB = 400
"""Python, NumPy and the compiled kernels take most of this before a game is loaded."""


def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAME]...", help="Game ids, .py files or folders of games."),
    ] = None,
    games_dir: GamesDir = None,
    seconds: Annotated[float | None, Option(help="Time for each game.", show_default="60")] = None,
    game_seed: Annotated[int, Option(help="The seed that the game is made with.")] = 0,
    level: Annotated[int | None, Option(min=1, help="Enter and check this level alone.")] = None,
    strict: Annotated[
        bool, Option("--strict", help="Shortcuts and wrong baselines are faults too.")
    ] = False,
    jobs: Annotated[int | None, Option(min=1, help="Games at a time. Default: all cores.")] = None,
    memory: Annotated[
        int, Option(min=LEAST_MEMORY_MB, metavar="MB", help="The cap for each game.")
    ] = Settings.memory_mb,
    as_json: AsJson = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML here.")] = None,
    par: Annotated[
        bool, Option("--write-par", help="Store the paths' lengths in metadata.json, as par.")
    ] = False,
    steps: Annotated[
        int | None,
        Option(min=1, help="A budget in place of --seconds, so that the result repeats."),
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Add the paths to this run.")] = None,
) -> None:
    """Say for each level whether it can be won, and find shortcuts and crashes.

    Exits with 0 if every level can be won, 3 if one cannot or the game raises, 4 if undecided.
    """
    if seconds is not None and steps:
        raise PlannerError("give --seconds or --steps, and not both")
    seconds = SECONDS if seconds is None else seconds
    if junit:
        refuse_to_replace(junit, "JUnit XML", rb"(?s)^\W*(<\?.*?>\s*|<!--.*?-->\s*)*<testsuite")
    if out:
        refuse_mixing(out, Access.ENGINE)
    if not 0 < seconds < float("inf"):
        raise PlannerError(f"--seconds must be a number above 0, not {seconds:g}")
    if par and level:
        raise PlannerError("--write-par needs every level: leave out --level")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    games, problems = games_to_check(names or [], games_dir)
    one_game = names is not None and len(names) == 1 and not is_folder(names[0], games_dir)
    for problem in problems.values():
        complain(problem)
    checked = {}
    one = partial(
        check_game, seconds=seconds, seed=game_seed, level=level, memory_mb=memory, steps=steps
    )
    for ended in check_each(games, one, jobs or usable_cores()):
        if ended.result is None:
            problems[ended.item.id] = str(ended.problem)
            complain(f"{ended.item.id}: {ended.problem}")
            continue
        checked[ended.item] = ended.result
        if not as_json:
            print(game_as_text(ended.result), end="\n" if one_game else "\n\n", flush=True)
    results = Results([checked[game] for game in games if game in checked], problems, strict)
    if as_json:
        print(json.dumps(results.as_data(one_game)))
    elif not one_game:
        print(results.summary())
    if junit:
        write_atomically(junit, results.as_junit())
    stored = [_store_par(found, quietly=as_json) for found in results.games if par]
    for problem in write_run(results.games, out).problems if out else ():
        complain(problem)
        stored.append(False)
    raise typer.Exit(results.exit_code or int(not all(stored)))


def _store_par(found: GameCheck, quietly: bool) -> bool:
    try:
        path = write_par(found)
    except PlannerError as error:
        complain(f"{found.game.id}: {error}")
        return False
    if not quietly:
        say(f"Wrote par to {path}")
    if levels := unproven(found):
        complain(
            f"{found.game.id}: par is not proven shortest for level {', '.join(map(str, levels))}"
        )
    return True
