"""What the page knows about one game, as values for JSON."""

import base64
import io
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from planner.actions import Grid
from planner.errors import PlannerError
from planner.findings import Clear
from planner.results.compare import LevelResult, game_result
from planner.results.exports.footage import film
from planner.results.exports.graphml import is_sound
from planner.results.exports.palette import picture
from planner.results.report.branches import lay_out
from planner.results.report.reel import Reel
from planner.results.solution import Budget, Kind, Solution, load_clears
from planner.results.verify import source_mismatch, verify
from planner.worlds.catalog.lookup import Catalog
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import supervised

CLICK_LIMIT = 200
"""The most click candidates drawn on a frame."""


@dataclass
class Entry:
    """One game of the report."""

    solution: Solution
    clears: list[Clear]
    reels: list[Reel] = field(default_factory=list)
    thumbnail: str = ""
    problem: str = ""

    @classmethod
    def load(cls, path: Path, solution: Solution, catalog: Catalog) -> Self:
        """Replay the game. If it is missing or broken, the stored figures stand alone."""
        entry = cls(solution, load_clears(path, solution))
        try:
            entry = supervised(lambda: entry._replay(catalog.find(solution.game_id)))
        except PlannerError as error:
            entry.problem = f"not replayed, so its figures are as stored: {error}"
        return entry

    def to_json(self) -> dict[str, Any]:
        result = game_result(self.solution)
        return asdict(result) | {
            "tags": self.solution.tags,
            "won": 0 < result.cleared == result.level_count,
            "cost": asdict(self.solution.cost),
            "budget": _describe(self.solution.budget),
            "unfinished": len(self.solution.unfinished),
            "thumbnail": self.thumbnail,
            "problem": self.problem,
            "levels": [self._level(level) for level in result.levels],
        }

    def _replay(self, game: Game) -> Self:
        stored, verdict = self.solution, verify(game, self.solution)
        for take in film(game, verdict.solution):
            self.reels.append(Reel.of(take))
            self.thumbnail = self.thumbnail or _data_url(take.start)
        if verdict.fault:
            cause = source_mismatch(game, stored) or verdict.fault
            self.problem = f"only what replays is shown: {cause}"
        elif stored.kind is Kind.FIRST_CONTACT and stored.scorecard:
            return self  # A server may have counted more actions than a replay holds.
        self.solution = verdict.solution.but(
            title=stored.title or game.title,
            baselines=game.baselines,
            baseline_kind=game.baseline_kind,
        )
        return self

    def _level(self, result: LevelResult) -> dict[str, Any]:
        index, cleared = result.level - 1, result.actions is not None
        clear = self.clears[index] if cleared else Clear(())
        return asdict(result) | {
            "cleared": cleared,
            "states": clear.cost.states or None,
            "reel": self.reels[index].to_json() if index < len(self.reels) else None,
            "mask": clear.mask,
            "clicks": [(click.x, click.y) for click in clear.clicks[:CLICK_LIMIT]],
            "click_count": len(clear.clicks),
            "graph": lay_out(clear.graph)._asdict() if is_sound(clear.graph) else None,
        }


def _describe(budget: Budget | None) -> str:
    if budget is None:
        return ""
    limits = [
        budget.seconds and f"{budget.seconds:g} s",
        budget.steps and f"{budget.steps:,} steps",
    ]
    return " or ".join(str(limit) for limit in limits if limit)


def _data_url(grid: Grid) -> str:
    png = io.BytesIO()
    picture(grid, 1).save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
