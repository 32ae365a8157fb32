"""The routes themselves, with a row for each level, as CSV or JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from planner.results.compare import game_result
from planner.results.solution import DirectLevel, Level, Solution
from planner.results.tables import as_csv

type Row = dict[str, Any]


def path_rows(run: str, solution: Solution) -> Iterator[tuple[Row, Level]]:
    result = game_result(solution)
    about = {"run": run, "game": solution.game_id, "game_seed": solution.seed}
    about |= {"play": solution.play, "agent": solution.agent}
    about |= {"kind": solution.kind.value, "access": solution.access.value}
    ending = [Level(actions=route) for route in [solution.uncounted_route] if route]
    direct = ((each.level, each) for each in solution.direct_levels)
    for number, level in (*enumerate([*solution.levels, *ending], 1), *direct):
        baseline = dict(enumerate(solution.baselines, 1)).get(number) or None
        figures = {
            "level": number,
            "entered": "directly" if isinstance(level, DirectLevel) else "by play",
            "length": len(level.actions),
            "lower_bound": level.lower_bound,
            "proven_shortest": level.is_shortest,
            "baseline": baseline,
            "baseline_kind": result.baseline_kind if baseline else None,
            "ratio": len(level.actions) / baseline if baseline else None,
            "provenance": "; ".join(solution.provenance),
            "counted": number <= len(solution.levels),
        }
        yield about | figures, level


def as_text(rows: Sequence[tuple[Row, Level]], format: str) -> str:
    if format == "json":
        data = [row | level.model_dump(mode="json", include={"actions"}) for row, level in rows]
        return json.dumps({"paths": data}, indent=1) + "\n"
    spelled: list[Row] = [
        row
        | {name: int(row[name]) for name in ("proven_shortest", "counted")}
        | {"actions": " ".join(map(str, level.actions))}
        for row, level in rows
    ]
    return as_csv(spelled) + "\n"
