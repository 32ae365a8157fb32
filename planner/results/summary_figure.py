"""A summary's figure: a row for each game, with each player's actions over the baseline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from planner.errors import PlannerError
from planner.files import SIGNATURE, refuse_to_replace, replacing
from planner.results.summary import Group, Summary, player_of
from planner.results.tables import plain
from planner.worlds.catalog.lookup import short_id

SUFFIXES = ".svg", ".pdf", ".png"
COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"
"""Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "osD^v"
BY_PLANNER = " *"


def write_figure(summary: Summary, out: Path | str) -> Path:
    """As SVG, PDF or PNG, by the file's name. Only a figure of the planner's is replaced."""
    from matplotlib import rc_context  # It takes a while to load.

    suffix = (out := Path(out)).suffix.lower()
    if suffix not in SUFFIXES:
        raise PlannerError(
            f"cannot write a figure to {out}: the name must end in .svg, .pdf or .png"
        )
    refuse_to_replace(out, "a figure")
    if not (groups := [g for g in summary.groups if any(line.level_ratios for line in g.games)]):
        raise PlannerError(
            "there is no figure to draw: no cleared level has a real baseline, "
            "or a path in a run of `solve` to compare with"
        )
    with rc_context({"text.parse_math": False, "font.size": 9}), replacing(out) as draft:
        metadata = {"Creator": SIGNATURE}
        _draw(groups).savefig(draft, format=suffix[1:], dpi=200, metadata=metadata)
    return out


def _draw(groups: Sequence[Group]) -> Any:
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    labels = _labels(groups)
    rows = {game_id: row for row, game_id in enumerate(labels)}
    height = 1.1 + 0.2 * len(groups) + len(rows) * (0.14 + 0.08 * len(groups))
    figure = Figure((6, min(height, 200)), layout="constrained")
    axes, keys = figure.subplots(), []
    for index, group in enumerate(groups):
        colour, shift = COLOURS[index % len(COLOURS)], ((index + 0.5) / len(groups) - 0.5) * 0.8
        _draw_group(axes, group, {name: row + shift for name, row in rows.items()}, colour, index)
        keys.append(Patch(color=colour, label=f" {plain(player_of(group))}"))
    _draw_axes(axes, groups, [*labels.values()])
    figure.legend(handles=keys, loc="outside upper left", frameon=False, handlelength=3)
    return figure


def _labels(groups: Sequence[Group]) -> dict[str, str]:
    """By game id. The version shows only where there are several."""
    lines = [line for group in groups for line in group.games if line.level_ratios]
    marks = {line.game_id: "" if line.ratio else BY_PLANNER for line in lines}
    is_clear = len({*map(short_id, marks)}) == len(marks)
    return {name: (short_id(name) if is_clear else name) + marks[name] for name in sorted(marks)}


def _draw_group(axes: Any, group: Group, rows: dict[str, float], colour: str, index: int) -> None:
    for line in group.games:
        if ratio := line.ratio or line.planner_ratio:
            row, levels, spread = rows[line.game_id], line.level_ratios, ratio.deviation or 0
            axes.plot(levels, [row] * len(levels), "|", color=colour, alpha=0.45, markersize=5)
            # A logarithmic axis has no room for a bar that reaches zero.
            ends = max(ratio.mean - spread, min(levels)), ratio.mean + spread
            axes.plot(ends, [row, row], color=colour, linewidth=1.2)
            axes.plot(ratio.mean, row, MARKERS[index % len(MARKERS)], color=colour, markersize=4.5)


def _draw_axes(axes: Any, groups: Sequence[Group], labels: Sequence[str]) -> None:
    from matplotlib.ticker import LogLocator, NullFormatter

    kinds = " or ".join(sorted({kind for group in groups for kind in group.baseline_kinds}))
    caption = [
        f"Actions over the {plain(kinds) or 'shortest known'} actions, on the cleared levels",
        "Dot: the game's mean. Bar: ± standard deviation over plays. Tick: one level.",
    ]
    if any(label.endswith(BY_PLANNER) for label in labels):
        caption.append("* Over the planner's paths, as the game has no real baselines.")
    axes.axvline(1, color="0.4", linewidth=0.8, zorder=0)
    for row in range(0, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", linewidth=0, zorder=-1)
    axes.set(xscale="log", xlabel="\n".join(caption), ylim=(len(labels) - 0.5, -0.5))
    low, high = axes.get_xlim()
    axes.set_xlim(min(low, 0.45), max(high, 2.2))
    axes.set_yticks(range(len(labels)), labels)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
