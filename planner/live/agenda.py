"""The guesses at a level's goal, how near each has been, and which of them to follow now."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from planner.actions import Grid
from planner.explore.clicks import Floats
from planner.guess.goals.goal import Goal
from planner.guess.goals.learner import GoalLearner
from planner.live.graph import PlayGraph
from planner.vision.scene import Scene, read_scene

SAMPLE = 32
"""The most frames from which the scene is read."""
GROWTH = 1.6
"""The scene is read again whenever the level's states have grown by this factor."""
NOVELTY = "novelty"
NOVELTY_PROMISE = 2.0
FAVOURITISM = 0.7
"""The power of a guess's promise that is its claim. Below 1, unlikely guesses get turns too."""
FIRST_TURN = 6
"""The actions that a guess is followed for without a record, on its first turn."""


class Guess:
    def __init__(self, goal: Goal, graph: PlayGraph) -> None:
        self.goal, self._graph = goal, graph
        self._distances = np.zeros(0)

    def distances(self) -> Floats:
        """Per node."""
        if fresh := self._graph.met[len(self._distances) :]:
            more = [self.goal.distance(self._graph.grid(node)) for node in fresh]
            self._distances = np.append(self._distances, more)
        return self._distances

    def lags(self) -> Floats:
        """Per node, how many typical steps it is behind the best."""
        distances = self.distances()
        steps = np.abs(np.diff(distances[: 4 * SAMPLE]))
        step = np.median(steps[steps > 0]) if steps.any() else 1
        return np.asarray((distances - distances.min()) / step)

    def has_record_since(self, count: int) -> bool:
        """Whether a node beyond the first `count` is nearer than all of those."""
        return bool(self.distances().argmin() >= count)


class Agenda:
    def __init__(
        self, learner: GoalLearner, graph: PlayGraph, imagine: Callable[[], list[Grid]]
    ) -> None:
        self._learner, self._imagine = learner, imagine
        self._graph, self._nodes = graph, graph.met
        self.guesses: list[Guess] = []
        self.lead: Guess | None = None
        """None while novelty leads."""
        self._idle: defaultdict[str, float] = defaultdict(float)
        """Actions spent on each guess since it last set a record."""
        self._patience = 0.0
        self._read, self._checked = 0, 1
        self._changed = np.zeros(16 * 16, np.bool_)

    def review(self) -> None:
        """Call it before each decision."""
        if self._scene_is_stale():
            self._read = len(self._nodes)
            goals = self._learner.goals(self._scene(self._imagine()))
            self.guesses = [Guess(goal, self._graph) for goal in goals]
            self.lead = next((g for g in self.guesses if _name(g) == _name(self.lead)), None)
        if self.lead and self.lead.has_record_since(self._checked):
            self.follow(self.lead)
        self._checked = len(self._nodes)
        if self._patience <= 0 or not self.lead:
            best = max([None, *self.guesses], key=self._claim)
            if self._patience <= 0 or not self._idle[_name(best)]:
                self._turn_to(best)

    def follow(self, guess: Guess) -> None:
        """It has just set a record."""
        self._idle[_name(guess)] /= 2
        self._turn_to(guess)

    def spend(self, actions: float) -> None:
        self._idle[_name(self.lead)] += actions
        self._patience -= actions

    def won(self, last_frames: list[Grid]) -> None:
        self._learner.learn(self._scene(last_frames), last_frames)

    def _turn_to(self, guess: Guess | None) -> None:
        self.lead = guess
        promise = guess.goal.promise if guess else NOVELTY_PROMISE
        self._patience = FIRST_TURN + 2 * min(promise, FIRST_TURN) + self._idle[_name(guess)] / 2

    def _claim(self, guess: Guess | None) -> float:
        if guess is None:
            return NOVELTY_PROMISE / (self._idle[NOVELTY] + 4 * FIRST_TURN)
        return math.pow(guess.goal.promise, FAVOURITISM) / (
            self._idle[guess.goal.name] + FIRST_TURN
        )

    def _scene_is_stale(self) -> bool:
        """It is when one colour has turned into another for the first time."""
        start, known = self._graph.grid(self._nodes[0]), self._changed.sum()
        for grid in map(self._graph.grid, self._nodes[self._checked :]):
            self._changed[(start.view(np.uint8) << 4) + (grid.view(np.uint8) & 15)] = True
        return bool(self._changed.sum() > known) or len(self._nodes) > GROWTH * self._read

    def _scene(self, imagined: list[Grid]) -> Scene:
        sample = self._nodes[:: -1 - len(self._nodes) // SAMPLE]
        frames = [self._graph.grid(node) for node in (self._nodes[0], *sample)]
        scene = read_scene(frames[0], self._graph.lens.mask, np.array(frames))
        return replace(scene, frames=np.array(frames + imagined), imagined=len(imagined))


def _name(guess: Guess | None) -> str:
    return guess.goal.name if guess else NOVELTY
