"""`planner play`."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GameNames, GamesDir, complain, finish, say
from planner.cli.server import Rate, Url, card_line, open_server
from planner.errors import PlannerError
from planner.findings import Stop
from planner.results.solution import Solution
from planner.results.tables import Cell, Table, as_text
from planner.runs.play import Rules, claim_unplayed, play_local, play_remote
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.remote.card import Card, find_remote_games

DEFAULT_OUT = Path("runs", "play")


def play(
    names: GameNames = None,
    games_dir: GamesDir = None,
    url: Url = None,
    max_actions: Annotated[int, typer.Option(min=1, help="Actions for each game.")] = 5000,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write results here.")] = DEFAULT_OUT,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the player's choices.")] = 0,
    rate: Rate = None,
    card_id: Annotated[
        str | None, typer.Option("--card", metavar="ID", help="Play on this open scorecard.")
    ] = None,
) -> None:
    """Meet each game once, from frames alone. Every action counts."""
    server = open_server(url, rate, games_dir)
    rules = Rules(max_actions, seed)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if server is None:
        solutions, problems = _play_here(names or [], games_dir, out, rules)
        score = sum(s.scorecard.score for s in solutions if s.scorecard)
        footer = f"score {score / (len(solutions) + len(problems)):.2f}"
    else:
        game_ids = find_remote_games(server, names or [])
        with claim_unplayed(out, game_ids):
            card = Card(server, ["first-contact"], card_id)
            solutions = play_remote(card, game_ids, out, rules, _announce)
        problems = []
        footer = card_line(card)
    _summarise(solutions, rules, footer)
    if any(solution.stop is Stop.INTERRUPTED for solution in solutions):
        complain(f"interrupted; the actions sent so far are in {out}")
        raise typer.Exit(130)
    finish([*problems, *(f"{s.game_id}: {s.detail}" for s in solutions if s.stop is Stop.FAILED)])


def _play_here(
    names: list[str], games_dir: Path | None, out: Path, rules: Rules
) -> tuple[list[Solution], list[str]]:
    catalog = open_catalog(games_dir)
    games = list(dict.fromkeys(map(catalog.find, names))) or catalog.newest()
    problems = [] if names else list(catalog.broken.values())
    if not games and not problems:
        raise PlannerError(f"no games in {games_dir}")
    solutions = []
    with claim_unplayed(out, [game.id for game in games]):
        for game in games:
            try:
                solutions.append(play_local(game, out, rules))
            except PlannerError as error:
                problems.append(f"{game.id}: {error}")
                continue
            _announce(solutions[-1])
            if solutions[-1].stop is Stop.INTERRUPTED:
                break
    return solutions, problems


def _announce(solution: Solution) -> None:
    levels = f"{len(solution.levels)} of {solution.level_count} levels"
    say(f"{solution.game_id}: {levels} in {solution.cost.steps:,} actions")


def _summarise(solutions: list[Solution], rules: Rules, footer: str) -> None:
    if not solutions:
        return
    title = f"First contact, api access, at most {rules.max_actions:,} actions a game"
    levels = sum(len(solution.levels) for solution in solutions)
    print(as_text(Table(title, [_row(s) for s in solutions], f"{levels} levels, {footer}")))
    for solution in solutions:
        for note in solution.notes:
            say(f"{solution.game_id}: {note}")


def _row(solution: Solution) -> dict[str, Cell]:
    card = solution.scorecard
    return {
        "game": solution.game_id,
        "levels": len(solution.levels),
        "of": solution.level_count,
        "score": card.score if card else None,
        "actions": card.actions if card else None,
        "resets": card.resets if card else None,
        "per level": " ".join(str(len(route)) for route in solution.routes) or None,
        "stop": solution.stop,
    }
