"""Chooses the untried action that promises most for the walk to it, anywhere in the level."""

import math
from collections import defaultdict, deque
from itertools import islice
from typing import NamedTuple

import numpy as np

from planner.actions import RESET, UNDO, Action
from planner.live.atlas import Place, Trail, WaysBack, spread, way_to
from planner.live.hunches import NAME, Floats, Hunches
from planner.live.leads import Leads
from planner.live.scene import Scene

LAG_COST = 3.0
"""Actions worth spending to be one step further along the current lead."""
NO_TRAITS = np.zeros(7, np.int64)

type Settings = dict[int, tuple[int, int]]


class Choice(NamedTuple):
    cost: float
    way: list[tuple[Action, Place | None]]


class Explorer:
    """One level's graph. Tell it of every action, whoever chose it."""

    def __init__(self, start: Scene, hunches: Hunches, leads: Leads, ways_back: WaysBack) -> None:
        self._hunches, self._leads, self._ways_back = hunches, leads, ways_back
        leads.begin_level()
        self._places: dict[int, Place] = {}
        self._effects: defaultdict[int, dict[int, None]] = defaultdict(dict)
        """What each action has been seen to add to a scene's key."""
        self._scene, self._traits = start, NO_TRAITS
        self._came: tuple[Place, Action] | None = None
        self._last_death: tuple[Place, Action] | None = None
        self._plan: deque[tuple[Action, Place | None]] = deque()
        self.root = self.here = self._enter(start, {})[0]
        self.age = 0
        """Actions in this attempt."""
        self.life = math.inf
        """How many the step bar allows."""

    def moved(self, action: Action, scene: Scene, settings: Settings) -> None:
        source, options = self.here, self.here.options
        index = options.actions.index(action) if action in options.actions else None
        untried = index is not None and options.bias[index] > -np.inf
        self._traits = NO_TRAITS if index is None else options.traits[index]
        target, worth = self._enter(scene, settings)
        if target is source:  # A key that plays an animation may be testing an arrangement.
            worth = 0.6 if scene.animated and action.id == 5 else 0.0
        elif index is not None:
            self._effects[self._traits[NAME]][target.key - source.key] = None
        if untried:
            self._hunches.learn(self._traits, worth)
        if index is not None:
            self._leads.moved(self._traits[NAME], source.number, target.number)
        self._link(source, action, target, scene.available)
        self.age += 1
        if self.age > self.life:
            self.life = math.inf
        self._arrive(target, scene)

    def jumped(self, scene: Scene, settings: Settings, afresh: bool) -> None:
        """The player is here by no exit: after a reset if `afresh`, or else a lost reply."""
        self._traits, self._came = NO_TRAITS, None
        self._arrive(self._enter(scene, settings)[0], scene)
        if afresh:
            self.root, self.age = self.here, 0

    def died(self, action: Action, out_of_steps: bool) -> None:
        self._plan.clear()
        if out_of_steps and self.age >= 1:
            # The action is not to blame, unless the same length of attempt ends here again.
            known, self.life = self.life, self.age + 1
            if self.life != known or self._last_death != (self.here, action):
                self._last_death = self.here, action
                return
        options = self.here.options
        if action in options.actions:
            self._hunches.learn(options.traits[options.actions.index(action)], 0.0)
        self.here.cross_off(action)
        self.here.exits.pop(action, None)

    @property
    def travelling(self) -> bool:
        return bool(self._plan)

    def choose(self) -> Action | None:
        """None when everything in reach has been tried."""
        if not self._plan:
            self._leads.reconsider()
            self._plan.extend(self._best_way())
            self._leads.spend(1 + len(self._plan) // 4)
        return self._plan[0][0] if self._plan else None

    def poke(self) -> Action | None:
        """The most promising action here that is no arrow key, if any has promise."""
        options = self.here.options
        efforts = self._hunches.efforts(options) + [99 * (a.id < 5) for a in options.actions]
        return options.actions[efforts.argmin()] if efforts.min(initial=99) < 2.5 else None

    def _arrive(self, place: Place, scene: Scene) -> None:
        self.here, self._scene = place, scene
        if self._plan and self._plan.popleft()[1] is not place:
            self._plan.clear()

    def _enter(self, scene: Scene, settings: Settings) -> tuple[Place, float]:
        """The scene's place, and how much it was worth to see."""
        if place := self._places.get(scene.key):
            return place, 0.15
        options = self._hunches.options(scene, self._scene, self._traits, settings)
        place = self._places[scene.key] = Place(len(self._places), scene.key, options)
        return place, 1.0 if self._leads.add(scene) else 0.6

    def _link(self, source: Place, action: Action, target: Place, offered: tuple[int, ...]) -> None:
        if (undone := source.presumed.pop(action, None)) is not None:
            self._ways_back.learn(undone, action, source.exits.get(action) is target)
        elif self._came and self._came[0] is target:
            self._ways_back.learn(self._came[1], action, True)
        source.cross_off(action)
        if target is source or action == UNDO:  # Where an undo leads depends on the way here.
            source.exits.pop(action, None)
            return
        source.exits[action] = target
        self._came = source, action
        back = self._ways_back.of(action, offered)
        if back and (back == UNDO or (back not in target.exits and back in target.options.actions)):
            index = None if back == UNDO else target.options.actions.index(back)
            if index is None or target.options.bias[index] > -np.inf:
                target.exits[back], target.presumed[back] = source, action
                if index is not None:
                    target.options.bias[index] -= 4

    def _foresee(self, place: Place, index: int) -> bool:
        """Presume an exit, if a change that the option has made before would give a known scene."""
        action = place.options.actions[index]
        if action in place.exits:
            return False
        for effect in islice(reversed(self._effects[place.options.traits[index, NAME]]), 40):
            if known := self._places.get(place.key + effect):
                place.exits[action] = known
                place.options.bias[index] -= 4
                return True
        return False

    def _best_way(self) -> list[tuple[Action, Place | None]]:
        lags = LAG_COST * self._leads.lags()
        best = self._search(self.here, self.life - self.age, lags, Choice(math.inf, []), [])
        if self.age:
            best = self._search(self.root, self.life, lags, best, [(RESET, self.root)])
        if not best.way and self.life < math.inf:
            self.life = math.inf
            return self._best_way()
        return best.way

    def _search(
        self,
        origin: Place,
        life: float,
        lags: Floats,
        best: Choice,
        first: list[tuple[Action, Place | None]],
    ) -> Choice:
        """Improve on `best` with the places within `life` actions of `origin`."""
        trail: Trail = {}
        for distance, ring in spread(origin, trail, life):
            walk = len(first) + distance
            if walk + 1 - LAG_COST >= best.cost:
                break
            for place in ring:
                reached = walk + lags[place.number]
                if reached + place.effort - LAG_COST >= best.cost or not place.options.actions:
                    continue
                efforts = self._hunches.efforts(place.options)
                place.effort = efforts.min()
                efforts += LAG_COST * self._leads.drifts(place.options.traits[:, NAME])
                index = int(efforts.argmin())
                while reached + efforts[index] < best.cost and self._foresee(place, index):
                    efforts[index] += 30
                    index = int(efforts.argmin())
                if reached + efforts[index] < best.cost:
                    way = [*first, *way_to(place, trail), (place.options.actions[index], None)]
                    best = Choice(reached + efforts[index], way)
        return best
