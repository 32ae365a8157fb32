"""First contact with many local games, each in a supervised process of its own."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from planner.errors import PlannerError
from planner.findings import Stop
from planner.results.jobs import usable_cores
from planner.results.solution import Solution, load_solution, save_solution, solution_path
from planner.runs.agents.loading import AgentLike, OwnAgent, load_agent
from planner.runs.agents.playing import GRACE, play_agent
from planner.runs.batch import Run, Watcher
from planner.runs.folder import folders_by_seed
from planner.runs.play import NO_REPLAY, Rules, claim_unplayed, play_local
from planner.runs.selection import select_games
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.compiled import load_library
from planner.worlds.supervision import Ended, Limits, supervise_each

MOST_AGENT_ACTIONS = 250_000
"""More would not fit into a solution file."""


class _Task(NamedTuple):
    game: Game
    out: Path
    rules: Rules
    agent: OwnAgent | None

    def play(self) -> Solution:
        if self.agent:
            return play_agent(self.game, self.out, self.rules, self.agent)
        return play_local(self.game, self.out, self.rules)


def play(
    games: Sequence[str] = (),
    *,
    out: Path | str,
    games_dir: Path | str | None = None,
    agent: AgentLike | OwnAgent | None = None,
    name: str = "",
    max_actions: int | None = None,
    level_cap: float | None = None,
    seed: int = 0,
    seeds: int | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    memory_mb: int | None = None,
    quick: bool = False,
    watcher: Watcher | None = None,
) -> Run:
    """Meet each game once, from frames alone, and save every action under `out`.

    The planner's player plays, unless `agent` is a class or names one, as in "my.py:Agent".
    No result in `out` is ever replaced. Ctrl-C ends the run early, with `Run.interrupted` set.
    """
    jobs = usable_cores() if jobs is None else jobs
    _check(seed, jobs=jobs, max_actions=max_actions, level_cap=level_cap, timeout=timeout)
    _check(seed, memory_mb=memory_mb)
    if agent is None and (name or quick):
        raise PlannerError("--name and --quick are for an agent of your own: give --agent")
    own = agent if agent is None or isinstance(agent, OwnAgent) else load_agent(agent, name)
    rules = Rules(_most_actions(max_actions, own), level_cap=level_cap, quick=quick)
    rules = replace(rules, timeout=timeout or (rules.timeout if own else Limits.patience))
    folders = folders_by_seed(Path(out), seed, seeds)
    chosen, problems = select_games(games, games_dir)
    run, watcher = Run(problems=problems), watcher or Watcher()
    for line in problems:
        watcher.problem(line)
    tasks = [
        _Task(game, folder, replace(rules, seed=each), own)
        for each, folder in folders.items()
        for game in chosen
    ]
    limits = Limits(rules.timeout + GRACE * bool(own), memory_mb=memory_mb)
    if own and not own.is_of_framework and len(tasks) > 1:
        load_library()
    with ExitStack() as held:
        for folder in folders.values() if chosen else ():
            held.enter_context(claim_unplayed(folder, [game.id for game in chosen]))
        _play_each(tasks, jobs, limits, run, watcher)
    run.solutions.sort(key=lambda each: (each.game_id, each.budget and each.budget.seed))
    return run


def _check(seed: int, **amounts: float | None) -> None:
    if seed < 0:
        raise PlannerError(f"seed must be at least 0, not {seed}")
    for name, amount in amounts.items():
        if amount is not None and not 0 < amount < math.inf:
            raise PlannerError(f"{name} must be a number above 0, not {amount}")


def _most_actions(asked: int | None, agent: OwnAgent | None) -> int:
    if agent and asked and asked > MOST_AGENT_ACTIONS:
        raise PlannerError(f"an agent may take at most {MOST_AGENT_ACTIONS:,} actions a game")
    stated = agent and agent.max_actions
    return asked or min(stated or Rules.max_actions, MOST_AGENT_ACTIONS)


def _play_each(tasks: list[_Task], jobs: int, limits: Limits, run: Run, watcher: Watcher) -> None:
    watcher.begin(len(tasks))
    try:
        for ended in supervise_each(_Task.play, tasks, jobs, limits):
            solution, game_id = ended.result or _salvage(ended), ended.item.game.id
            if solution:
                run.solutions.append(solution)
            if solution is None or solution.stop is Stop.FAILED:
                run.problems.append(f"{game_id}: {solution.detail if solution else ended.problem}")
                watcher.problem(run.problems[-1])
            watcher.finish(game_id, solution)
    except KeyboardInterrupt:
        run.interrupted = True


def _salvage(ended: Ended[_Task, Solution]) -> Solution | None:
    """What a process had saved when it came to a bad end. None if its game never started."""
    path = solution_path(ended.item.out, ended.item.game.id)
    if not path.exists():
        return None
    saved = load_solution(path)
    if saved.stop is Stop.RUNNING:
        saved = saved.but(stop=Stop.FAILED, detail=ended.problem)
    elif saved.stop is not Stop.FAILED:  # The play was over, so the replay did not end.
        saved = saved.but(notes=[*saved.notes, f"{NO_REPLAY}: {ended.problem}"])
    save_solution(ended.item.out, saved)
    return saved
