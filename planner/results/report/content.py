"""What the page is told about a game and its levels, as values for JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import accumulate
from typing import Any

from planner.findings import Clear, Unsolved
from planner.results.compare import GameResult, LevelResult, Total, best_plays, game_result
from planner.results.report.branches import Layout
from planner.results.report.conduct import describe_conduct
from planner.results.report.entry import ReportedGame
from planner.results.report.names import list_names
from planner.results.report.searches import explain_searches
from planner.results.solution import Kind, Solution

type Json = dict[str, Any]

CLICK_LIMIT = 200
"""The most click candidates drawn on a frame."""


def describe_total(total: Total, games: Sequence[GameResult]) -> Json:
    best = best_plays(games)
    compared = [level for game in best for level in game.levels if level.ratio]
    actions = sum(level.actions or 0 for level in compared)
    baseline = sum(level.baseline or 0 for level in compared)
    ratio = actions / baseline if baseline else None
    sums = {
        "baseline": baseline,
        "compared": actions,
        "actions": sum(game.actions for game in best),
        "won": sum(game.cleared == game.level_count for game in best),
    }
    return asdict(total) | _figures(ratio, total.score) | sums


def describe_game(entry: ReportedGame) -> Json:
    solution, result = entry.solution, game_result(entry.solution)
    explored = solution.kind is Kind.REPLAYED
    return {
        **asdict(result),
        **_figures(result.ratio, result.score),
        "proven": result.proven,
        "tags": solution.tags,
        "provenance": solution.provenance,
        "won": result.cleared == result.level_count or bool(solution.uncounted_route),
        "cost": asdict(solution.cost),
        "spent": result.steps if explored else result.actions + len(solution.unfinished),
        "cleared_at": _cleared_at(entry, result),
        "estimated": explored and not all(level.cleared_at for level in solution.levels),
        "budget": _budget(solution),
        "unfinished": len(solution.unfinished),
        "thumbnail": entry.thumbnail,
        "problem": entry.problem,
        "levels": [_level(entry, level) for level in result.levels],
    }


def _figures(ratio: float | None, score: float | None) -> Json:
    """Formatted here, as `compare` does it. A browser rounds 0.625 the other way."""
    texts = ["\N{EN DASH}" if figure is None else f"{figure:.2f}" for figure in (ratio, score)]
    return dict(zip(("ratio_text", "score_text"), texts, strict=True))


def _cleared_at(entry: ReportedGame, result: GameResult) -> list[int]:
    """The steps spent when each level was cleared, or failing that the levels' own so far."""
    solution = entry.solution
    if solution.kind is not Kind.REPLAYED:
        return list(accumulate(level.actions for level in result.levels if level.actions))
    own = accumulate(clear.cost.steps for clear in entry.clears)
    moments = (
        level.cleared_at.steps if level.cleared_at else steps
        for level, steps in zip(solution.levels, own, strict=False)
    )
    return [steps for steps in moments if steps > 0]


def _budget(solution: Solution) -> str:
    if (budget := solution.budget) is None:
        return ""
    unit = "steps" if solution.kind is Kind.REPLAYED else "actions"
    limits = [
        budget.seconds and f"{budget.seconds:g} s",
        budget.steps and f"{budget.steps:,} {unit}",
    ]
    return " or ".join(str(limit) for limit in limits if limit)


def _level(entry: ReportedGame, result: LevelResult) -> Json:
    index, cleared = result.level - 1, result.actions is not None
    level = asdict(result) | _figures(result.ratio, result.score) | {"cleared": cleared}
    if cleared:
        level |= _findings(entry.clears[index], entry.layouts[index])
    elif entry.unsolved and index == len(entry.solution.levels):
        level |= _best_state(entry.unsolved, entry.layouts[index]) | {"bar_left": entry.bar_left}
    else:
        ending = entry.solution.uncounted if result.uncounted_actions else None
        level |= _findings(Clear(()), None)
        level |= {"steps": ending.cost.steps} if ending and ending.cost else {}
    if result.level in entry.direct_reels:
        level["reel"] = entry.direct_reels[result.level].to_json()
    elif index < len(entry.reels):
        level |= {"reel": entry.reels[index].to_json()} | describe_conduct(entry, result.level)
    return level


def _best_state(unsolved: Unsolved, layout: Layout | None) -> Json:
    best = unsolved.best
    return _findings(best, layout) | {
        "searched": True,
        "steps": best.cost.steps,
        "seconds": best.cost.seconds,
        "depth": unsolved.depth,
        "unmet": list_names(unsolved.unmet),
    }


def _findings(clear: Clear, layout: Layout | None) -> Json:
    return {
        "states": clear.cost.states or None,
        "searches": clear.cost.describe_searches(),
        "search_meanings": explain_searches(clear.cost),
        "mask": clear.mask,
        "clicks": [(click.x, click.y) for click in clear.clicks[:CLICK_LIMIT]],
        "click_count": len(clear.clicks),
        "graph": layout and layout._asdict(),
        "variables": list_names(clear.variables),
        "goal_parts": list_names(clear.goal_parts),
    }
