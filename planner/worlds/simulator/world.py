"""A local game that is rewound by snapshots, with as many shortcuts as prove exact for it."""

import importlib.metadata
import random
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from planner.actions import Route
from planner.compiler.build import Program, Source, library_source
from planner.compiler.errors import Difference, Erratic, Refusal
from planner.compiler.library.engine import KNOWN_VERSIONS
from planner.errors import PlannerError
from planner.worlds.catalog.source import Game
from planner.worlds.generators import OwnGenerators
from planner.worlds.simulator.compiled import CompiledStage, build_game
from planner.worlds.simulator.reference import Reference
from planner.worlds.simulator.selfcheck import LocalStage, Walk, first_difference, take_walk
from planner.worlds.simulator.stage import SimulatorStage, Tier
from planner.worlds.simulator.traits import uses_global_random
from planner.worlds.simulator.validation import Validator

CHECK_FRAMES = 160
"""The length of the self-check: frames and actions of the unmodified game."""
MOST_MORE = 16
"""Of the files that are compiled beside the game's own."""

TIERS = list(Tier)
COMPILED_TIERS = Tier.FAST, Tier.EVERY_FRAME


class SnapshotWorld:
    """A `World`. With `compiled` it builds the game at once, together with `more`."""

    prover = None

    def __init__(
        self, game: Game, seed: int = 0, compiled: bool = True, more: Sequence[Source] = ()
    ) -> None:
        self.game, self.seed = game, seed
        self.notes: list[str] = []
        self.tier = Tier.FAST
        self.program: Program | None = None
        """None if the game runs in the interpreter."""
        self._reference = Reference(game, seed)
        self._entered: set[tuple[Route, ...]] = set()
        self._stages = weakref.WeakValueDictionary[int, LocalStage]()
        self._refused: set[int] = set()
        self._checked: set[type] = set()
        self._more = list(more)
        self.is_erratic = False
        """Whether the same actions have been seen to give different results in each play."""
        if (version := importlib.metadata.version("arcengine")) not in KNOWN_VERSIONS:
            self._note(f"arcengine {version} is not known to this release, so steps are slower")
        try:
            self.program = build_game(game, more) if compiled else None
        except Refusal as refusal:
            self._note(f"the game does not compile, so it runs in the interpreter: {refusal}")

    def enter(self, routes: Sequence[Route]) -> LocalStage:
        with self.own_generators():
            stage = self._enter(routes)
        self._stages[len(routes)] = stage
        return stage

    def own_generators(self) -> AbstractContextManager[None]:
        """What the game draws or seeds inside makes no difference to the caller."""
        return OwnGenerators() if uses_global_random(self.game) else nullcontext()

    def validator(self, stage: CompiledStage, routes: Sequence[Route] = ()) -> Validator:
        """For a stage that was entered by `routes`. What it has run so far counts for nothing."""
        value = stage.machine.put(stage.game)
        return Validator(stage.machine, value, self.game, self.seed, routes, self.tier)

    def _enter(self, routes: Sequence[Route]) -> LocalStage:
        self._entered.add(tuple(routes))
        if self.program and len(routes) not in self._refused:
            try:
                if stage := self._compiled(self.program, routes):
                    return stage
            except Refusal as refusal:
                self.fall_back(len(routes), refusal)
                return self._enter(routes)
        return self._checked_stage(SimulatorStage, TIERS, routes, self._interpreter(routes)) or (
            self._interpreter(routes)(self.tier)
        )

    def matches_compiled(self, routes: Sequence[Route]) -> bool:
        """Whether compiled code has passed the self-check, which runs after `routes` if need be."""
        if self.program and CompiledStage not in self._checked:
            self.enter(routes)
        is_checked = CompiledStage in self._checked and not self.is_erratic
        return bool(self.program) and is_checked and len(routes) not in self._refused

    def fall_back(self, index: int, refusal: Refusal) -> None:
        """Enter that level again afterwards. It is interpreted, unless more files cure it."""
        if isinstance(refusal, Difference):
            self._refused.add(index)
            self.is_erratic |= isinstance(refusal, Erratic)
            self._note(f"the interpreter takes over from {refusal}")
        elif not self.compile_more(refusal):
            self._refused.add(index)
            self._note(
                f"the compiler does not cover {refusal}, so the interpreter takes over there"
            )

    def compile_more(self, refusal: Refusal) -> bool:
        """Whether a step has reached a library in Python, which is now part of the program."""
        if not self.program or len(self._more) >= MOST_MORE:
            return False
        more = [library_source(name) for name in refusal.wanted if name not in self.program.sources]
        with suppress(Refusal):
            if more:
                self.program = build_game(self.game, [*self._more, *more])
                self._more += more
                return True
        return False

    def confirm(self, routes: Sequence[Route]) -> bool:
        held = self._reference.count_held(routes)
        if held == len(routes):
            return True
        if uses_global_random(self.game):
            self._note("the game draws from a global random generator, so paths may not replay")
        # A route may fail through no fault of the tier: after other routes, or after skipping.
        is_excused = tuple(routes[:held]) not in self._entered or getattr(
            self._stages.get(held), "is_skipping", False
        )
        if not is_excused and self.tier is not Tier.REPLAY:
            self._take_fewer_shortcuts(f"a path through level {held + 1} did not replay")
        return False

    def _take_fewer_shortcuts(self, cause: str) -> None:
        if self.program and self.tier is COMPILED_TIERS[-1]:
            self.program = None
            self._note(f"{cause}; using the interpreter")
        else:
            self.tier = TIERS[TIERS.index(self.tier) + 1]
            self._note(f"{cause}; using {self.tier.value}")

    def _interpreter(self, routes: Sequence[Route]) -> Callable[[Tier], LocalStage]:
        return lambda tier: SimulatorStage(self.game, self.seed, routes, tier)

    def _compiled(self, program: Program, routes: Sequence[Route]) -> LocalStage | None:
        def make(tier: Tier) -> LocalStage:
            return CompiledStage(program, self._reference.after(routes), tier is not Tier.FAST)

        if self.tier not in COMPILED_TIERS:
            return None
        if stage := self._checked_stage(CompiledStage, COMPILED_TIERS, routes, make):
            return stage
        if self._checked_stage(SimulatorStage, TIERS, routes, self._interpreter(routes)):
            self.program = None
            self._note("compiled code differs from this game, so it runs in the interpreter")
            return None
        return make(self.tier)

    def _checked_stage(
        self,
        kind: type,
        tiers: Sequence[Tier],
        routes: Sequence[Route],
        make: Callable[[Tier], LocalStage],
    ) -> LocalStage | None:
        """The first time, settles on the first tier that matches the unmodified game, if any."""
        if kind in self._checked:
            return make(self.tier)
        walk = take_walk(self.game, self.seed, routes, random.Random(0), CHECK_FRAMES)
        for tier in tiers[tiers.index(self.tier) :]:
            if stage := _matching(make, tier, walk):
                if tier is not self.tier and tier not in COMPILED_TIERS:
                    self._note(f"its shortcuts are not faithful to this game; using {tier.value}")
                self._checked.add(kind)
                self.tier = tier
                return stage
        if kind is SimulatorStage:  # Not even a replay matches, so no tier is better than another.
            self._checked |= {SimulatorStage, CompiledStage}
            self.is_erratic = True
            cause = " (it draws from an unseeded generator)" * uses_global_random(self.game)
            self._note(f"the same actions give different frames in each play{cause}")
        return None

    def _note(self, line: str) -> None:
        if line not in self.notes:
            self.notes.append(line)


def _matching(make: Callable[[Tier], LocalStage], tier: Tier, walk: Walk) -> LocalStage | None:
    try:
        stage = make(tier)
    except PlannerError:  # The unmodified game did start, so the tier is at fault.
        return None
    if first_difference(stage, walk, random.Random(0)) is not None:
        return None
    stage.restart()
    stage.steps = 0
    return stage
