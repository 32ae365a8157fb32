"""A summary as tables, or as its main figure."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from planner.errors import PlannerError
from planner.files import refuse_to_replace, replacing
from planner.results.layout import Format, Row, join_tables, title_of
from planner.results.summary import Group, Line, Spread, Summary
from planner.results.tables import Table, as_csv, counted, plain

FIGURE_MARKS = {".svg": rb"<svg", ".pdf": rb"^%PDF", ".png": rb"^\x89PNG"}
FIGURES = "levels", "ratio", "score", "proven"


def lay_out_summary(summary: Summary, form: Format | str = Format.TABLE) -> str:
    if form not in Format:
        raise PlannerError(f"no format {form!r}; there are {', '.join(Format)}")
    form = Format(form)
    if form is Format.JSON:
        groups = [_as_data(group) for group in summary.groups]
        return json.dumps({"groups": groups, "problems": summary.problems}, indent=2)
    if form is Format.CSV:
        return as_csv([_flat(g, line) for g in summary.groups for line in (*g.games, g.overall)])
    return join_tables([_table(group) for group in summary.groups], form)


def write_figure(summary: Summary, out: Path | str) -> Path:
    """Each cleared level's actions against its baseline, as SVG, PDF or PNG by the file's name."""
    from matplotlib.figure import Figure  # It takes a while to load.

    suffix = (out := Path(out)).suffix.lower()
    if suffix not in FIGURE_MARKS:
        raise PlannerError(
            f"cannot write a figure to {out}: the name must end in .svg, .pdf or .png"
        )
    refuse_to_replace(out, f"a {suffix} figure", FIGURE_MARKS[suffix])
    if not (groups := [group for group in summary.groups if group.points]):
        raise PlannerError("there is no figure to draw: no cleared level has a real baseline")
    figure = Figure((4.2, 4.2), layout="constrained")
    _draw(figure.subplots(), groups)
    with replacing(out) as draft:
        figure.savefig(draft, format=suffix[1:], dpi=200)
    return out


def _draw(axes: Any, groups: list[Group]) -> None:
    limits = 0.8, 1.3 * max(10, *(max(point) for group in groups for point in group.points))
    baseline = " or ".join(sorted({kind for group in groups for kind in group.baseline_kinds}))
    axes.plot(limits, limits, color="0.6", linewidth=0.8)
    names = [f" {group.agent or f'{group.kind}, {group.access} access'}" for group in groups]
    dots = [
        axes.scatter(*zip(*group.points, strict=True), s=14, alpha=0.6, marker="os^Dv"[index % 5])
        for index, group in enumerate(groups)
    ]
    axes.set(xscale="log", yscale="log", xlim=limits, ylim=limits, aspect="equal")
    axes.set(xlabel=f"{baseline} actions", ylabel="actions played")
    for text in axes.legend(
        dots, [*map(plain, names)], frameon=False, loc="upper left"
    ).get_texts():
        text.set_parse_math(False)


def _table(group: Group) -> Table:
    lines = *group.games, group.overall
    rows = [_row(line, has_proofs=group.overall.proven.mean > 0) for line in lines]
    ratio, baseline = group.overall.ratio, " or ".join(group.baseline_kinds)
    footer = f"Overall, {_show(ratio, 2)} times the {baseline} actions." if ratio else ""
    zeros = counted(group.unscored, "game")
    remarks = {
        "Each figure is the mean ± the standard deviation over n plays or runs.": any(
            line.levels.deviation is not None for line in lines
        ),
        f"Placeholders stand for baselines in {counted(group.placeholders, 'game')}. "
        "No ratio counts them, though the toolkit's score does.": group.placeholders,
        f"The score counts {zeros} as 0, for want of baselines.": group.unscored,
    }
    return Table(title_of(group), rows, footer, [line for line, holds in remarks.items() if holds])


def _row(line: Line, has_proofs: bool) -> Row:
    row: Row = {"game": line.game_id, "n": line.repeats, "levels": _show(line.levels, 1)}
    row |= {"of": line.level_count, "ratio": line.ratio and _show(line.ratio, 2)}
    return (
        row
        | {"score": _show(line.score, 2)}
        | ({"proven": _show(line.proven, 1)} if has_proofs else {})
    )


def _show(spread: Spread, digits: int) -> str:
    if spread.deviation is None:
        return f"{spread.mean:.{digits}f}".removesuffix(".0")
    return f"{spread.mean:.{digits}f} ± {spread.deviation:.{digits}f}"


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
