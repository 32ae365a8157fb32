"""The search for one level's first clear: what makes a state, and what if all runs dry."""

import math
import os

import numpy as np

from planner.actions import ARROW_IDS, CLICK, SIZE, Route
from planner.findings import Unsolved
from planner.goals.goal import Goal
from planner.graph.states import Lens
from planner.search.aliases import deceiving_actions
from planner.search.backtracking import Backtracking, ByActions, BySnapshot
from planner.search.click_pruning import ClickPruning
from planner.search.context import GameContext
from planner.search.explorer import WIDEST, Explorer
from planner.search.parallel import Claims, Forks
from planner.search.portfolio import Entry
from planner.search.rollouts import random_rollouts
from planner.search.schedule import Schedule
from planner.search.states import IDLING, Cleared, States
from planner.search.survey import look_at, survey
from planner.worlds.protocol import Stage

RETRACE_WORK = 600
SECOND_LOOK = 4000
"""The work after which a level that still stands is surveyed again, twice."""
WORKERS_AFTER = 3000
"""The work that a graph gets from one core before others join in."""
WORKER_TURN = 500
KEPT_RECORDS = 50
LAST_TRY = 8000
"""The steps of random play before a level is called exhausted."""


class LevelSearch:
    """Close it when done, since it may have put other cores to work."""

    def __init__(
        self,
        stage: Stage,
        context: GameContext,
        prefix: Route = (),
        earlier: Unsolved | None = None,
    ) -> None:
        self._marked, self._context, self._prefix = stage, context, prefix
        self._meter, self._chance = context.meter, context.chance
        self._stage = stage = context.unmark(stage)
        if earlier and earlier.closed:  # Its keys hold under its own mask alone.
            mask = np.isin(np.arange(SIZE * SIZE), earlier.best.mask).reshape(SIZE, SIZE)
            self.survey = look_at(stage.start.grid, mask, stage.start.available)
            self._second_look_at = math.inf
        else:
            self.survey = survey(stage, self._chance.getrandbits(32), self._meter)
            mask = context.masks.vote(self.survey.grid, self.survey.mask)
            self._second_look_at = self._meter.work + SECOND_LOOK
        self._clicks = ClickPruning(mask, self._chance.getrandbits(32))
        self._workers: Forks | None = None
        self._meter.cost.states += 1
        self.states_seen = 1
        """The start too, but none that shortening meets in other levels meanwhile."""
        self.exhausted = self._ran_dry = self._rolled_out = False
        self.winner = "another core"
        self._begin(Lens(mask, context.recording_keys))
        if earlier:
            self.explorer.resume(earlier.closed, earlier.frontier)
            self.schedule.revisit([earlier.best.route])

    @property
    def size(self) -> int:
        return len(self.explorer.states.nodes)

    def work(self, amount: float) -> Route | None:
        """Search on for a while. `exhausted` is set when there is nothing left to try."""
        before = self._meter.cost.states
        try:
            return self._work_until(self._meter.work + amount)
        finally:
            self.states_seen += self._meter.cost.states - before

    def _work_until(self, until: float) -> Route | None:
        while self._meter.work < until and not self.exhausted:
            try:
                if route := self._lead_workers():
                    self.close()
                    self.explorer.walk(self.explorer.root, route)
                    return route
                if self._meter.work >= self._second_look_at:
                    self._look_again()
                if not self.schedule.run_slice():
                    self._run_dry()
            except Cleared as cleared:
                entry = self.schedule.portfolio.current
                self.winner = str(entry)
                self._context.lineup.reward(entry, self.schedule.work)
                return cleared.visit.route()
        return None

    def close(self) -> None:
        if self._workers is not None:
            self._workers.stop()
        self._workers = self.explorer.states.claims = None

    def learn(self, route: Route) -> Goal | None:
        """Let the beliefs hear how the level ended. Returns the guess that fits best."""
        states, node = self.explorer.states, self.explorer.root
        for action in route[:-1]:
            node = node.edges.get(action, node)
        frames = [states.grid(node)] if len(node.tiles) else []
        if states.finished is not None:
            frames.append(states.masked(states.finished))
        return self._context.beliefs.learn(self.schedule.scene(frames), frames) if frames else None

    def retrace(self, route: Route) -> None:
        """Take a route that is already known, and look around as much as `learn` needs."""
        self.explorer.stop_at_clear = False
        self.explorer.walk(self.explorer.root, route)
        self.work(RETRACE_WORK)

    def forget(self) -> None:
        """Free the graph, but for the ways to its latest records."""
        self.close()
        ways = [node.path() for node in self.explorer.records[-KEPT_RECORDS:]]
        self._begin(self.explorer.states.lens)
        self.schedule.revisit(ways)

    def summary(self) -> str:
        nodes = (*self.explorer.states.nodes.values(), *self.explorer.records)
        return f"{self.states_seen:,} states seen, to depth {max(node.depth for node in nodes)}"

    def _begin(self, lens: Lens) -> None:
        context, states = self._context, States(self._stage, lens, self._meter)
        backtracking: Backtracking
        if states.root.visit.snapshot is None:
            backtracking = ByActions(states, context.uses("undo"))
        else:
            backtracking = BySnapshot(states, context.memory)
        self.explorer = Explorer(states, backtracking, self._clicks, self._chance)
        for model in context.lineup.models.values():
            model.begin_level(states.grid(states.root), states.root.available)
        self._reschedule()

    def _reschedule(self) -> None:
        puzzled = self._ran_dry and not self._context.recording_keys
        self.schedule = Schedule(self.explorer, self._context, self._prefix, puzzled)
        self._workers_at = self._meter.work + WORKERS_AFTER + self.size

    def _look_again(self) -> None:
        """A wrong mask may be what makes the level hard."""
        self._second_look_at = math.inf
        context, lens = self._context, self.explorer.states.lens
        for _ in range(2):
            found = survey(self._stage, self._chance.getrandbits(32), self._meter)
            mask = context.masks.vote(found.grid, found.mask)
        self.explorer.states.restart()
        if not np.array_equal(mask, lens.mask):
            self.close()
            self._clicks = ClickPruning(mask, self._chance.getrandbits(32))
            self._begin(lens._replace(mask=mask))

    def _lead_workers(self) -> Route | None:
        """Start other cores when it is time, and hear what they have found."""
        spare = self._context.settings.cores - 1
        if self._workers is not None:
            route = self._workers.listen()
            if not (route or self._workers):
                self._run_dry()
            return route
        forkable = hasattr(os, "fork") and isinstance(self.explorer.backtracking, BySnapshot)
        if spare and forkable and self._meter.work >= self._workers_at:
            self.explorer.states.claims = Claims()
            seeds = [self._chance.getrandbits(32) for _ in range(spare)]
            self._workers = Forks(seeds, self._meter, self.explorer.seed, self._take_turn)
        return None

    def _take_turn(self) -> Route | None:
        until = self._meter.work + WORKER_TURN
        try:
            while self._meter.work < until:
                if not self.schedule.run_slice():
                    raise SystemExit
        except Cleared as cleared:
            return cleared.visit.route()
        return None

    def _run_dry(self) -> None:
        """The graph holds no clear. Doubt in turn the other searches, states, moves and mask."""
        explorer, lens, uses = self.explorer, self.explorer.states.lens, self._context.uses
        if self._workers is not None:
            self.close()
            return self._reschedule()
        if explorer.closed:
            return self._begin(lens)
        self._ran_dry |= explorer.breadth > 0
        # Probing is dear, so it waits until the likeliest of the pruned clicks have been tried.
        probing = explorer.breadth == 1 and uses("aliases") and not lens.identify
        suspects = deceiving_actions(explorer) if probing else frozenset()
        identify = explorer.root.hint and explorer.root.hint.identify
        if self._ran_dry and self._stage is not self._marked:
            self._stage = self._marked
            self._begin(lens)
        elif suspects - lens.remembered:
            self._context.recording_keys |= suspects - {*ARROW_IDS, IDLING, CLICK}
            self._begin(lens._replace(remembered=lens.remembered | suspects))
        elif self._ran_dry and identify and not lens.identify:
            self._begin(Lens(lens.mask, identify=identify))
        elif explorer.breadth < (WIDEST if CLICK in explorer.root.available else 1):
            explorer.widen()
            self._reschedule()
        elif lens.mask.any() or IDLING not in lens.remembered:
            self._second_look_at = math.inf
            self._begin(Lens(np.zeros_like(lens.mask), lens.remembered | {IDLING}, lens.identify))
        elif uses("blind") and not self._rolled_out:
            self._rolled_out = True
            self.schedule.end_with(Entry("blind", "", random_rollouts(explorer, LAST_TRY)))
            self._workers_at = math.inf
        else:
            self.exhausted = True
