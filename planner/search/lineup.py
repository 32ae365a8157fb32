"""Which strategies search a level, and what share of the work each deserves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from planner.actions import CLICK, Route
from planner.goals.goal import Goal
from planner.parts import GUESSING_MODELS, MODELS, SEARCHES
from planner.planning.breadth_first import reachable
from planner.planning.serialised import serialised
from planner.search.backtracking import ByActions
from planner.search.explorer import Explorer
from planner.search.leaps import Leaps
from planner.search.marks import Unmarked
from planner.search.modelled import model_search
from planner.search.portfolio import Entry
from planner.search.reach import within_reach
from planner.search.regions import ARROWS, Regions
from planner.search.rollouts import random_rollouts, repeat, roam
from planner.search.signals import Signal
from planner.search.task import GameTask, records_of
from planner.vision.scene import Scene

SHARES = defaultdict(
    lambda: 4.0,
    {"breadth": 0.6, "reach": 1.2, "roam": 6.0, "blind": 1.0, "restarts": 2.5, "sweeps": 3.0},
)
"""Of the work, by method. That of a search is multiplied by the belief in its signal."""
MODEL_SHARE = 8.0
"""A model that does not fit the level ends at once, so one that goes on deserves much."""
GUESS_SHARE = 3.0
"""Of a model before any goal is guessed: one that needs none, or that has won a level."""
HIDDEN_STATE_SHARE = 8.0
"""Of random rollouts, once the graph has run dry."""
BLIND_BELIEF = 0.4
"""In a search by novelty alone."""
MOST_SIGNALS = 5
HARD_LEVEL = 4000
"""A win after so much work doubles the share of the method that had it."""
MOST_FAVOUR = 6.0
UNSHARED = frozenset({"beam", "restarts"})
"""They keep to their own states, so that one misleading record cannot draw every search in."""


class Lineup:
    """Serves all levels of one game, and favours the methods that won before."""

    def __init__(self, without: frozenset[str]) -> None:
        self._without = without
        models = MODELS | GUESSING_MODELS
        self.models = {name: make() for name, make in models.items() if name not in without}
        self._favour: dict[str, float] = defaultdict(lambda: 1.0)

    def reward(self, entry: Entry, work: float) -> None:
        gain = 1 + min(1.0, work / HARD_LEVEL)
        self._favour[entry.method] = min(MOST_FAVOUR, self._favour[entry.method] * gain)

    def complete(self, explorer: Explorer) -> Entry:
        states = reachable(explorer.root, GameTask(explorer, _flat).successors)
        weight = SHARES["breadth"] * self._favour["breadth"]
        return Entry("breadth", "", (None for _ in states), weight)

    def unguided(self, explorer: Explorer, last: Route, ran_dry: bool) -> list[Entry]:
        """`last` is the route through the level before."""
        early = [
            Entry(name, "", model_search(explorer, model, ()), GUESS_SHARE)
            for name, model in self.models.items()
            if name in GUESSING_MODELS or self._favour[name] > 1
        ]
        return self._chosen([*early, *_unguided(explorer, last, ran_dry)])

    def guided(
        self, explorer: Explorer, signals: Iterable[Signal], scene: Scene | None = None
    ) -> list[Entry]:
        believed = sorted(signals, key=lambda signal: -signal.belief)[:MOST_SIGNALS]
        return self._chosen(e for signal in believed for e in _toward(explorer, signal, scene))

    def modelled(self, explorer: Explorer, goals: Sequence[Goal]) -> list[Entry]:
        return self._chosen(
            Entry(name, "", model_search(explorer, model, goals), MODEL_SHARE)
            for name, model in self.models.items()
            if name in MODELS
        )

    def _chosen(self, entries: Iterable[Entry]) -> list[Entry]:
        chosen = [entry for entry in entries if entry.method not in self._without]
        for entry in chosen:
            entry.weight *= self._favour[entry.method]
        return chosen


def _unguided(explorer: Explorer, last: Route, ran_dry: bool) -> Iterator[Entry]:
    keys = explorer.root.available
    if last:
        yield Entry("encore", "", repeat(explorer, last), MODEL_SHARE)
    for name in ("events", "beam"):
        search = SEARCHES[name](GameTask(explorer, _flat), explorer.chance)
        yield Entry(name, "", records_of(search), SHARES[name] * BLIND_BELIEF)
    if CLICK in keys and ARROWS[-1].id in keys:
        yield Entry("reach", "", within_reach(explorer), SHARES["reach"])
    if isinstance(explorer.backtracking, ByActions):
        yield Entry("roam", "", roam(explorer), SHARES["roam"])
    if ran_dry or isinstance(explorer.states.stage, Unmarked):  # The frames seem to hide something.
        share = HIDDEN_STATE_SHARE if ran_dry else SHARES["blind"]
        yield Entry("blind", "", random_rollouts(explorer), share)


def _toward(explorer: Explorer, signal: Signal, scene: Scene | None) -> Iterator[Entry]:
    def task(name: str) -> GameTask:
        return GameTask(explorer, signal.measure, shares=name not in UNSHARED)

    chance, regional = explorer.chance, task("sweeps")
    searches = {name: search(task(name), chance) for name, search in SEARCHES.items()}
    searches["sweeps"] = serialised(regional, chance, Regions(regional))
    if scene and signal.goal and ARROWS[0].id in explorer.root.available:
        leaping = task("leaps")
        searches["leaps"] = serialised(leaping, chance, Leaps(leaping, scene, signal.goal.distance))
    for name, search in searches.items():
        strategy = records_of(search, explorer.records)
        yield Entry(name, signal.name, strategy, SHARES[name] * signal.belief)


def _flat(_: object) -> float:
    return 1.0
