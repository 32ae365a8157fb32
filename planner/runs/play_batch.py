"""First contact with many local games, each in a supervised process of its own."""

from collections.abc import Sequence
from pathlib import Path

from planner.errors import PlannerError
from planner.findings import Stop
from planner.results.solution import Solution, load_solution, save_solution, solution_path
from planner.runs.batch import Run, Watcher, usable_cores
from planner.runs.play import NO_REPLAY, Rules, claim_unplayed, play_local
from planner.runs.selection import select_games
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import Ended, supervise_each


def play(
    games: Sequence[str] = (),
    *,
    out: Path | str,
    games_dir: Path | str | None = None,
    max_actions: int = Rules.max_actions,
    seed: int = 0,
    jobs: int | None = None,
    watcher: Watcher | None = None,
) -> Run:
    """Meet each game once, from frames alone, and save every action under `out`.

    No result in `out` is ever replaced. Ctrl-C ends the run early, with `Run.interrupted` set.
    """
    jobs = usable_cores() if jobs is None else jobs
    for name, value, least in ("jobs", jobs, 1), ("max_actions", max_actions, 1), ("seed", seed, 0):
        if value < least:
            raise PlannerError(f"{name} must be at least {least}, not {value}")
    chosen, problems = select_games(games, games_dir)
    run, watcher = Run(problems=problems), watcher or Watcher()
    for line in problems:
        watcher.problem(line)
    if chosen:
        with claim_unplayed(Path(out), [game.id for game in chosen]):
            _play_each(chosen, Path(out), Rules(max_actions, seed), jobs, run, watcher)
    run.solutions.sort(key=lambda solution: solution.game_id)
    return run


def _play_each(
    games: list[Game], out: Path, rules: Rules, jobs: int, run: Run, watcher: Watcher
) -> None:
    watcher.begin(len(games))
    try:
        for ended in supervise_each(lambda game: play_local(game, out, rules), games, jobs):
            solution = ended.result or _salvage(ended, out)
            if solution:
                run.solutions.append(solution)
            if solution is None or solution.stop is Stop.FAILED:
                cause = solution.detail if solution else ended.problem
                run.problems.append(f"{ended.item.id}: {cause}")
                watcher.problem(run.problems[-1])
            watcher.finish(ended.item.id, solution)
    except KeyboardInterrupt:
        run.interrupted = True


def _salvage(ended: Ended[Game, Solution], out: Path) -> Solution | None:
    """What a process had saved when it came to a bad end. None if its game never started."""
    path = solution_path(out, ended.item.id)
    if not path.exists():
        return None
    saved = load_solution(path)
    if saved.stop is Stop.RUNNING:
        saved = saved.but(stop=Stop.FAILED, detail=ended.problem)
    else:  # The play was over, so it was the replay that did not end.
        saved = saved.but(notes=[f"{NO_REPLAY}: {ended.problem}"])
    save_solution(out, saved)
    return saved
