"""`planner play`."""

import re
import signal
from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import INTERRUPTED, GameNames, GamesDir, complain, finish, say
from planner.cli.server import Rate, Url, card_line, open_server
from planner.cli.solve import Seeds
from planner.errors import PlannerError
from planner.findings import Stop
from planner.results.compare import game_result, summarise
from planner.results.layout import mean_score, out_of
from planner.results.solution import Solution
from planner.results.summary import describe_budget, summary
from planner.results.summary_layout import lay_out_summary
from planner.results.tables import Cell, Table, as_text, counted
from planner.runs import play_batch
from planner.runs.agents.loading import OwnAgent, load_agent
from planner.runs.agents.playing import LOG_FILE
from planner.runs.batch import Run, Watcher
from planner.runs.play import Rules, claim_unplayed, play_remote
from planner.runs.tickets import load_ticket, takeover
from planner.worlds.remote.card import Card, find_remote_games

Agent = Annotated[
    str | None,
    typer.Option(metavar="FILE:CLASS", help="Play your own agent, on local games."),
]
MaxActions = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        help="Actions for each game.",
        show_default=f"{Rules.max_actions}, or the agent's MAX_ACTIONS",
    ),
]
LevelCap = Annotated[
    float | None,
    typer.Option(metavar="X", help="End a game when a level takes X times its baseline."),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Write results here.", show_default="runs/play, runs/AGENT"),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help="For one choice of the agent, or one step of a game.",
        show_default=f"{Rules.timeout:g} with --agent, else 10",
    ),
]
Memory = Annotated[
    int | None, typer.Option(metavar="MB", help="The cap for each play.", show_default="2 GB more")
]
Quick = Annotated[
    bool, typer.Option("--quick", help="Confirm an agent's actions only up to its last clear.")
]

Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Local games played at once.", show_default="all cores"),
]
OpenCard = Annotated[
    str | None,
    typer.Option("--card", metavar="FILE|ID", help="Play on this open scorecard, then close it."),
]
Competition = Annotated[
    bool, typer.Option("--competition", help="Open the scorecard under competition rules.")
]


def play(
    names: GameNames = None,
    games_dir: GamesDir = None,
    url: Url = None,
    agent: Agent = None,
    name: Annotated[str, typer.Option(help="The agent's name in tables.")] = "",
    max_actions: MaxActions = None,
    level_cap: LevelCap = None,
    out: Out = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the player's choices.")] = 0,
    seeds: Seeds = None,
    jobs: Jobs = None,
    timeout: Timeout = None,
    memory: Memory = None,
    quick: Quick = False,
    rate: Rate = None,
    open_card: OpenCard = None,
    competition: Competition = False,
) -> None:
    """Meet each game once, from frames alone. Every action counts."""
    server = open_server(url, rate, games_dir)
    if server and (agent or name or quick or {level_cap, seeds, timeout, memory} != {None}):
        raise PlannerError(
            "--url takes no --agent, --name, --level-cap, --seeds, --timeout, --memory or --quick"
        )
    own, remarks = None if agent is None else load_agent(agent, name), []
    out = out or _default_folder(own, seeds)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if server is None:
        if competition or open_card:
            raise PlannerError("--competition and --card need a server: give --url")
        run = play_batch.play(
            names or (),
            out=out,
            games_dir=games_dir,
            agent=own,
            name=name,
            max_actions=max_actions,
            level_cap=level_cap,
            seed=seed,
            seeds=seeds,
            jobs=jobs,
            timeout=timeout,
            memory_mb=memory,
            quick=quick,
            watcher=_Announcer(names_seeds=seeds is not None),
        )
    else:
        if jobs not in (None, 1):
            raise PlannerError("--jobs is for local games: a server's are played one at a time")
        ticket = None if open_card is None else load_ticket(open_card)
        game_ids = find_remote_games(server, names or [])
        if ticket:
            game_ids = [game_id for game_id in game_ids if game_id not in ticket.plays]
        typed = [*(names or ()), *(() if rate is None else ("--rate", str(rate)))]
        with claim_unplayed(out, game_ids):
            card = Card(server, ["first-contact"], ticket, competition=competition)
            run = _play_on(
                card, game_ids, out, Rules(max_actions or Rules.max_actions, seed), typed
            )
        remarks = [card_line(card)] if card.total or not card.is_open else []
    if seeds and run.solutions:
        print(lay_out_summary(summary(out)))
    else:
        _summarise(run.solutions, remarks)
    if own and run.solutions:
        say(f"The plays are in {out}, with any output of the agent's in each game's {LOG_FILE}.")
    if run.interrupted:
        complain(f"interrupted; the actions sent so far are in {out}")
        raise typer.Exit(INTERRUPTED)
    finish(run.problems)


def _default_folder(agent: OwnAgent | None, seeds: int | None) -> Path:
    name = re.sub(r"\W+", "-", agent.name).strip("-")[:100] if agent else "play"
    return Path("runs", (name or "agent") + ("" if seeds is None else "-seeds"))


def _play_on(card: Card, game_ids: list[str], out: Path, rules: Rules, typed: list[str]) -> Run:
    """`typed` are the names and options that a takeover should repeat."""
    try:
        played = play_remote(card, game_ids, out, rules, _Announcer())
    finally:
        if card.competition and card.is_open:
            options = ["--out", out, "--max-actions", rules.max_actions, "--seed", rules.seed]
            complain(f"the scorecard is still open: {takeover(card, out, [*typed, *options])}")
    failures = [f"{s.game_id}: {s.detail}" for s in played if s.stop is Stop.FAILED]
    interrupted = any(s.stop is Stop.INTERRUPTED for s in played)
    return Run(played, failures + card.missing_score(), interrupted)


class _Announcer(Watcher):
    def __init__(self, names_seeds: bool = False) -> None:
        self._names_seeds = names_seeds

    def finish(self, game_id: str, solution: Solution | None) -> None:
        if solution:
            levels = out_of(len(solution.levels), solution.level_count)
            seed = f", seed {solution.budget.seed}" if self._names_seeds and solution.budget else ""
            say(f"{game_id}{seed}: {levels} in {counted(solution.cost.steps, 'action')}")


def _summarise(solutions: list[Solution], remarks: list[str]) -> None:
    if not solutions:
        for remark in remarks:
            say(remark)
        return
    (total,) = summarise(solutions).totals
    whose = f" by {total.agent}" if total.agent else ""
    title = f"First contact{whose}, api access, {describe_budget(solutions[0].budget)}"
    footer = f"{counted(total.cleared, 'level')}, {mean_score(total)}"
    notes = [f"{s.game_id}: {note}" for s in solutions for note in game_result(s).notes]
    print(as_text(Table(title, [_row(s) for s in solutions], footer, [*remarks, *notes])))


def _row(solution: Solution) -> dict[str, Cell]:
    card = solution.scorecard
    return {
        "game": solution.game_id,
        "levels": len(solution.levels),
        "of": solution.level_count,
        "score": game_result(solution).score,
        "actions": card.actions if card else None,
        "resets": card.resets if card else None,
        "per level": " ".join(str(len(route)) for route in solution.routes) or None,
        "stop": solution.stop,
    }
