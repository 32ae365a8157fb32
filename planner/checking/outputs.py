"""The results of `check` as text, JSON and JUnit XML, and the exit code that they come to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from planner.actions import CLICK, Route
from planner.checking.difficulty import Difficulty
from planner.checking.verdicts import GameCheck, LevelCheck, Verdict
from planner.checking.watch import Crash
from planner.results.tables import Cell, Table, as_text, plain

UNLOADED, FAULTY, UNDECIDED = 1, 3, 4
FAULTS = "raises", "not counted"
"""The flags that are faults even without `--strict`."""
ENTRY_REMARK = "shortest: from the way in that is shown, and without a restart of the whole game"
UNSCORED = (
    "not scored: the toolkit opens a play only if the first RESET restarts the game, and the "
    "game's own handle_reset does not call full_reset() there"
)
LONG_RUN = 5
"""So many of one action in a row are written as a count."""


@dataclass(frozen=True)
class Results:
    games: Sequence[GameCheck]
    problems: Mapping[str, str]
    """By name, why a game could not be checked."""
    strict: bool = False

    @property
    def exit_code(self) -> int:
        codes = {self._code(game) for game in self.games}
        return UNLOADED if self.problems else FAULTY if FAULTY in codes else max(codes, default=0)

    def summary(self) -> str:
        rows = [self._summary_row(game) for game in self.games]
        levels = [level for game in self.games for level in game.levels]
        decided = sum(level.decided for level in levels)
        faulty = sum(self._code(game) == FAULTY for game in self.games)
        footer = (
            f"{len(self.games)} games checked, {faulty} with faults, {len(self.problems)} not "
            f"checked; {decided} of {len(levels)} levels decided"
        )
        return as_text(Table("Summary", rows, footer)) if rows else footer

    def as_data(self, one_game: bool) -> dict[str, Any]:
        games = [_game_data(game) | {"exit_code": self._code(game)} for game in self.games]
        games += [
            {"game_id": name, "error": problem, "levels": [], "exit_code": UNLOADED}
            for name, problem in self.problems.items()
        ]
        return games[0] if one_game else {"games": games, "exit_code": self.exit_code}

    def as_junit(self) -> str:
        """A suite for each game and a case for each level. An undecided level is skipped."""
        root = Element("testsuites", name="planner check")
        for name, problem in self.problems.items():
            _case(SubElement(root, "testsuite", name=plain(name)), "load", "error", [problem])
        for game in self.games:
            suite = SubElement(root, "testsuite", name=game.game.id)
            for level in game.levels:
                faults, name = self._faults(level), f"level {level.level}"
                outcome = "failure" if faults else None if level.decided else "skipped"
                headline = "; ".join(faults) or f"{level.verdict}: {level.detail}"
                _case(suite, name, outcome, [headline, *_level_lines(level)])
            if not game.is_scored:
                _case(suite, "scoring", "failure", [UNSCORED])
            if self.strict and game.too_few_baselines:
                _case(suite, "baselines", "failure", [_too_few(game)])
        for element in [root, *root]:
            for count, tag in _JUNIT_COUNTS.items():
                element.set(count, str(len(element.findall(f".//{tag}"))))
        del root.attrib["skipped"]  # The schema has it on suites alone.
        indent(root)
        return tostring(root, "unicode", xml_declaration=True) + "\n"

    def _faults(self, level: LevelCheck) -> list[str]:
        flags = _flags(level) if self.strict else [f for f in _flags(level) if f in FAULTS]
        return [str(level.verdict)] * level.unwinnable + flags

    def _code(self, game: GameCheck) -> int:
        is_faulty = any(map(self._faults, game.levels)) or not game.is_scored
        if is_faulty or (self.strict and game.too_few_baselines):
            return FAULTY
        return 0 if all(level.decided for level in game.levels) else UNDECIDED

    def _summary_row(self, game: GameCheck) -> dict[str, Cell]:
        counts = Counter(level.verdict for level in game.levels)
        return {
            "game": game.game.id,
            **{str(verdict): counts[verdict] or None for verdict in Verdict},
            "crashes": len({c.site for level in game.levels for c in level.crashes}) or None,
            "result": {0: "passes", FAULTY: "faulty", UNDECIDED: "undecided"}[self._code(game)],
        }


_JUNIT_COUNTS = {
    "tests": "testcase",
    "failures": "failure",
    "errors": "error",
    "skipped": "skipped",
}


def game_as_text(found: GameCheck) -> str:
    budget = f"{found.steps:,} steps" if found.steps else f"{found.seconds:g} s"
    title = f"{found.game.id}: access {found.access}, {budget}, game seed {found.seed}"
    lines = [line for level in found.levels for line in _level_lines(level)]
    lines += [UNSCORED] * (not found.is_scored)
    lines += [_too_few(found)] * found.too_few_baselines
    lines += [ENTRY_REMARK] * any(
        v.verdict is Verdict.SHORTEST and v.level > 1 for v in found.levels
    )
    lines += [f"never run: {' '.join(found.unreached)}"] * bool(found.unreached)
    lines += [f"note: {note}" for note in found.notes]
    rows = [_row(level, found.game.baseline_kind) for level in found.levels]
    return as_text(Table(title, rows, remarks=lines))


def _row(level: LevelCheck, baseline_kind: str) -> dict[str, Cell]:
    entered = "directly" if level.entered_at == level.level else f"from level {level.entered_at}"
    return {
        "level": level.level,
        "verdict": level.verdict,
        "actions": len(level.path) if level.path else None,
        "at least": level.lower_bound,
        baseline_kind: level.baseline,
        **_difficulty(level.difficulty),
        "entered": entered if level.entered_at > 1 else "by play",
        "flags": ", ".join(_flags(level)) or None,
        "detail": level.detail,
    }


def _difficulty(found: Difficulty | None) -> dict[str, Cell]:
    return {
        "states": found and f"{found.states:,}{'' if found.is_whole else '+'}",
        "dead ends": f"{found.dead_ends:.0%}" if found and found.dead_ends is not None else None,
        "random wins": found and _random_wins(found),
    }


def _random_wins(found: Difficulty) -> str:
    crashes = f" ({found.random_crashes} more raised)" if found.random_crashes else ""
    return f"{round(found.random_wins * found.random_plays)}/{found.random_plays}{crashes}"


def _flags(level: LevelCheck) -> list[str]:
    flags = {
        "possible shortcut": level.shortcut,
        "baseline below the minimum": level.baseline_too_low,
        "par above a path": level.par_too_high,
        "raises": level.crashes,
        "not counted": level.is_uncounted,
    }
    return [flag for flag, raised in flags.items() if raised]


def _level_lines(level: LevelCheck) -> Iterator[str]:
    name = f"level {level.level}"
    if level.path:
        yield f"{name} path: {_spell(level.path)}"
    if level.is_uncounted:
        yield f"{name} ends the game by win(), which the toolkit does not count: call next_level()"
    if level.depends_on:
        yield f"{name} may depend on how it is entered, through: {', '.join(level.depends_on)}"
    for condition in level.unmet:
        yield f"{name} never met: {condition}"
    for crash in level.crashes:
        yield f"{name} {_describe(crash)}"


def _describe(crash: Crash) -> str:
    error = f"{crash.error} ({crash.where})" if crash.where else crash.error
    if not crash.actions:
        return f"fails: {error}"
    return f"raises {error} after: {_spell(crash.actions)}".replace("raises the game ", "", 1)


def _too_few(found: GameCheck) -> str:
    return f"too few baselines: {len(found.game.baselines)} for {found.level_count} levels"


def _spell(route: Route) -> str:
    runs = [(str(action), len(list(run))) for action, run in groupby(route)]
    return " ".join(f"{name}*{n}" if n >= LONG_RUN else " ".join([name] * n) for name, n in runs)


def _case(suite: Element, name: str, outcome: str | None, lines: Sequence[str]) -> None:
    case = SubElement(suite, "testcase", classname=suite.get("name", ""), name=name)
    if outcome:
        SubElement(case, outcome, message=plain(lines[0])).text = "\n".join(map(plain, lines))


def _game_data(found: GameCheck) -> dict[str, Any]:
    levels = [
        {
            **vars(level),
            "path": level.path and _actions(level.path),
            "crashes": [c._asdict() | {"actions": _actions(c.actions)} for c in level.crashes],
            "difficulty": level.difficulty and level.difficulty._asdict(),
            "baseline_too_low": level.baseline_too_low,
        }
        for level in found.levels
    ]
    return {
        "game_id": found.game.id,
        "access": found.access,
        "seconds": found.seconds,
        "steps": found.steps,
        "seed": found.seed,
        "baseline_kind": found.game.baseline_kind,
        "too_few_baselines": found.too_few_baselines,
        "is_scored": found.is_scored,
        "levels": levels,
        "unreached": found.unreached,
        "notes": found.notes,
        "error": None,
    }


def _actions(route: Route) -> list[dict[str, int]]:
    return [action._asdict() if action.id == CLICK else {"id": action.id} for action in route]
