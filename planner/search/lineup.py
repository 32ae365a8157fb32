"""Which strategies search a level, and what share of the work each deserves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from planner.actions import ARROWS, Route
from planner.goals.goal import Goal
from planner.models.guessing import GuessingModel
from planner.models.model import Model
from planner.parts import PLAY_ONLY, SEARCHES, make_models
from planner.planning.breadth_first import reachable
from planner.planning.serialised import serialised
from planner.search.backtracking import ByActions
from planner.search.explorer import Explorer
from planner.search.marks import Unmarked
from planner.search.modelled import model_search
from planner.search.placements import Placements
from planner.search.portfolio import Entry
from planner.search.regions import Regions
from planner.search.rollouts import random_rollouts, repeat, roam
from planner.search.signals import WIN_CHECK, Signal, is_informed, win_distance
from planner.search.task import GameTask, records_of
from planner.vision.scene import Scene

SHARES = defaultdict(lambda: 2.0, {"beam": 3.0, "sweeps": 3.0, "leaps": 6.0})
SHARES.update(breadth=0.3, roam=6.0, blind=1.0)
"""Of the work, by method. That of a search is multiplied by the belief in its signal."""
MODEL_SHARE = 8.0
"""A model that does not fit the level ends at once, so one that goes on deserves much."""
GUESS_SHARE = 3.0
"""Of a model before any goal is guessed: one that needs none, or that has won a level."""
HIDDEN_STATE_SHARE = 8.0
"""Of random rollouts, once the graph has run dry."""
UNGUIDED = {"events": 0.9, "beam": 0.15}
"""The belief in searching by novelty alone."""
MOST_SIGNALS = 4
HARD_LEVEL = 2500
"""A win after so much work doubles the share of the method that had it, and twice that trebles."""
MOST_FAVOUR = 8.0
UNSHARED = ("beam", "restarts")
"""They hear of no other strategy's records, so one that misleads cannot draw every search in."""


class Lineup:
    """Serves all levels of one game, and favours the methods that won before."""

    def __init__(self, without: frozenset[str]) -> None:
        self._without = without
        self.models = make_models(without | PLAY_ONLY)
        self._guessing = [name for name, m in self.models.items() if isinstance(m, GuessingModel)]
        self._favour: dict[tuple[str, bool], float] = defaultdict(lambda: 1.0)
        self.guessed_right = False

    def new_planners(self) -> list[Model]:
        """Models that know nothing yet, of the kinds that plan toward a goal."""
        return list(make_models({*self._without, *PLAY_ONLY, *self._guessing}).values())

    def reward(self, entry: Entry, work: float) -> None:
        planned = entry.method in self.models and entry.method not in self._guessing
        self.guessed_right |= planned or entry.signal not in ("", WIN_CHECK)
        gained = self._favour[entry.kind] * (1 + min(2.0, work / HARD_LEVEL))
        self._favour[entry.kind] = min(MOST_FAVOUR, gained)

    def complete(self, explorer: Explorer) -> Entry:
        states = reachable(explorer.root, GameTask(explorer, _flat).successors)
        return self._chosen([Entry("breadth", "", (None for _ in states), SHARES["breadth"])])[0]

    def unguided(self, explorer: Explorer, last: Route, puzzled: bool) -> list[Entry]:
        """`last` cleared the level before. A search is `puzzled` if its graph has run dry."""
        early = [
            Entry(name, "", model_search(explorer, model, ()), GUESS_SHARE)
            for name, model in self.models.items()
            if name in self._guessing or self._favour[name, False] > 1
        ]
        return self._chosen([*early, *_unguided(explorer, last, puzzled)])

    def guided(
        self, explorer: Explorer, signals: Iterable[Signal], scene: Scene | None = None
    ) -> list[Entry]:
        believed = sorted(signals, key=lambda each: -max(each.belief, each.agreement))
        believed = believed[:MOST_SIGNALS]
        return self._chosen(e for signal in believed for e in _toward(explorer, signal, scene))

    def modelled(self, explorer: Explorer, goals: Sequence[Goal]) -> list[Entry]:
        return self._chosen(
            Entry(name, "", model_search(explorer, model, goals), MODEL_SHARE)
            for name, model in self.models.items()
            if name not in self._guessing
        )

    def still_serves(self, entry: Entry, informed: bool) -> bool:
        """A win check that tells states apart beats blind guesses. A flat one adds nothing."""
        if informed:
            return entry.method not in self._guessing or self._favour[entry.kind] > 1
        return entry.signal != WIN_CHECK

    def _chosen(self, entries: Iterable[Entry]) -> list[Entry]:
        chosen = [entry for entry in entries if entry.method not in self._without]
        for entry in chosen:
            entry.weight *= self._favour[entry.kind]
        return chosen


def _unguided(explorer: Explorer, last: Route, puzzled: bool) -> Iterator[Entry]:
    if last:
        yield Entry("encore", "", repeat(explorer, last), MODEL_SHARE)
    for name, belief in UNGUIDED.items():
        search = SEARCHES[name](GameTask(explorer, _flat), explorer.chance)
        yield Entry(name, "", records_of(search), SHARES[name] * belief)
    if isinstance(explorer.backtracking, ByActions):
        yield Entry("roam", "", roam(explorer), SHARES["roam"])
    if puzzled or isinstance(explorer.states.stage, Unmarked):  # The frames seem to hide something.
        share = HIDDEN_STATE_SHARE if puzzled else SHARES["blind"]
        yield Entry("blind", "", random_rollouts(explorer), share)


def _toward(explorer: Explorer, signal: Signal, scene: Scene | None) -> Iterator[Entry]:
    def task(name: str) -> GameTask:
        return GameTask(explorer, signal.measure, shares=name not in UNSHARED)

    chance, regional = explorer.chance, task("sweeps")
    searches = {name: search(task(name), chance) for name, search in SEARCHES.items()}
    searches["sweeps"] = serialised(regional, chance, Regions(regional))
    if scene and signal.goal and ARROWS[0].id in explorer.root.available:
        measure = win_distance if is_informed(explorer) else signal.measure
        leaping = GameTask(explorer, measure, shares=True)
        searches["leaps"] = serialised(
            leaping, chance, Placements(leaping, scene, signal.goal.distance)
        )
    for name, search in searches.items():
        strategy = records_of(search, explorer.records)
        # A guess that agrees with the win check adds nothing, but that it can rate a mere picture.
        belief = max(signal.belief, signal.agreement / 2) if name == "leaps" else signal.belief
        yield Entry(name, signal.name, strategy, SHARES[name] * belief)


def _flat(_: object) -> float:
    return 1.0
