"""Shares one game's time between its levels and the jobs that can decide them.

No game code runs here. Whatever a job does, the others go on and every level gets a verdict.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from planner.actions import Route
from planner.checking import jobs
from planner.checking.entry import EnteredLevel
from planner.checking.proof import Proof, Question
from planner.checking.reading.code import Code
from planner.checking.reading.coverage import Coverage
from planner.checking.verdicts import ALL_MOVES, SHORTCUT, GameCheck, LevelCheck, Verdict
from planner.checking.watch import HANG, Crash, Sightings, Watch
from planner.errors import PlannerError
from planner.findings import Access, Settings
from planner.worlds.catalog.loose import toolkit_warning
from planner.worlds.catalog.source import Game
from planner.worlds.supervision import Limits, supervise_each, supervised

HUNT_SHARE = 0.1
"""Of the time, kept back for the crash hunt."""
FIRST_LOOK = 0.12
"""Of the time, for a first try at proving each level. That decides most small ones."""
LEAST_SECONDS = 0.15
"""For the first look at a level and for its crash hunt, however late it is."""
MODEL_SECONDS = 1.0
"""The least for fitting a model. Most levels are seen not to fit at once."""
SEARCH_SECONDS = 1.5
"""The least for a search, which must study the level before it starts."""
LONGER = 4
"""A second try at a proof starts from nothing, so it needs this many times the first's time."""
EXPLODING = 0.5
"""A search with more of its states still open is not worth a second, longer try."""
PATIENCE = 5.0
"""Seconds for one call into the game, after which it hangs."""
OVERRUN = 20.0
"""Seconds that a job gets beyond its own, for loading, replaying and hanging once."""


class Examiner:
    def __init__(self, game: Game, seed: int, seconds: float, memory_mb: int) -> None:
        self._game, self._seed, self._seconds, self._memory_mb = game, seed, seconds, memory_mb
        self._deadline = time.monotonic() + seconds * (1 - HUNT_SHARE)
        count, self._can_skip = supervised(
            partial(jobs.count_levels, EnteredLevel(game, seed)), Limits(memory_mb=memory_mb)
        )
        self._code = Code(game)
        baselines = dict(enumerate(game.baselines))
        self._levels = [LevelCheck(i + 1, baselines.get(i) or None) for i in range(count)]
        self._seen = [Sightings() for _ in range(count)]
        self._proofs: dict[int, Proof] = {}
        self._hangs: dict[int, str] = {}
        """Those that ended a job, by actions that are not known."""
        self._searches = Counter[int]()
        self._carried: tuple[str, ...] = ()
        self._notes = [*filter(None, [toolkit_warning(game)])]
        self._chosen: Sequence[int] = range(count)

    def run(self, level: int | None = None) -> GameCheck:
        if level is not None:
            if not 1 <= level <= len(self._levels):
                last = len(self._levels)
                raise PlannerError(f"{self._game.id} has no level {level}: the last is {last}")
            self._chosen = [level - 1]
        self.decide()
        spare = max(self._deadline - time.monotonic(), 0) + HUNT_SHARE * self._seconds
        for index in self._chosen:
            self._hunt(index, max(spare / len(self._chosen), LEAST_SECONDS))
        self._note_entries()
        return self._report()

    def decide(self) -> list[LevelCheck]:
        """The verdicts alone, with no hunt for crashes."""
        self._settle()
        self._polish()
        self._note_entries()
        return self._levels

    def _note_entries(self) -> None:
        for index, level in enumerate(self._levels):
            level.entered_at = self._entry(index).game.start_level + 1
            level.depends_on = self._carried if index and level.verdict != Verdict.NO_WIN else ()

    def _settle(self) -> None:
        look = max(FIRST_LOOK * self._seconds / len(self._chosen), LEAST_SECONDS)
        for index in filter(self._is_open, self._chosen):
            self._prove(index, look)
            if self._may_be_searched(index):
                self._model(index, max(4 * look, MODEL_SECONDS))
        for index, seconds in self._share(0.7, self._is_unsearched, SEARCH_SECONDS):
            self._search(index, seconds)
        for index, seconds in self._share(0.6, self._may_be_exhausted, LONGER * look):
            self._prove(index, seconds)
        for index, seconds in self._share(0.6, self._may_need_another_entry):
            self._try_every_entry(index, seconds)
        for index, seconds in self._share(1.0, self._may_be_searched, SEARCH_SECONDS):
            self._search(index, seconds)

    def _polish(self) -> None:
        for index, seconds in self._share(0.5, self._may_be_shortened):
            self._prove(index, seconds)
        for index, seconds in self._share(0.8, self._ends_an_unproved_run):
            entry = self._entry(index)
            entry = replace(entry, routes=(*entry.routes, self._levels[index].path or ()))
            settings = self._settings(seconds, shorten_only=True)
            found = self._job(index, seconds, lambda _: jobs.shorten(entry, settings))  # noqa: B023
            for at, path in enumerate(found or (), entry.game.start_level):
                if len(path) < len(self._levels[at].path or ()):
                    self._accept(at, path)

    def _share(
        self, part: float, wanted: Callable[[int], bool], least: float = LEAST_SECONDS
    ) -> Iterator[tuple[int, float]]:
        """The wanted levels, each with an even share of this part of the time that is left.

        A share below `least` would be wasted, so then the levels searched most go without.
        """
        end = time.monotonic() + part * (self._deadline - time.monotonic())
        order = sorted(self._chosen, key=self._searches.__getitem__)
        for position, index in enumerate(order):
            if wanted(index) and (left := end - time.monotonic()) > max(least / 4, LEAST_SECONDS):
                yield index, max(left / sum(map(wanted, order[position:])), min(least, left))

    def _is_open(self, index: int) -> bool:
        reachable = self._can_skip or not self._entry(index).game.start_level
        return reachable and not self._levels[index].decided

    def _may_be_searched(self, index: int) -> bool:
        proof = self._proofs.get(index, Proof())
        exhausted = proof.finished and proof.doubt is None and not proof.route
        return self._is_open(index) and not exhausted

    def _is_unsearched(self, index: int) -> bool:
        return self._may_be_searched(index) and not self._searches[index]

    def _may_be_exhausted(self, index: int) -> bool:
        proof = self._proofs.get(index, Proof())
        return self._is_open(index) and not proof.finished and proof.open_share < EXPLODING

    def _may_need_another_entry(self, index: int) -> bool:
        played = index > 0 and not self._entry(index).game.start_level
        return played and self._is_open(index) and self._proofs.get(index, Proof()).finished

    def _may_be_shortened(self, index: int) -> bool:
        finished = self._proofs.get(index, Proof()).finished
        return self._levels[index].verdict is Verdict.WINNABLE and not finished

    def _ends_an_unproved_run(self, index: int) -> bool:
        """Of cleared levels in a row, one of which may have a shorter path."""
        run = range(self._entry(index).game.start_level, index + 1)
        last = not any(level.path for level in self._levels[index + 1 : index + 2])
        return last and bool(self._levels[index].path) and any(map(self._may_be_shortened, run))

    def _entry(self, index: int) -> EnteredLevel:
        """By the paths through the levels before, as far back as there are any."""
        start = index
        while start and self._levels[start - 1].path:
            start -= 1
        routes = tuple(level.path or () for level in self._levels[start:index])
        return EnteredLevel(replace(self._game, start_level=start), self._seed, routes)

    def _prove(self, index: int, seconds: float) -> None:
        level, entry = self._levels[index], self._entry(index)
        question = Question(entry, seconds, self._memory_mb)
        question = question._replace(shorter_than=len(level.path)) if level.path else question
        proof = self._job(index, seconds, partial(jobs.search_states, question, self._code))
        if proof is None:
            return
        self._proofs[index] = proof
        self._carried = tuple(dict.fromkeys(self._carried + proof.carried))
        if proof.route and not self._accept(index, proof.route):
            return
        level.detail = proof.doubt or ""
        if proof.doubt is None and level.path:
            level.verdict, level.moves = Verdict.SHORTEST, ALL_MOVES
        elif proof.doubt is None and index and self._carried:
            level.detail = "no win as it was entered, but another way in may leave one"
        elif proof.doubt is None:
            self._deny(level, proof)

    def _deny(self, level: LevelCheck, proof: Proof) -> None:
        level.verdict, level.moves = Verdict.NO_WIN, ALL_MOVES
        level.detail = f"every move tried in all {proof.states:,} states"

    def _try_every_entry(self, index: int, seconds: float) -> None:
        """Search the levels up to this one as a whole."""
        entry = self._entry(0)
        question = Question(entry, seconds, self._memory_mb, levels=index + 1)
        search = partial(jobs.search_states, question, self._code)
        if (proof := self._job(index, seconds, search, Sightings())) and (route := proof.route):
            paths = self._job(index, seconds, lambda _: jobs.split_by_level(entry, route)) or []
            if len(paths) == index + 1 == self._count_holding(0, paths):
                for level, path in zip(self._levels, paths, strict=False):
                    if path != level.path:
                        self._clear(level, path)
                        level.detail = f"level {index + 1} needs this way" * (level.level <= index)
                self._review_after(index)
        elif proof and proof.doubt is None:
            self._deny(self._levels[index], proof)
            self._levels[index].detail += ", by every way in"

    def _model(self, index: int, seconds: float) -> None:
        fit = partial(jobs.fit_model, self._entry(index), self._code, seconds)
        if (prediction := self._job(index, seconds, fit)) and prediction.route is None:
            self._levels[index].verdict = Verdict.NO_WIN_IN_MODEL
            self._levels[index].detail = prediction.assumption
        elif prediction and prediction.route:
            self._accept(index, prediction.route)

    def _search(self, index: int, seconds: float) -> None:
        """It goes on to the open levels that follow, with what it has learned."""
        ahead = len([*takewhile(self._may_be_searched, range(index, self._chosen[-1] + 1))])
        most = min(ahead * seconds, self._deadline - time.monotonic())
        seed, without = self._searches[index], frozenset({"shortening"})
        settings = self._settings(most, seed=seed, without=without)
        work = partial(jobs.find_paths, self._entry(index), settings, ahead, seconds)
        paths, notes = self._job(index, most, work) or ([], [])
        self._notes += notes
        self._searches.update(range(index, index + min(len(paths) + 1, ahead)))
        if held := self._count_holding(index, paths):
            for level, path in zip(self._levels[index:], paths[:held], strict=False):
                self._clear(level, path)
            self._review_after(index + held - 1)

    def _settings(self, seconds: float, **more: Any) -> Settings:
        memory_mb = self._memory_mb
        return Settings(Access.ENGINE, seconds, game_seed=self._seed, memory_mb=memory_mb, **more)

    def _accept(self, index: int, path: Route) -> bool:
        """Take a path if it holds on a fresh game, and a shorter one if the later ones do too."""
        level, later = self._levels[index], self._paths_after(index)
        held = self._count_holding(index, [path, *later])
        if not held:
            self._seen[index].suspect(Crash(path, "a path that does not replay"))
            level.detail = "a path that was found does not replay"
        elif level.path and held <= len(later):
            level.detail = f"{len(path)} actions clear it but break the later paths"
        else:
            self._clear(level, path)
            self._review_after(index, held - 1)
        return level.path == path

    def _clear(self, level: LevelCheck, path: Route) -> None:
        level.verdict, level.path, level.moves, level.detail = Verdict.WINNABLE, path, None, ""

    def _review_after(self, index: int, held: int | None = None) -> None:
        """The later levels are now entered another way. Keep what still stands."""
        later = self._paths_after(index)
        held = self._count_holding(index + 1, later) if held is None else held
        for offset, level in enumerate(self._levels[index + 1 : index + len(later) + 2]):
            if offset < held and level.path:
                if self._carried:
                    self._clear(level, level.path)
                    self._proofs.pop(level.level - 1, None)
            elif level.path or self._carried:
                self._levels[level.level - 1] = LevelCheck(level.level, level.baseline)
                self._proofs.pop(level.level - 1, None)

    def _paths_after(self, index: int) -> list[Route]:
        paths = (level.path or () for level in self._levels[index + 1 :])
        return list(takewhile(bool, paths))

    def _count_holding(self, index: int, paths: Sequence[Route]) -> int:
        if not paths:
            return 0
        entry = self._entry(index)
        return self._job(index, 0, lambda _: jobs.count_holding(entry, paths)) or 0

    def _hunt(self, index: int, seconds: float) -> None:
        level, entry = self._levels[index], self._entry(index)
        if entry.game.start_level and not self._can_skip:
            level.detail = "an earlier level was not cleared, and the game has levels of its own"
            return
        hunt = partial(jobs.find_crashes, entry, level.path or (), seconds)
        crashes, problem = self._supervise(index, seconds, hunt, self._seen[index])
        problem = problem or self._hangs.get(index)
        level.crashes = crashes or ([Crash((), problem)] if problem else [])
        if not level.path and self._seen[index].win:
            self._accept(index, self._seen[index].win)

    def _job[Result](
        self,
        index: int,
        seconds: float,
        work: Callable[[Watch], Result],
        seen: Sightings | None = None,
    ) -> Result | None:
        result, problem = self._supervise(index, seconds, work, seen or self._seen[index])
        if problem and problem.startswith(HANG):
            self._hangs[index] = problem
        if problem and not self._levels[index].decided:
            self._levels[index].detail = problem
        return result

    def _supervise[Result](
        self, index: int, seconds: float, work: Callable[[Watch], Result], seen: Sightings
    ) -> tuple[Result | None, str | None]:
        def watched(_: int) -> tuple[Result, Sightings]:
            return work(Watch(self._code.files, seen)), seen

        limits = Limits(PATIENCE, seconds + OVERRUN, self._memory_mb)
        [ended] = supervise_each(watched, [index], limits=limits)
        if ended.result is None:
            return None, ended.problem
        vars(seen).update(vars(ended.result[1]))
        return ended.result[0], None

    def _report(self) -> GameCheck:
        for index in self._chosen:
            level, factor = self._levels[index], SHORTCUT[self._game.baseline_kind]
            if level.path:
                level.shortcut = len(level.path) * factor <= (level.baseline or 0)
            else:
                level.detail = level.detail or "out of time"
                level.unmet = Coverage(self._code, self._seen[index].lines).unmet()
        lines = {line for seen in self._seen for line in seen.lines | seen.earlier}
        return GameCheck(
            self._game,
            self._seed,
            self._seconds,
            [self._levels[index] for index in self._chosen],
            list(dict.fromkeys(self._notes)),
            level_count=len(self._levels),
            unreached=Coverage(self._code, lines).unreached(),
        )
