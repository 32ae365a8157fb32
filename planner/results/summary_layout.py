"""A summary as tables: one for each player, and one with all of them side by side."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from planner.errors import PlannerError
from planner.results.layout import Format, Row, headline, join_tables, title_of
from planner.results.solution import Kind
from planner.results.summary import Baseline, Group, Line, Spread, Summary, player_of
from planner.results.tables import Table, as_csv, counted

FIGURES = "levels", "ratio", "score", "proven", "actions", "sent", "planner_ratio"


def lay_out_summary(summary: Summary, form: Format | str = Format.TABLE) -> str:
    if form not in Format:
        raise PlannerError(f"no format {form!r}; there are {', '.join(Format)}")
    form = Format(form)
    if form is Format.JSON:
        return json.dumps(asdict(summary) | {"groups": [*map(_as_data, summary.groups)]}, indent=2)
    if form is Format.CSV:
        return as_csv([_flat(g, line) for g in summary.groups for line in (*g.games, g.overall)])
    tables = [_table(group) for group in summary.groups]
    return join_tables([*tables, _side_by_side(summary)] if tables[1:] else tables, form)


def _table(group: Group) -> Table:
    overall, lines = group.overall, (*group.games, group.overall)
    unwanted = {
        "proven": not overall.proven.mean,
        "sent": group.kind is Kind.REPLAYED,
        "to planner": not overall.planner_ratio,
    }
    rows = [{k: cell for k, cell in _row(line).items() if not unwanted.get(k)} for line in lines]
    ratios = {" or ".join(group.baseline_kinds): overall.ratio, "planner's": overall.planner_ratio}
    times = [f"{_show(ratio, 2)} times the {by} actions" for by, ratio in ratios.items() if ratio]
    footer = [f"This run: {headline(group.best)}."] if group.best else []
    footer += [f"Overall, {', and '.join(times)}."] if times else []
    lacks_paths = group.kind is not Kind.REPLAYED and not overall.planner_ratio
    remarks = {
        "Each figure in the table is the mean ± the standard deviation over n plays or runs.": any(
            line.levels.deviation is not None for line in lines
        ),
        f"Placeholders stand for baselines in {counted(group.placeholders, 'game')}. "
        "No ratio counts them, though the toolkit's score does."
        + " Add a run of `solve` to compare with its paths."
        * lacks_paths: group.placeholders,
        f"The score counts {counted(group.unscored, 'game')} as 0, for want of baselines.": (
            group.unscored
        ),
    }
    title = title_of(group) + f" Budget: {', or '.join(group.budgets)}." * bool(group.budgets)
    return Table(title, rows, " ".join(footer), [line for line, holds in remarks.items() if holds])


def _row(line: Line) -> Row:
    return {
        "game": line.game_id,
        "n": line.repeats,
        "levels": _show(line.levels, 1),
        "of": line.level_count,
        "actions": _show(line.actions, 0),
        "sent": _show(line.sent, 0),
        "ratio": line.ratio and _show(line.ratio, 2),
        "to planner": line.planner_ratio and _show(line.planner_ratio, 2),
        "score": _show(line.score, 2),
        "proven": _show(line.proven, 1),
    }


def _side_by_side(summary: Summary) -> Table:
    names = sorted({line.game_id for group in summary.groups for line in group.games})
    rows: dict[str, Row] = {name: {"game": name} for name in [*names, "all"]}
    for kind in sorted({each.kind for each in summary.baselines}):
        stated = [each for each in summary.baselines if each.kind == kind]
        for name, row in rows.items():
            row[kind] = _baseline_cell([b for b in stated if name in (b.game_id, "all")])
    for group in summary.groups:
        cells = {line.game_id: _cell(line) for line in (*group.games, group.overall)}
        for name, row in rows.items():
            row[player_of(group)] = cells.get(name)
    title = "Side by side: the levels cleared, the actions that they took, and the score."
    remarks = {
        "A replayed path follows free exploration. In any other play, every action counts.": len(
            {group.kind is Kind.REPLAYED for group in summary.groups}
        )
        > 1,
        "The last row covers only the games that each has played.": any(
            len(group.games) < len(names) for group in summary.groups
        ),
    }
    return Table(title, [*rows.values()], "", [line for line, holds in remarks.items() if holds])


def _baseline_cell(baselines: Sequence[Baseline]) -> str | None:
    levels = [actions for each in baselines for actions in each.levels]
    return f"{len(levels)} in {sum(levels):,}" if levels else None


def _cell(line: Line) -> str:
    levels = _show(line.levels._replace(deviation=None), 1)
    cleared = f"{levels} in {line.actions.mean:,.0f}" if line.levels.mean else "none"
    return f"{cleared} ({line.score.mean:.2f})"


def _show(spread: Spread, digits: int) -> str:
    if spread.deviation is None:
        return f"{spread.mean:,.{digits}f}".removesuffix(".0")
    return f"{spread.mean:,.{digits}f} ± {spread.deviation:,.{digits}f}"


def _flat(group: Group, line: Line) -> Row:
    row: Row = {"kind": group.kind, "access": group.access, "agent": group.agent}
    row |= {"game_id": line.game_id, "repeats": line.repeats, "level_count": line.level_count}
    for name in FIGURES:
        row[f"{name}_mean"], row[f"{name}_deviation"] = getattr(line, name) or (None, None)
    return row


def _as_data(group: Group) -> dict[str, Any]:
    lines = {
        "overall": _flat(group, group.overall),
        "games": [_flat(group, g) for g in group.games],
    }
    return asdict(group) | lines
