"""Comparisons laid out as text, JSON, CSV or Markdown."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from enum import StrEnum

from pydantic_core import to_jsonable_python

from planner.findings import Stop
from planner.results.compare import Comparison, GameResult, LevelResult, Total
from planner.results.difference import Change, Difference, LevelChange
from planner.results.solution import Kind
from planner.results.summary import Group
from planner.results.tables import Cell, Table, as_csv, as_latex, as_markdown, as_text, counted
from planner.worlds.remote.card import CardTotal

type Row = dict[str, Cell]


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


FIRST_COLUMNS = "game_id", "title", "kind", "access", "baseline_kind"
LAST_COLUMNS = "lower_bound", "direct_actions", "uncounted_actions"
SCORED = {
    Kind.REPLAYED: "Replayed: the shortest route found, after exploring for free",
    Kind.FIRST_CONTACT: "First contact: every action sent counts",
    Kind.IMPORTED: "Imported: every action of the recording counts",
}
STOPS = {
    Stop.WON: "won",
    Stop.OUT_OF_TIME: "out of time",
    Stop.OUT_OF_STEPS: "out of steps",
    Stop.EXHAUSTED: "no new state to try",
    Stop.NOT_REPEATABLE: "not repeatable",
    Stop.DONE: "done as asked",
    Stop.INTERRUPTED: "interrupted",
    Stop.FAILED: "failed",
    Stop.RUNNING: "still running, or killed",
}


def lay_out(comparison: Comparison, form: Format = Format.TABLE, levels: bool = True) -> str:
    """JSON and CSV always hold the levels. In a table they can be left out."""
    if form is Format.JSON:
        return json.dumps(asdict(comparison), indent=2, default=to_jsonable_python)
    if form is Format.CSV:
        return as_csv([row for game in comparison.games for row in _csv_rows(game)])
    parts = [(total, comparison.games_in(total)) for total in comparison.totals]
    return join_tables([_table(total, games, levels) for total, games in parts], form)


def lay_out_difference(difference: Difference, form: Format = Format.TABLE) -> str:
    if form is Format.JSON:
        return json.dumps(asdict(difference), indent=2)
    rows = [asdict(change) for change in difference.changes]
    if form is Format.CSV:
        return as_csv(rows) or ",".join(field.name for field in fields(LevelChange))
    runs = [_run_row("A", difference.a), _run_row("B", difference.b)]
    tables = [Table("Runs", runs, remarks=tuple(_remarks_on(difference)))]
    return join_tables([*tables, Table("Levels that changed", rows)] if rows else tables, form)


def standing(game: GameResult) -> str:
    """Why the work on a game ended, in a line."""
    if last := next((level for level in game.levels if level.uncounted_actions), None):
        return (
            f"level {last.level}: won in {counted(last.uncounted_actions or 0, 'action')} but not "
            "counted, since the game ends by win(), which the toolkit takes for no level"
        )
    if game.stop is None:
        return "no reason recorded"
    if game.stop is Stop.WON or game.cleared == game.level_count:
        return "won" if game.stop in (Stop.WON, Stop.RUNNING) else f"won, then {STOPS[game.stop]}"
    level = f"level {game.cleared + 1}: "
    if game.detail.startswith(level):  # The search's own account.
        return game.detail
    return level + "; ".join(filter(None, [STOPS[game.stop], game.detail]))


def out_of(cleared: int, level_count: int | None) -> str:
    if not level_count:
        return counted(cleared, "level")
    return f"{cleared} of {counted(level_count, 'level')}"


def mean_score(total: Total) -> str:
    if not total.scored:
        return "no score"
    unscored = total.games - total.scored
    zeros = f", counting {unscored} with no score as 0" if unscored else ""
    best = (
        f", each by its best of {total.plays:,} plays in all" if total.plays > total.games else ""
    )
    return f"score {total.score:.2f} (mean of {counted(total.games, 'game')}{best}{zeros})"


def headline(total: Total) -> str:
    """A run's levels and score, as a scorecard with all of its plays would give them."""
    return f"{out_of(total.cleared, total.level_count)}, {mean_score(total)}"


def card_figure(card: CardTotal) -> str:
    zeros = ", counting any not played as 0" if card.competition else ""
    mean = f"mean of {counted(card.games, 'game')}{zeros}"
    return f"scorecard {card.id} scores {card.score:.2f} ({mean})"


def join_tables(tables: Sequence[Table], form: Format) -> str:
    writers = {Format.MARKDOWN: as_markdown, Format.LATEX: as_latex}
    return "\n\n".join(map(writers.get(form, as_text), tables))


def title_of(results: Total | Group) -> str:
    agent = f" Agent: {results.agent}." if results.agent else ""
    return f"{SCORED[results.kind]}. Access: {results.access}.{agent}"


def _table(total: Total, games: Sequence[GameResult], levels: bool) -> Table:
    rows = []
    for game in games:
        rows.append(_row(game.name, f"{game.cleared}/{game.level_count or '?'}", game, game))
        rows += [_row(f"  level {v.level}", "", v, game) for v in game.levels if levels]
    if not any(level.lower_bound for game in games for level in game.levels):
        rows = [{name: cell for name, cell in row.items() if name != "shortest"} for row in rows]
    spent = counted(total.steps, "step" if total.kind is Kind.REPLAYED else "action")
    summary = f"{headline(total)}, {spent}"
    remarks = [*map(card_figure, total.cards)]
    remarks += [f"{counted(total.proven, 'route')} proven shortest"] * bool(total.proven)
    remarks += [f"{game.name}: {line}" for game in games for line in _remarks(game)]
    return Table(title_of(total), rows, summary, remarks)


def _row(name: str, cleared: str, result: GameResult | LevelResult, game: GameResult) -> Row:
    return {
        "game": name,
        "levels": cleared,
        "actions": result.actions or None,
        "shortest": _proof(result),
        "baseline": result.baseline,
        "by": game.baseline_kind if result.baseline else "",
        "ratio": result.ratio,
        "score": result.score,
        "steps": result.steps,
        "seconds": result.seconds,
    }


def _proof(result: GameResult | LevelResult) -> str:
    if isinstance(result, GameResult):
        return f"{result.proven} proven" if result.proven else ""
    if not result.lower_bound:
        return ""
    return "proven" if result.lower_bound == result.actions else f"at least {result.lower_bound}"


def _remarks(game: GameResult) -> Iterator[str]:
    if game.stop not in (None, Stop.WON) or any(v.uncounted_actions for v in game.levels):
        yield standing(game)
    if direct := [
        f"level {v.level} in {v.direct_actions}" for v in game.levels if v.direct_actions
    ]:
        yield f"entered directly, so not counted: {', '.join(direct)}"
    yield from game.notes


def _csv_rows(game: GameResult) -> Iterator[Row]:
    about: Row = {name: getattr(game, name) for name in FIRST_COLUMNS}
    tail: Row = {"stop": None, "play": game.play, "agent": game.agent}
    for level in game.levels:
        figures = asdict(level)
        last = {name: figures.pop(name) for name in LAST_COLUMNS}
        yield about | figures | {"cleared": int(level.actions is not None)} | tail | last
    names = (field.name for field in fields(LevelResult) if field.name not in LAST_COLUMNS)
    figures = {name: getattr(game, name, "all") for name in names}
    tail |= {"stop": game.stop, **dict.fromkeys(LAST_COLUMNS)}
    yield about | figures | {"cleared": game.cleared} | tail


def _run_row(name: str, total: Total) -> Row:
    return {
        "run": name,
        "kind": total.kind,
        "access": total.access,
        "games": total.games,
        "levels": total.cleared,
        "score": total.score if total.scored else None,
        "steps": total.steps,
    }


def _remarks_on(difference: Difference) -> Iterator[str]:
    counts = Counter(change.change for change in difference.changes)
    yield "Levels from A to B: " + ", ".join(f"{counts[change]} {change}" for change in Change)
    for name, total in (("A", difference.a), ("B", difference.b)):
        yield from (f"{name}: {card_figure(card)}" for card in total.cards)
    if [difference.a.kind, difference.b.kind].count(Kind.REPLAYED) == 1:
        yield "Not like for like: one run counts every action, and a replay only its route."
    for name, games in (("A", difference.only_in_a), ("B", difference.only_in_b)):
        if games:
            yield f"Only in {name}, so not compared: {', '.join(games)}"
