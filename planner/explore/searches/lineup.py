"""Which searches work on a graph, and with what weight. It is revised as the graph grows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from planner.actions import CLICK, Grid, Route
from planner.explore.context import GameContext
from planner.explore.searches import frugal, table
from planner.explore.searches.alternation import TURN, Alternation, Entry
from planner.explore.searches.modelled import model_search
from planner.explore.searches.queues import Queue, Script
from planner.explore.searches.signals import NO_SIGNAL, Signal, Signals
from planner.explore.searches.table import Facts, Role
from planner.explore.states import Graph
from planner.explore.structures import ROOT, Family
from planner.guess.goals.goal import Goal
from planner.guess.models.guessing import GuessingModel
from planner.guess.models.model import Model
from planner.vision.scene import Scene, read_scene
from planner.worlds.protocol import Key

FIRST_REVIEW = 20_000
"""The work after which goals are first guessed. They are guessed anew as the graph grows."""
FIRST_STATES = 1000
INFORMED_REVIEW = 80_000
"""The same, where the game's own win check tells states apart."""
EARLY_REVIEW = 5000
"""The same, once a model has won a level. Models plan toward the guesses."""
WINNERS_LEAD = 10_000
"""The work that such a model gets before the others."""
LAST_WINNERS_LEAD = 4000
"""The same for blind play, or a search with a lead, if it won the last level."""
REVIEW_GROWTH = 4
SAMPLE = 150
"""The frames that goals are guessed from."""
MOST_GUESSES = 3
FRAME_FACTS = Family.PLACE | Family.AMOUNT | Family.TILE
MEMORY_FACTS = Family.BOARD | Family.POSE | Family.AMBIENT
PUZZLED_WEIGHT = 2.5
"""Of blind play, if it won the last level, or a graph has run dry or hardly grows."""
CURSOR_WEIGHT = 3.0
"""What the weights of decisions are multiplied by where a walk goes anywhere."""
LATE_STEPS, SPLICING_STEPS, SPLICING_WEIGHT = 1_000_000, 2_000_000, 1000.0
"""Splicing finds nothing until its tours are long. So a level of parts that has stood for so many
steps is left to it, until it has taken so many itself."""
STEPS_A_STATE, FEW_STATES = 25, 40


class Lineup:
    """A search is `puzzled` if an earlier graph of the level has run dry."""

    def __init__(
        self, graph: Graph, context: GameContext, spent: Counter[str], puzzled: bool
    ) -> None:
        self._graph, self._context, self._spent = graph, context, spent
        self.signals = Signals(graph, context.settings.heuristic, context.chance, context.trends)
        self._trusts_models = not context.winners.isdisjoint(self._planning_models())
        self._began = graph.meter.work
        self._review_at = float(EARLY_REVIEW if self._trusts_models else FIRST_REVIEW)
        self._facts = _families(graph)
        self._has_snapshots = graph.stage.save() is not None
        chosen = table if self._has_snapshots else frugal
        self._rows, self._weights = chosen.SEARCHES, chosen.OTHERS
        breadth = Entry("breadth", Queue(graph, "breadth", listens=False), self._weights["breadth"])
        turn = TURN if self._has_snapshots else frugal.TURN
        self.alternation = Alternation(graph, breadth, spent, turn)
        self._blind = Entry(
            "blind", Queue(graph, "blind"), PUZZLED_WEIGHT, lead=self._earned_lead("blind")
        )
        self._is_puzzled = puzzled or context.last_winner == "blind"
        self._first_step = graph.meter.budget.steps
        self._add(self._openers())
        for signal in filter(None, (self.signals.own, self.signals.win_check)):
            self._add(self._toward(signal))
        if order := self.signals.order():
            self._add(self._searches(Role.ORDER, order))
        if errands := self.signals.errands():
            self._add(self._searches(Role.ERRANDS, errands))
        if graph.lens.has_board:
            self._add(self._searches(Role.CHANGES, self.signals.changes()))
        self._add(self._searches(Role.BESIDE if self.signals.win_check else Role.ALONE))
        self._add([self._blind])
        self._add(self._guessing_models())
        self._revised: list[Entry] = []

    @property
    def work(self) -> float:
        return self._graph.meter.work - self._began

    def take_turn(self) -> bool:
        """False once the graph is exhausted."""
        if self.work >= self._review_at and not self.alternation.is_exhausted:
            self._review_at *= REVIEW_GROWTH
            is_due = self._trusts_models or self.work >= INFORMED_REVIEW
            is_informed = self.signals.is_informed()
            self.alternation.doubts_check = bool(self.signals.win_check) and not is_informed
            if is_due or not is_informed:
                self.review()
        self._adjust_weights()
        return self.alternation.take_turn()

    def run(self, work: float) -> None:
        until = self._graph.meter.work + work
        while self._graph.meter.work < until and self.alternation.take_turn():
            pass

    def revisit(self, ways: Iterable[Route]) -> None:
        """Go again where a graph that is gone had its best states."""
        graph = self._graph
        ends = (node for way in ways for node in graph.walk(ROOT, way)[-1:] if node >= ROOT)
        self._add(
            [Entry("revisit", Script(graph, map(graph.share, ends)), self._weights["revisit"])]
        )

    def reward(self, route: Route) -> None:
        """The first states of a graph are found by all, so only the later ones earn favour."""
        graph, turns = self._graph, self.alternation
        nodes, node = [], ROOT
        for action in route:
            nodes.append(node := dict(graph.edges(node)).get(action, node))
        finders = [turns.finder_of(node) for node in nodes if node > ROOT + len(graph) / 20]
        self._context.reward([*finders, turns.current], turns.entries, self.work)
        winner = turns.current.method
        is_earned = self.work > EARLY_REVIEW or winner == self._context.last_winner
        is_earned |= turns.current.lead > 0
        self._context.last_winner = winner if is_earned else ""
        self._context.winners.add(self._context.last_winner)

    def scene(self, also: Sequence[Grid] = ()) -> Scene:
        graph, chance = self._graph, self._context.chance
        # The first states were found without a guess, so no guess can have skewed them.
        parts = graph.nodes[:FIRST_STATES], graph.nodes
        sample = [node for part in parts for node in chance.choices(part, k=SAMPLE // 2)]
        sample += [graph.nearest(signal.number) for signal in self.signals.guessed]
        return read_scene(
            graph.grid(ROOT), graph.lens.mask, np.array([*also, *map(graph.grid, sample)])
        )

    def goals(self) -> list[Goal]:
        return self._context.beliefs.goals(self.scene())

    def review(self) -> None:
        """Guess the goal from the states seen so far, and search toward the best guesses."""
        self.alternation.entries = [e for e in self.alternation.entries if e not in self._revised]
        goals = self.goals()
        signals = self.signals.guess(goals)[:MOST_GUESSES]
        signals += self.signals.animations() if self._context.uses("animation") else ()
        self._revised = [entry for signal in signals for entry in self._toward(signal)]
        self._revised += [self._modelled(name, goals) for name in self._planning_models()]
        self._add(self._revised)

    def _adjust_weights(self) -> None:
        graph, emphasis = self._graph, self.alternation.emphasis
        self._blind.weight = PUZZLED_WEIGHT if self._is_stuck() else self._weights["blind"]
        if graph.lens.has_pose:
            emphasis["decisions"] = CURSOR_WEIGHT if graph.are_walks_free else 1
        if graph.head.has_parts and self._spent.total() > LATE_STEPS:
            is_due = self._spent["splicing"] < SPLICING_STEPS
            emphasis["splicing"] = SPLICING_WEIGHT if is_due else 1

    def _planning_models(self) -> dict[str, Model]:
        models = self._context.models.items()
        return {name: model for name, model in models if not isinstance(model, GuessingModel)}

    def _earned_lead(self, method: str) -> float:
        return LAST_WINNERS_LEAD * (method == self._context.last_winner)

    def _is_stuck(self) -> bool:
        """Whether the frames seem to hide something, since so few steps show anything new."""
        steps = self._graph.meter.budget.steps - self._first_step
        is_barren = self._has_snapshots and steps > STEPS_A_STATE * (len(self._graph) + FEW_STATES)
        return self._is_puzzled or is_barren

    def _add(self, entries: Iterable[Entry]) -> None:
        chosen = [entry for entry in entries if self._context.uses(entry.method)]
        for entry in chosen:
            entry.weight *= self._context.favour(entry)
        self.alternation.add(chosen)

    def _openers(self) -> Iterator[Entry]:
        graph, last = self._graph, self._context.last_route
        if last:
            yield Entry("encore", Script(graph, map(graph.play, [last])), self._weights["encore"])
        for name, search in self._context.settings.searches.items():
            yield Entry(name, Script(graph, search(graph)), self._weights["own"])

    def _toward(self, signal: Signal) -> Iterator[Entry]:
        is_guess = signal.goal and signal is not self.signals.own
        for entry in self._searches(Role.GUESS if is_guess else Role.CHECK, signal):
            if entry.method != "climbing" or signal is self.signals.win_check:
                yield entry

    def _searches(self, role: Role, signal: Signal = NO_SIGNAL) -> Iterator[Entry]:
        for row in self._rows:
            if (weight := row.weights.get(role, 0) * signal.belief) and (
                facts := self._facts.get(row.facts)
            ):
                lent = self._context.earlier_actions if row.options.get("borrows") else ()
                queue = Queue(self._graph, row.kind, signal.number, facts, only=lent, **row.options)
                lead = row.lead and max(row.lead, self._earned_lead(row.name))
                style, is_unguided = row.style(role), role is Role.BESIDE
                yield Entry(row.name, queue, weight, signal.name, style, is_unguided, lead=lead)

    def _guessing_models(self) -> Iterator[Entry]:
        for name, model in self._context.models.items():
            if isinstance(model, GuessingModel):
                yield replace(self._modelled(name, ()), is_awaited=True)

    def _modelled(self, name: str, goals: Sequence[Goal]) -> Entry:
        graph, context = self._graph, self._context
        search = Script(graph, model_search(graph, context.models[name], goals, context.chance))
        lead = WINNERS_LEAD * (name in context.winners)
        return Entry(name, search, self._weights["models"], lead=lead)


def _families(graph: Graph) -> dict[Facts, Family]:
    insight, steered = graph.stage.insight, Family.BOARD | Family.POSE
    found = dict.fromkeys((Facts.BEST, Facts.PLAIN, Facts.STEERED), FRAME_FACTS)
    if graph.lens.has_board:
        found |= {Facts.PLAIN: MEMORY_FACTS, Facts.STEERED: steered, Facts.FRAME: FRAME_FACTS}
    if not graph.lens.has_sprites:
        found[Facts.BEST] = MEMORY_FACTS
    elif insight and insight.places:
        found[Facts.BEST] = (
            Family.OWN if graph.lens.keyed_by == Key.MEMORY else Family.OWN | Family.AMOUNT
        )
    if graph.lens.has_pose:
        found[Facts.POSE] = Family.POSE
    if graph.lens.has_pose and graph.lens.keyed_by & Key.FRAME and CLICK in graph.available(ROOT):
        found[Facts.CLICKED] = found[Facts.BEST]
    if graph.lens.has_pose and graph.lens.has_board:
        found[Facts.BOARD] = Family.BOARD
    if insight and insight.submit and graph.stage.native:
        found[Facts.PASSING] = Family.PASSING
    return found
