"""`planner replay`."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli.common import GamesDir, finish, say
from planner.cli.server import Rate, Url, card_line, open_server
from planner.results import replay as offline
from planner.results.compare import game_result
from planner.results.layout import out_of, standing
from planner.results.solution import Solution
from planner.results.tables import counted
from planner.runs.submit import replay_remote


def replay(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A solution file or a run folder.")],
    games_dir: GamesDir = None,
    url: Url = None,
    rate: Rate = None,
) -> None:
    """Verify solutions on fresh, unmodified games, and name the first step that diverges."""
    problems = []
    server = open_server(url, rate, games_dir)
    results, card = (
        replay_remote(path, server) if server else (offline.replay(path, games_dir), None)
    )
    for result in results:
        if result.solution is None:
            problems.append(str(result.fault))
        elif result.fault:
            problems.append(f"{result.solution.name}: {result.fault}")
        else:
            say(_confirmation(result.solution))
    if card:
        say(card_line(card))
    finish(problems)


def _confirmation(solution: Solution) -> str:
    game = game_result(solution)
    score = "no score" if game.score is None else f"score {game.score:.2f}"
    ending = f"; {standing(game)}" if solution.uncounted_route else ""
    return (
        f"{game.name}: holds. {out_of(game.cleared, game.level_count)} in "
        f"{counted(game.actions, 'action')}, {score} ({game.kind}, {game.access} access){ending}"
    )
