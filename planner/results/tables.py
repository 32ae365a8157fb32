"""Rows as aligned text, CSV, Markdown or LaTeX. Whatever a cell holds stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len

type Cell = str | int | float | None

FIGURE = re.compile(r"\d[\d.,]*([%+]| ± [\d.]+)?")
LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
)


class Table(NamedTuple):
    title: str
    rows: Sequence[Mapping[str, Cell]]
    """All with the same keys, which are the headings."""
    footer: str = ""
    remarks: Sequence[str] = ()
    """Lines below the footer."""


def plain(text: str) -> str:
    """One line with no control characters."""
    return "".join(c if c.isprintable() else " " for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_text(table: Table) -> str:
    lines = _cells(table)
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = _numeric(table)
    aligned = ["  ".join(map(_pad, line, widths, numeric)).rstrip() for line in lines]
    below = map(plain, [table.footer, *table.remarks])
    return "\n".join(filter(None, [plain(table.title), *aligned, *below]))


def as_markdown(table: Table) -> str:
    head, *body = [[_escape(cell) for cell in line] for line in _cells(table)]
    rule = ["--:" if right else "---" for right in _numeric(table)]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in [head, rule, *body])
    remarks = "\n".join(f"- {_escape(line)}" for line in table.remarks)
    parts = [f"### {_escape(table.title)}", grid, _escape(table.footer), remarks]
    return "\n\n".join(filter(None, parts))


def as_latex(table: Table) -> str:
    """It needs the booktabs package."""
    head, *body = [" & ".join(map(_for_latex, line)) + r" \\" for line in _cells(table)]
    columns = "".join("r" if right else "l" for right in _numeric(table))
    caption = _for_latex(" ".join(filter(None, [table.title, table.footer, *table.remarks])))
    tabular = rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body
    ending = r"\bottomrule", r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"
    return "\n".join([r"\begin{table}", r"\centering", *tabular, *ending])


def as_csv(rows: Sequence[Mapping[str, Cell]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(row.keys() for row in rows[:1])
    writer.writerows(map(_defuse, row.values()) for row in rows)
    return text.getvalue().removesuffix("\n")


def _cells(table: Table) -> list[list[str]]:
    return [list(table.rows[0]), *([_show(c) for c in row.values()] for row in table.rows)]


def _numeric(table: Table) -> list[bool]:
    return [any(_is_figure(row[key]) for row in table.rows) for key in table.rows[0]]


def _is_figure(cell: Cell) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(FIGURE.fullmatch(cell)))


def _show(cell: Cell) -> str:
    match cell:
        case None:
            return "-"
        case float():
            return f"{cell:.2f}"
        case int():
            return f"{cell:,}"
        case str():
            return plain(cell)


def _pad(text: str, width: int, right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", plain(text))


def _for_latex(text: str) -> str:
    return plain(text).translate(LATEX)


def _defuse(cell: Cell) -> Cell:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    text = plain(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
