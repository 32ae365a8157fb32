"""The first-contact player: it sees one frame at a time, and answers with one action."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from planner.actions import RESET, Action, Grid, Observation, Status
from planner.explore.states import Lens
from planner.guess.goals.learner import GoalLearner
from planner.guess.models.guessing import GuessingModel
from planner.guess.parts import GOALS, make_models
from planner.live.bars import Bars
from planner.live.ensemble import Ensemble
from planner.live.graph import Inverses
from planner.live.level import Knowledge, LevelPlay
from planner.live.options import ActionPrior
from planner.live.policy import RandomPolicy
from planner.live.trials import Trials
from planner.vision.inks import Inks

SHORTEST_LIFE = 8
"""Two deaths at one age are put down to a step budget, if none has lived longer, and they came
no sooner than this."""


class Player:
    """A `Policy`. It keeps the level's history, to read it again when it sees states anew."""

    _play: LevelPlay
    _shown: Grid

    def __init__(self, seed: int = 0, without: frozenset[str] = frozenset()) -> None:
        """`without` names goals and models that it is not to use."""
        models = make_models(without)
        guessing = {name: each for name, each in models.items() if isinstance(each, GuessingModel)}
        self._seed, self._last_resort = seed, RandomPolicy(seed)
        self._known = Knowledge(
            ActionPrior(seed),
            Inverses(),
            GoalLearner(GOALS, without),
            Ensemble({name: each for name, each in models.items() if name not in guessing}),
            Trials(list(guessing.values())),
        )
        self._bars, self._inks = Bars(), Inks()
        self._remembered: frozenset[int] = frozenset()
        self._action: Action | None = None
        self._lost = False
        self._level = -1
        self.intent = "explore"
        """Why the last action was chosen: "explore", or "plan: " and the name of a goal."""

    def choose(self, seen: Observation) -> Action:
        if seen.levels != self._level or self._action is None:
            self._begin_level(seen)
        elif seen.status is Status.PLAYING:
            self._take_in(self._action, seen)
        elif not self._lost:
            self._take_in_death(self._action, seen)
        self._shown, self._lost, self.intent = seen.grid, False, "explore"
        self._action = RESET if seen.status is Status.DEAD else self._decide(seen)
        return self._action

    def lose_track(self) -> None:
        self._lost = True

    def _decide(self, seen: Observation) -> Action:
        if action := self._inks.probe():
            self._play.interrupt()
            return action
        if action := self._play.choose():
            self.intent = self._play.intent
            return action
        return self._last_resort.choose(seen)

    def _begin_level(self, seen: Observation) -> None:
        if self._action and not self._lost and seen.levels > self._level:
            self._play.won(self._action, seen.previous)
        self._level, self._first = seen.levels, seen
        self._bars.begin_level(seen.grid)
        self._inks.begin_level(seen.grid)
        self._known.prior.begin_level()
        self._history: list[Callable[[LevelPlay], None]] = []
        self._deaths: dict[int, tuple[int, Action]] = {}
        self._read_history()

    def _read_history(self) -> None:
        lens = Lens(self._bars.mask, self._remembered)
        self._play = LevelPlay(self._first, lens, self._inks.wipe, self._known)
        for event in self._history:
            event(self._play)

    def _tell(self, event: Callable[[LevelPlay], None]) -> None:
        self._history.append(event)
        event(self._play)

    def _take_in(self, action: Action, seen: Observation) -> None:
        if action == RESET or self._lost:
            self._bars.restart()
            afresh = not self._lost or not self._bars.spent(seen.grid)
            self._tell(partial(LevelPlay.jumped, seen=seen, afresh=afresh))
            return
        if inked := self._inks.watch(action, self._shown, seen.grid):
            # Every click has seemed to have an effect.
            self._known = replace(self._known, prior=ActionPrior(self._seed))
        deceiving = self._play.aliases.deceiving_keys() - self._remembered
        self._remembered |= deceiving
        if self._bars.watch(self._inks.wipe(seen.grid)) or inked or deceiving:
            self._read_history()
        self._tell(partial(LevelPlay.moved, action=action, seen=seen))

    def _take_in_death(self, action: Action, seen: Observation) -> None:
        """The action is to blame unless the steps ran out, or if it has ended two such attempts."""
        age, deed = self._play.age, (self._play.here.key, action)
        earlier, self._deaths[age] = self._deaths.get(age), deed
        out_of_steps = seen.status is Status.DEAD and age > 0 and earlier != deed
        recurs = bool(earlier) and age >= max(SHORTEST_LIFE, self._play.oldest)
        out_of_steps &= self._bars.ran_out(seen.grid) or recurs
        self._tell(partial(LevelPlay.died, action=action, out_of_steps=out_of_steps))
