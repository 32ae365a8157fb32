"""Shares one game's time between its levels and the jobs that can decide them.

No game code runs here. Whatever a job does, the others go on and every level gets a verdict.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from planner.actions import Route
from planner.checking import jobs
from planner.checking.clock import STEPS_A_SECOND, Clock
from planner.checking.code import Code
from planner.checking.conclusions import conclude, judge_baseline
from planner.checking.coverage import Coverage
from planner.checking.denial import deny
from planner.checking.difficulty import Measured
from planner.checking.entry import EnteredLevel
from planner.checking.proof import Attempt, Proof, prove_run
from planner.checking.runner import JobRunner
from planner.checking.verdicts import ALL_MOVES, GameCheck, LevelCheck, Verdict
from planner.checking.watch import HANG, Crash
from planner.compiler.errors import Refusal
from planner.engine.proofs.loading import count_held_elsewhere
from planner.errors import PlannerError
from planner.findings import Access, Settings
from planner.worlds.blame import OUR_FAULT
from planner.worlds.catalog.loose import toolkit_warning
from planner.worlds.catalog.source import Game
from planner.worlds.simulator.compiled import build_game
from planner.worlds.supervision import Limits, supervised

HUNT_SHARE, MEASURING_SHARE = 0.08, 0.04
"""Of the time, kept back for the crash hunt and for the measures of difficulty."""
SAMPLING_SHARE, LONGEST_SAMPLING = 0.25, 3.0
"""Of the time, and in seconds for one level: for playing a sample of each proof in CPython."""
FIRST_LOOK = 0.08
"""Of the time, for a first try at proving each level. That decides most small ones."""
LEAST_SECONDS = 0.1
"""For the first look at a level and for its crash hunt, however late it is."""
MODEL_SECONDS = 1.0
"""The least for fitting a model. Most levels are seen not to fit at once."""
FIRST_SEARCH = 0.8
"""Of the time that is left, for the levels that have not been searched yet."""
SEARCH_SECONDS = 0.5
"""The least for a search, which must study the level before it starts."""
LONGER = 4
"""A second try at a proof starts from nothing, so it needs this many times the first's time."""
EXPLODING = 0.5
"""A search with more of its states still open is not worth a second, longer try."""


class Examiner:
    """With `steps`, time is counted in those, and `seconds` is ignored."""

    def __init__(
        self, game: Game, seed: int, seconds: float, memory_mb: int, steps: int | None = None
    ) -> None:
        self._game, self._seed, self._steps, self._memory_mb = game, seed, steps, memory_mb
        self._seconds = steps / STEPS_A_SECOND if steps else seconds
        count, self._can_skip, self._is_scored = supervised(
            partial(jobs.outline, EnteredLevel(game, seed)), Limits(memory_mb=memory_mb)
        )
        with suppress(Refusal, PlannerError):  # Whichever job needs the build says what is wrong.
            build_game(game)
            supervised(partial(jobs.prepare, EnteredLevel(game, seed)))
        self._code, self._clock = Code(game), Clock(counts_steps=bool(steps))
        self._deadline = self._clock.now() + self._seconds * (1 - HUNT_SHARE - MEASURING_SHARE)
        self._jobs = JobRunner(self._code.files, count, self._clock, memory_mb)
        self._sampling = min(SAMPLING_SHARE * self._seconds / count, LONGEST_SAMPLING)
        baselines = dict(enumerate(game.baselines))
        self._levels = [LevelCheck(i + 1, baselines.get(i) or None) for i in range(count)]
        self._proofs: dict[int, Proof] = {}
        self._boards: dict[int, tuple[str, ...]] = {}
        """For each level that has no win in a model, the names by which its board may change."""
        self._searches = Counter[int]()
        self._notes = [*filter(None, [toolkit_warning(game)])]
        self._chosen: Sequence[int] = range(count)

    def run(self, level: int | None = None) -> GameCheck:
        if level is not None:
            if not 1 <= level <= len(self._levels):
                last = len(self._levels)
                raise PlannerError(f"{self._game.id} has no level {level}: the last is {last}")
            self._chosen = [level - 1]
        self.decide()
        spare = max(self._left(), 0) + HUNT_SHARE * self._seconds
        for index in self._chosen:
            self._hunt(index, max(spare / len(self._chosen), LEAST_SECONDS))
        self._measure(max(self._left() / 2, 0) + MEASURING_SHARE * self._seconds)
        self._conclude()
        return self._report()

    def decide(self) -> list[LevelCheck]:
        """The verdicts alone, with no hunt for crashes."""
        self._settle()
        self._polish()
        self._try_other_hash_seeds()
        self._conclude()
        return self._levels

    def _left(self) -> float:
        return self._deadline - self._clock.now()

    def _conclude(self) -> None:
        for index, level in enumerate(self._levels):
            level.entered_at = self._entry(index).game.start_level + 1
            coverage = Coverage(self._code, self._jobs.seen[index].lines)
            conclude(level, self._proofs.get(index, Proof()), coverage, self._boards.get(index, ()))

    def _settle(self) -> None:
        look = max(FIRST_LOOK * self._seconds / len(self._chosen), LEAST_SECONDS)
        for index in filter(self._is_open, self._chosen):
            if index not in self._proofs:
                self._prove(index, look, self._run_from(index, self._is_open))
            if self._is_unsearched(index):
                waiting = sum(map(self._is_unsearched, self._chosen))
                self._search(index, max(FIRST_SEARCH * self._left() / waiting, SEARCH_SECONDS))
        for index in filter(self._may_be_searched, self._chosen):
            if not self._model(index, max(4 * look, MODEL_SECONDS)):
                break
        for index, seconds in self._share(0.4, self._may_be_exhausted, LONGER * look):
            self._prove(index, seconds)
        for index, seconds in self._share(0.9, self._may_be_searched, SEARCH_SECONDS):
            self._search(index, seconds)
        for index in filter(self._is_exhausted, self._chosen):
            self._try_every_entry(index, max(self._left() / 4, LONGER * look))

    def _polish(self) -> None:
        """A shorter path voids the proofs of later levels, so proofs come last, and in order."""
        for index, seconds in self._share(0.3, self._ends_an_unproved_run):
            entry = self._entry(index)
            entry = replace(entry, routes=(*entry.routes, self._levels[index].path or ()))
            shorten = partial(jobs.shorten, entry, self._settings(seconds, shorten_only=True))
            for at, path in enumerate(
                self._jobs.run(index, seconds, shorten) or (), entry.game.start_level
            ):
                if len(path) < len(self._levels[at].path or ()):
                    self._accept(at, path)
        for share in 0.3, 0.9:
            tried = self._proofs.copy()
            for index, seconds in self._share(share, self._may_be_shortened):
                if self._proofs.get(index) is tried.get(index):
                    self._prove(index, seconds, self._run_from(index, self._may_be_shortened))

    def _run_from(self, index: int, wanted: Callable[[int], bool]) -> int:
        """How many levels in a row are wanted."""
        return len([*takewhile(wanted, range(index, self._chosen[-1] + 1))])

    def _share(
        self, part: float, wanted: Callable[[int], bool], least: float = LEAST_SECONDS
    ) -> Iterator[tuple[int, float]]:
        """The wanted levels, each with an even share of this part of the time that is left.

        A share below `least` would be wasted, so then the levels searched most go without.
        """
        end, order = self._clock.now() + part * self._left(), list(self._chosen)
        order.sort(key=lambda index: 0 if self._levels[index].path else self._searches[index])
        for position, index in enumerate(order):
            if wanted(index) and (left := end - self._clock.now()) > max(least / 4, LEAST_SECONDS):
                yield index, max(left / sum(map(wanted, order[position:])), min(least, left))

    def _is_open(self, index: int) -> bool:
        reachable = self._can_skip or not self._entry(index).game.start_level
        return reachable and not (self._levels[index].decided or self._jobs.hangs(index))

    def _is_exhausted(self, index: int) -> bool:
        proof = self._proofs.get(index, Proof())
        return self._is_open(index) and proof.finished and not (proof.doubt or proof.route)

    def _may_be_searched(self, index: int) -> bool:
        return self._is_open(index) and not self._is_exhausted(index)

    def _is_unsearched(self, index: int) -> bool:
        return self._may_be_searched(index) and not self._searches[index]

    def _may_be_exhausted(self, index: int) -> bool:
        proof = self._proofs.get(index, Proof())
        return self._is_open(index) and not proof.finished and proof.open_share < EXPLODING

    def _may_be_shortened(self, index: int) -> bool:
        is_over = self._proofs.get(index, Proof()).finished or self._jobs.hangs(index)
        return self._levels[index].verdict is Verdict.WINNABLE and not is_over

    def _ends_an_unproved_run(self, index: int) -> bool:
        """Of cleared levels in a row, one of which may have a shorter path."""
        run = range(self._entry(index).game.start_level, index + 1)
        last = not any(level.path for level in self._levels[index + 1 : index + 2])
        is_unproved = any(self._levels[at].verdict is Verdict.WINNABLE for at in run)
        return last and bool(self._levels[index].path) and is_unproved

    def _entry(self, index: int) -> EnteredLevel:
        """By the paths through the levels before, as far back as there are any."""
        start = index
        while start and self._levels[start - 1].path:
            start -= 1
        routes = tuple(level.path or () for level in self._levels[start:index])
        return EnteredLevel(replace(self._game, start_level=start), self._seed, routes)

    def _prove(self, index: int, seconds: float, count: int = 1) -> None:
        """With so many seconds for each of up to `count` levels."""
        known = [level.path or () for level in self._levels[index : index + count]]
        attempt = Attempt(self._entry(index), seconds, self._memory_mb, known[0], 1, self._sampling)
        work = partial(prove_run, attempt, known[1:])
        proofs = self._jobs.run(index, (seconds + LONGEST_SAMPLING) * count, work)
        is_fresh = not any(known)
        if is_fresh and proofs:
            self._take(index, [proof.route for proof in proofs if proof.route])
        for at, proof in enumerate(proofs or (), index):
            level, seen = self._levels[at], self._jobs.seen[at]
            self._proofs[at], seen.ways = proof, [*seen.ways, *proof.sample]
            self._jobs.trusts_compiler &= not proof.differs
            for number, route in enumerate(proof.raising):
                seen.suspect(Crash(route, f"suspect {number}"))
            if proof.route and proof.route != level.path and not self._accept(at, proof.route):
                break
            if level.path and proof.least == len(level.path) and proof.finished:
                level.verdict, level.moves = Verdict.SHORTEST, ALL_MOVES

    def _try_every_entry(self, index: int, seconds: float) -> None:
        """Search the levels up to this one as a whole."""
        is_behind_wall = any(level.verdict is Verdict.NO_WIN for level in self._levels[:index])
        attempt = Attempt(self._entry(0), seconds, self._memory_mb, (), index + 1, self._sampling)
        whole = None
        if index and not is_behind_wall:
            proofs = self._jobs.run(index, seconds, partial(prove_run, attempt, ()), is_aside=True)
            whole = proofs[0] if proofs else None
        if not (whole and whole.route and self._accept_whole(index, whole.route)):
            deny(self._levels[index], self._proofs[index], whole, is_behind_wall)

    def _accept_whole(self, index: int, route: Route) -> bool:
        paths = self._jobs.run(index, 0, lambda _: jobs.split_by_level(self._entry(0), route)) or []
        if not len(paths) == index + 1 == self._count_holding(0, paths):
            return False
        for level, path in zip(self._levels, paths, strict=False):
            if path != level.path:
                self._clear(level, path)
                level.detail = f"level {index + 1} needs this way" * (level.level <= index)
        del self._proofs[index]
        self._review_after(index)
        return True

    def _model(self, index: int, seconds: float) -> bool:
        """False if it does not fit, and so is unlikely to fit the next level."""
        fit = partial(jobs.fit_model, self._entry(index), seconds)
        if (prediction := self._jobs.run(index, seconds, fit)) and prediction.route is None:
            self._levels[index].verdict = Verdict.NO_WIN_IN_MODEL
            self._levels[index].detail, self._boards[index] = (
                prediction.assumption,
                prediction.names,
            )
        elif prediction and prediction.route:
            self._accept(index, prediction.route)
        return prediction is not None

    def _try_other_hash_seeds(self) -> None:
        """Where a proof has met chance or the hash seed, a path may hold in this process alone."""
        doubts = " ".join(proof.doubt or "" for proof in self._proofs.values())
        if "seed" not in doubts and "each time" not in doubts:
            return
        starts = {self._entry(i).game.start_level for i in self._chosen if self._levels[i].path}
        for start in starts:
            paths = self._paths_after(start - 1)
            held = count_held_elsewhere(self._entry(start).game, self._seed, paths)
            for level in self._levels[start + held : start + len(paths)]:
                level.verdict, level.path, level.moves = Verdict.UNKNOWN, None, None
                level.detail = "its path depends on chance or on the hash seed"

    def _search(self, index: int, seconds: float) -> None:
        """It goes on to the open levels that follow, with what it has learned."""
        ahead = self._run_from(index, self._may_be_searched)
        most = max(min(ahead * seconds, self._left()), seconds)
        settings = self._settings(most, "shortening", seed=self._searches[index])
        work = partial(jobs.find_paths, self._entry(index), settings, ahead, seconds)
        paths, notes = self._jobs.run(index, most, work) or ([], [])
        self._notes += notes
        self._searches.update(range(index, index + min(len(paths) + 1, ahead)))
        self._take(index, paths)

    def _take(self, index: int, paths: Sequence[Route]) -> None:
        """As many of these paths through open levels as hold on a fresh game."""
        if held := self._count_holding(index, paths):
            for level, path in zip(self._levels[index:], paths[:held], strict=False):
                self._clear(level, path)
            self._review_after(index + held - 1)

    def _settings(self, seconds: float, *without: str, **more: Any) -> Settings:
        more |= {"game_seed": self._seed, "memory_mb": self._memory_mb}
        limits = self._clock.limits(seconds)
        without += () if self._jobs.trusts_compiler else ("compiler",)
        return Settings(Access.ENGINE, *limits, without=frozenset({"proofs", *without}), **more)

    def _accept(self, index: int, path: Route) -> bool:
        """Take a path if it holds on a fresh game, and a shorter one if the later ones do too."""
        level, later = self._levels[index], self._paths_after(index)
        held = self._count_holding(index, [path, *later])
        if not held:
            self._jobs.seen[index].suspect(Crash(path, "a path that does not replay"))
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
            self._proofs.pop(level.level - 1, None)
            if offset < held and level.path:
                self._clear(level, level.path)
            else:
                self._levels[level.level - 1] = LevelCheck(level.level, level.baseline)

    def _paths_after(self, index: int) -> list[Route]:
        paths = (level.path or () for level in self._levels[index + 1 :])
        return list(takewhile(bool, paths))

    def _count_holding(self, index: int, paths: Sequence[Route]) -> int:
        if not paths:
            return 0
        entry = self._entry(index)
        return self._jobs.run(index, 0, lambda _: jobs.count_holding(entry, paths)) or 0

    def _hunt(self, index: int, seconds: float) -> None:
        level, entry = self._levels[index], self._entry(index)
        if entry.game.start_level and not self._can_skip:
            level.detail = "an earlier level was not cleared, and the game has levels of its own"
            return
        hunt = partial(jobs.find_crashes, entry, level.path or (), seconds)
        hung = self._jobs.problems.pop(index, "") if self._jobs.hangs(index) else ""
        earlier = self._jobs.problems.pop(index, "")
        crashes = self._jobs.run(index, seconds, hunt)
        problem = self._jobs.problems.get(index, hung)
        is_the_games = problem and not problem.startswith(OUR_FAULT)
        level.crashes = crashes or ([Crash((), problem)] if is_the_games else [])
        level.detail = level.detail or ("" if level.decided else earlier or hung)
        if not level.path and (win := self._jobs.seen[index].win):
            self._accept(index, win)
        if (path := level.path) and not self._paths_after(index):
            level.is_uncounted = bool(
                self._jobs.run(index, 0, lambda _: jobs.is_uncounted(entry, path))
            )

    def _measure(self, seconds: float) -> None:
        entries = {index: self._entry(index) for index in self._chosen}
        sound = {
            i: e
            for i, e in entries.items()
            if not any(c.error.startswith(HANG) for c in self._levels[i].crashes)
        }
        work = partial(jobs.measure_each, list(sound.values()), seconds, self._jobs.trusts_compiler)
        results = self._jobs.run(0, seconds, work, is_aside=True) or ()
        for index, measured in zip(sound, results, strict=False):
            if measured and self._entry(index) == sound[index]:
                self._learn_from(index, measured)

    def _learn_from(self, index: int, measured: Measured) -> None:
        """What a random play has shown overrules any proof."""
        level, (found, win, crash) = self._levels[index], measured
        if win and (not level.path or len(win) < self._proofs.get(index, Proof()).least):
            level.verdict = Verdict.WINNABLE if level.path else level.verdict
            self._accept(index, win)
        if crash and not level.crashes:
            self._jobs.seen[index].suspect(Crash(crash, "a random play"))
            self._hunt(index, LEAST_SECONDS)
        if found.dead_ends == 1 and not level.unwinnable:
            found = found._replace(dead_ends=None)  # The frames hide what it takes to win.
        level.difficulty = found

    def _report(self) -> GameCheck:
        for index in self._chosen:
            judge_baseline(level := self._levels[index], self._game.baseline_kind)
            if not level.path:
                level.detail = level.detail or f"out of {'steps' if self._steps else 'time'}"
                level.unmet = Coverage(self._code, self._jobs.seen[index].lines).unmet()
        lines = {line for seen in self._jobs.seen for line in seen.lines | seen.earlier}
        return GameCheck(
            self._game,
            self._seed,
            self._seconds,
            [self._levels[index] for index in self._chosen],
            list(dict.fromkeys([*self._notes, *self._jobs.faults])),
            steps=self._steps,
            level_count=len(self._levels),
            is_scored=self._is_scored,
            unreached=Coverage(self._code, lines).unreached(),
        )
