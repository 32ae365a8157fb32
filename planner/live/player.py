"""The first-contact player: it sees one frame at a time, and answers with one action."""

import numpy as np

from planner.actions import RESET, Action, Observation, Status
from planner.live.atlas import WaysBack
from planner.live.explorer import Explorer
from planner.live.hunches import Hunches
from planner.live.leads import Leads
from planner.live.policy import RandomPolicy
from planner.live.scene import Bars, Scene
from planner.live.shuffles import Shuffler
from planner.live.walker import Walker


class Player:
    """A `Policy`. Learned models plan where they can, and the explorer does the rest."""

    _explorer: Explorer
    _shuffler: Shuffler

    def __init__(self, seed: int = 0) -> None:
        random = np.random.default_rng(seed)
        self._bars, self._leads, self._ways_back = Bars(), Leads(), WaysBack()
        self._hunches, self._walker = Hunches(random), Walker(random)
        self._last_resort = RandomPolicy(seed)
        self._action: Action | None = None
        self._lost = False
        self._level = -1
        self.intent = "explore"
        """Why the last action was chosen: "explore", or "plan: " and the name of a goal."""

    def choose(self, seen: Observation) -> Action:
        if seen.levels != self._level:
            self._begin_level(seen)
        elif seen.status is Status.PLAYING:
            self._take_in(seen)
        elif self._action and not self._lost:
            self._take_in_death(seen)
        self._lost = False
        self._action = self._decide(seen)
        return self._action

    def lose_track(self) -> None:
        self._lost = True

    def _decide(self, seen: Observation) -> Action:
        self.intent = "explore"
        if seen.status is Status.DEAD:
            return RESET
        planned = None if self._explorer.travelling else self._follow_models()
        return planned or self._explorer.choose() or self._last_resort.choose(seen)

    def _follow_models(self) -> Action | None:
        if action := self._shuffler.choose() or self._walker.choose():
            self.intent = "plan: reach a mark"
            return action
        if not self._walker.pokes:
            return None
        self._walker.pokes -= 1  # A walk has ended, so see what the other actions do here.
        if action := self._explorer.poke():
            return action
        self._walker.pokes = 0
        return self._walker.choose()

    def _begin_level(self, seen: Observation) -> None:
        if self._action:
            self._leads.won_from(self._explorer.here.number)
            self._walker.won(self._action)
        self._level, self._first = seen.levels, seen
        self._bars.begin_level(seen.grid)
        self._hunches.begin_level()
        scene = Scene(seen, self._bars.mask)
        self._explorer = Explorer(scene, self._hunches, self._leads, self._ways_back)
        self._shuffler = Shuffler(scene)
        self._walker.begin_level(scene)
        self._history: list[tuple[Action, Observation]] = []

    def _take_in(self, seen: Observation) -> None:
        assert self._action is not None
        if self._action == RESET or self._lost:
            self._bars.restart()
        elif self._bars.watch(seen.grid):
            self._see_again()
        scene = Scene(seen, self._bars.mask)
        self._history.append((self._action, seen))
        if self._action == RESET or self._lost:
            self._shuffler.jumped(scene)
            self._walker.jumped(scene)
            self._explorer.jumped(
                scene, {}, afresh=not self._bars.spent(seen.grid) or not self._lost
            )
        else:
            self._shuffler.moved(self._action, scene)
            self._walker.moved(self._action, scene)
            self._explorer.moved(self._action, scene, self._walker.steering.settings())

    def _take_in_death(self, seen: Observation) -> None:
        assert self._action is not None
        out_of_steps = seen.status is Status.DEAD and self._bars.ran_out(seen.grid)
        self._walker.died(self._action, out_of_steps)
        self._explorer.died(self._action, out_of_steps)

    def _see_again(self) -> None:
        """Redraw the level's graph with a mask that has grown."""
        mask = self._bars.mask
        scene = Scene(self._first, mask)
        self._explorer = Explorer(scene, self._hunches, self._leads, self._ways_back)
        for action, seen in self._history:
            scene = Scene(seen, mask)
            if action == RESET:
                self._explorer.jumped(scene, {}, afresh=True)
            else:
                self._explorer.moved(action, scene, {})
        self._shuffler.jumped(scene)
        self._walker.steering.look(scene)
