"""The search for one level's first clear: what makes a state, and what if all runs dry."""

import math
import os
from collections import Counter

import numpy as np

from planner.actions import ARROW_IDS, CLICK, UNDO, Route
from planner.explore.aliases import IDLING, deceiving_actions
from planner.explore.context import GameContext
from planner.explore.frontier import best_ways
from planner.explore.parallel import Forks
from planner.explore.searches.alternation import Alternation, Entry
from planner.explore.searches.lineup import Lineup
from planner.explore.searches.queues import Queue, Script
from planner.explore.shortening import Shortener
from planner.explore.states import Lens
from planner.explore.structures import ROOT, WIDEST
from planner.explore.studying import Studied, can_study, fits, splits_in_vain
from planner.explore.survey import survey
from planner.findings import Unsolved
from planner.guess.goals.goal import Goal
from planner.worlds.protocol import Key, Skipping, Stage

SKIPPING_AFTER, SKIPPING_SAMPLE = 10_000, 24
"""The work after which so many of the graph's routes show what a step can do without."""
STUDY_GROWTH = 8
"""With engine access the memory is studied then too, and again as the work grows so manyfold."""
SECOND_LOOK = 100_000
"""The work after which a level that still stands is surveyed again."""
FIRST_DOUBT, DOUBT_GROWTH = 500_000, 4
"""The work after which a graph that has not run dry is probed for hidden state, and again."""
REPLAYED_DOUBT = 2
"""Without snapshots each probe takes a replay, so the first comes this many times later."""
WORKERS_AFTER = 50_000
"""The work that a graph gets from one core before others join in."""
WORKER_TURN = 5000
MOST_IDLING = 8
LAST_TRY = 200_000
"""The work of random play before a level is called exhausted."""
KEPT_WAYS, FEW_WAYS = 300, 20
"""The states from which a search goes on when its graph is gone."""


class LevelSearch:
    """Stop it when done, since it may have put other cores to work. Its graph lives on."""

    def __init__(
        self,
        stage: Stage,
        context: GameContext,
        prefix: Route = (),
        earlier: Unsolved | None = None,
    ) -> None:
        self._stage, self._context, self._prefix = stage, context, prefix
        self._meter, self._chance = context.meter, context.chance
        if stage.save() is None:  # The way here was played like any other action.
            self._meter.spend(stage.steps)
        self.survey = survey(stage, self._chance.getrandbits(32), self._meter)
        mask = context.masks.vote(self.survey.grid, self.survey.mask)
        self._second_look_at = self._meter.work + SECOND_LOOK
        self._skipping_at = self._meter.work + SKIPPING_AFTER
        self._is_skipping = self.is_studied = self._keeps_all = False
        self._began, self._study_at = self._meter.work, math.inf
        if stage.insight and stage.insight.study:
            self._study_at, self._skipping_at = self._skipping_at, math.inf
        self._workers: Forks | None = None
        self._meter.budget.states += 1
        self.states_seen = 1
        """The start too, but none that shortening meets in other levels meanwhile."""
        self.spent: Counter[str] = Counter()
        """Steps, by the method that took them."""
        self.exhausted = self._ran_dry = self._rolled_out = False
        self.winner = ""
        context.ranker.doubt()
        self.graph = context.new_graph(stage, Lens(mask, context.recording_keys))
        self._begin_models()
        self._line_up(earlier.frontier if earlier else ())

    def work(self, amount: float) -> Route | None:
        """Search on for a while. `exhausted` is set when there is nothing left to try."""
        before, until = self._meter.budget.states, self._meter.work + amount
        try:
            while self._meter.work < until and not (self.exhausted or self.graph.head.route.count):
                self._take_turn()
        finally:
            self.states_seen += self._meter.budget.states - before
        if (route := self.graph.route) and not self.winner:
            self.winner = str(self.lineup.alternation.current)
            self.lineup.reward(route)
        return route

    def stop(self) -> None:
        if self._workers is not None:
            self._workers.stop()
        self._workers = None

    def learn(self, route: Route) -> Goal | None:
        """Let the beliefs hear how the level ended. Returns the guess that fits best."""
        graph = self.graph
        graph.play(route)
        nodes = [node for node in graph.walk(ROOT, route[:-1]) if node >= ROOT]
        if (trend := self.lineup.signals.trend([ROOT, *nodes])) is not None:
            self._context.trends.append(trend)
        if self.lineup.signals.is_informed() and not self.lineup.signals.guessed:
            return None
        frames = [graph.grid(graph.play(route[:-1])), graph.finished()]
        return self._context.beliefs.learn(self.lineup.scene(frames), frames)

    def shortener(self, goal: Goal | None) -> Shortener:
        """It takes over the graph."""
        return Shortener(self.graph, goal, self.lineup.signals.win_check, self.is_studied)

    def best_ways(self, count: int = KEPT_WAYS) -> list[Route]:
        return best_ways(self.graph, self.lineup.signals.leading(), count)

    def forget(self) -> None:
        """Free the graph, but for the ways to its best states."""
        self._begin(self.graph.lens, self.best_ways())

    def summary(self) -> str:
        nodes = self.graph.head.nodes
        depth = np.ctypeslib.as_array(nodes.items, (nodes.count,))["depth"].max()
        return f"{self.states_seen:,} states seen, to depth {depth}"

    def _take_turn(self) -> None:
        if self._workers is None and self._meter.work >= self._workers_at:
            self._start_workers()
        if self._workers is not None and (found := self._workers.listen()):
            self.winner = found.winner if self.graph.clears(found.route) else ""
        elif self._meter.work >= self._study_at:
            self._study_at += STUDY_GROWTH * (self._meter.work - self._began)
            self._study_memory()
        elif splits_in_vain(self.graph):
            self._go_by_frames()
        elif self._meter.work >= self._skipping_at:
            self._skip_needless_work()
        elif self._meter.work >= self._second_look_at:
            self._look_again()
        elif self.lineup.work >= self._doubt_at:
            self._doubt_at *= DOUBT_GROWTH
            self._doubt_looks(of_arrows=False)
        elif not self.lineup.take_turn() and not self.graph.head.route.count:
            self._run_dry()

    def _begin(self, lens: Lens, ways: list[Route] | None = None) -> None:
        self.stop()
        self.graph.close()
        is_masked_anew = not np.array_equal(lens.mask, self.graph.lens.mask)
        self.graph = self._context.new_graph(self._stage, lens)
        if is_masked_anew:
            self._begin_models()
        self._line_up(ways or ())

    def _begin_models(self) -> None:
        for model in self._context.models.values():
            model.begin_level(self.graph.grid(ROOT), self.graph.available(ROOT))

    def _line_up(self, ways: tuple[Route, ...] | list[Route] = ()) -> None:
        graph = self.graph
        graph.head.origin = max(graph.play(self._prefix), ROOT) if self._prefix else ROOT
        self.lineup = Lineup(
            graph, self._context, self.spent, self._ran_dry and not graph.lens.remembered
        )
        self.lineup.revisit(ways)
        self._workers_at = self._meter.work + WORKERS_AFTER
        self._doubt_at = float(FIRST_DOUBT * (REPLAYED_DOUBT if self._stage.save() is None else 1))

    def _look_again(self) -> None:
        """A wrong mask may be what makes the level hard."""
        self._second_look_at = math.inf
        for _ in range(2):
            found = survey(self._stage, self._chance.getrandbits(32), self._meter)
            mask = self._context.masks.vote(found.grid, found.mask)
        self.graph.restart()
        if not np.array_equal(mask, self.graph.lens.mask):
            self._begin(self.graph.lens._replace(mask=mask))

    def _skip_needless_work(self) -> None:
        self._skipping_at, graph, stage = math.inf, self.graph, self._stage
        if not isinstance(stage, Skipping) or not self._context.may_skip or UNDO in self._prefix:
            return
        nodes, steps = self._chance.choices(graph.nodes, k=SKIPPING_SAMPLE), stage.steps
        self._is_skipping = stage.skip_needless_work([graph.route_to(node) for node in nodes])
        self._meter.spend(stage.steps - steps)
        graph.restart()
        if self._is_skipping:  # The graph may have come by some states through undo.
            self._begin(graph.lens, [way for way in self.best_ways() if UNDO not in way])

    def _study_memory(self) -> None:
        """Begins anew if the game's memory says that states should be told apart otherwise."""
        graph, context, self.is_studied = self.graph, self._context, True
        if not can_study(graph):
            return
        if not fits(graph, self._step_work()):
            self._study_at = math.inf
            return None if graph.lens.sensor else self._skip_needless_work()
        may_skip = context.may_skip and UNDO not in self._prefix and not self._keeps_all
        ways = [way for way in self.best_ways(FEW_WAYS) if UNDO not in way]
        signal = self.lineup.signals.leading()
        best = [graph.nearest(signal.number)] if signal else []
        study = Studied(graph, context, best, may_skip, self._keeps_all)
        self._second_look_at = math.inf
        if study.found:
            lens = Lens(study.found.mask) if self._keeps_all else graph.lens
            self._begin(lens._replace(**study.found._asdict()), ways)
        self.spent["study"] += study.steps
        study.charge()

    def _step_work(self) -> float:
        return (self._meter.work - self._began) / max(self.spent.total(), 1)

    def _go_by_frames(self) -> None:
        lens = self.graph.lens._replace(keyed_by=Key.FRAME | Key.HIDDEN)
        self._begin(lens, self.best_ways(FEW_WAYS))

    def _start_workers(self) -> None:
        cores, self._workers_at = self._context.settings.cores, math.inf
        if cores > 1 and hasattr(os, "fork") and self._stage.save() is not None:
            seeds = [self._chance.getrandbits(32) for _ in range(cores - 1)]
            self.lineup.alternation.core = 0, cores
            self._workers = Forks(seeds, self._meter, self._become_worker, self._work_a_turn)

    def _become_worker(self, index: int, seed: int) -> None:
        self._chance.seed(seed)
        self.graph.head.seed = seed
        self.lineup.alternation.core = index + 1, self._context.settings.cores

    def _work_a_turn(self) -> tuple[Route, str] | None:
        until = self._meter.work + WORKER_TURN
        while self._meter.work < until and not self.graph.head.route.count:
            if not self.lineup.take_turn():
                raise SystemExit
        if self._context.memory.is_full([self.graph]):
            self.forget()
        route = self.graph.route
        return (route, str(self.lineup.alternation.current)) if route else None

    def _doubt_looks(self, of_arrows: bool) -> bool:
        """Begins anew if some action has an effect that the frame does not show."""
        lens, context = self.graph.lens, self._context
        if not context.uses("aliases"):
            return False
        suspects = deceiving_actions(self.graph, self._chance, of_arrows)
        if IDLING in suspects:
            self._begin(lens._replace(most_idling=MOST_IDLING))
        elif keys := suspects - {*ARROW_IDS, CLICK} or (set() if lens.remembered else suspects):
            context.recording_keys |= keys - {*ARROW_IDS, CLICK}
            self._begin(
                lens._replace(
                    remembered=lens.remembered | keys, most_idling=max(1, lens.most_idling)
                )
            )
        return self.graph.lens is not lens

    def _run_dry(self) -> None:
        """No clear is in the graph. Doubt in turn the prefix, moves, states and mask."""
        graph, lens, insight = self.graph, self.graph.lens, self._stage.insight
        self._ran_dry |= graph.head.breadth > 1
        if insight and insight.study and not self.is_studied:
            self._study_memory()
        elif self._is_skipping and graph.head.breadth > 1 and isinstance(self._stage, Skipping):
            self._is_skipping = self._stage.skip_needless_work([])
            self._begin(lens)
        elif graph.head.origin != ROOT:
            self._context.note("no clear follows the prefix, so the search went on without it")
            self._prefix = ()
            self._line_up()
        elif graph.head.breadth == 2 and self._doubt_looks(of_arrows=True):
            pass
        elif self._ran_dry and lens.remembered and not lens.is_timed:
            self._begin(lens._replace(is_timed=True))
        elif self._ran_dry and insight and insight.study and not self._keeps_all:
            self._keeps_all, self._study_at = True, math.inf
            self._study_memory()
        elif graph.head.breadth < (WIDEST if CLICK in graph.available(ROOT) else 2):
            graph.head.breadth += 1
            self._line_up()
        elif lens.mask.any() or lens.most_idling < MOST_IDLING:
            self._second_look_at = math.inf
            mask = np.zeros_like(lens.mask)
            self._begin(
                lens._replace(
                    mask=mask, most_idling=MOST_IDLING, keyed_by=lens.keyed_by | Key.FRAME
                )
            )
        elif self._context.uses("blind") and not self._rolled_out:
            self._rolled_out, plays = True, Queue(graph, "blind")
            last = Script(graph, (plays.run(LAST_TRY / 40) for _ in range(40)))
            self.lineup.alternation = Alternation(graph, Entry("blind", last), self.spent)
        else:
            self.exhausted = True
