"""Looks for a shorter end to a route, by searching afresh from states along it.

A search from the level's start spends its width on the opening. From further on it has less far to
go, and no search goes deeper than the best route, so what it finds is a gain.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from planner.actions import CLICK
from planner.explore.searches.queues import Queue
from planner.explore.states import Graph
from planner.explore.structures import ROOT, Family, NodeId, SignalKind

type Opener = Callable[..., Queue]

STRETCHES = 4
"""Each round starts in so many places: at the start, and at random in each later stretch."""
FIRST_WIDTH, GROWTH = 4.0, 2.0
"""A beam's width from the start. It grows after a round that gains nothing."""
SAMPLE = 10
SLICE = 200


class Endings:
    def __init__(
        self, graph: Graph, facts: Family, has_check: bool, nodes: Callable[[], Sequence[NodeId]]
    ) -> None:
        """`nodes` gives the states of the shortest route that is known by then."""
        self._graph, self._facts, self._nodes = graph, facts, nodes
        self._chance = random.Random(graph.head.seed)
        self._gap = graph.add_signal(SignalKind.WIN_GAP) if has_check else 0
        self._errands = graph.add_signal(SignalKind.ERRANDS) if graph.has_errands else 0

    def search(self) -> Iterator[None]:
        """It never ends."""
        width = FIRST_WIDTH
        while True:
            length = len(self._nodes())
            for stretch in reversed(range(STRETCHES)):
                yield from self._search_from(stretch, width)
            width *= GROWTH if len(self._nodes()) == length else 1

    def _search_from(self, stretch: int, width: float) -> Iterator[None]:
        """Each beam makes one pass, and each other search gets the mean work of those."""
        meter, beams = self._graph.meter, list(self._beams())
        began = meter.work
        for beam in beams:
            origin, left = self._choose(stretch)
            wider = width * STRETCHES / (STRETCHES - stretch)
            yield from self._run(beam(origin=origin, longest=left, width=int(wider)), math.inf)
        work = (meter.work - began) / len(beams)
        for other in self._others():
            yield from self._run(other(origin=self._choose(stretch)[0], listens=False), work)

    def _choose(self, stretch: int) -> tuple[NodeId, int]:
        """A state of the route, and the actions that are left after the one it takes there."""
        nodes = self._nodes()
        share = (stretch + self._chance.uniform(-0.5, 0.5)) / STRETCHES if stretch else 0
        place = int(share * len(nodes))
        return nodes[place], max(1, len(nodes) - place - 1)

    def _run(self, queue: Queue, work: float) -> Iterator[None]:
        until = self._graph.meter.work + work
        while queue.run(SLICE) and self._graph.meter.work < until:
            yield None
        yield None

    def _beams(self) -> Iterator[Opener]:
        beam = partial(Queue, self._graph, "beam", self._errands or self._gap)
        yield partial(beam, self._facts)
        if self._errands:
            yield partial(beam, Family.POSE, forgets=True)
        else:
            has_clicks = CLICK in self._graph.available(ROOT)
            yield partial(beam, self._facts, forgets=True, sample=SAMPLE * has_clicks)

    def _others(self) -> Iterator[Opener]:
        graph, gap, facts = self._graph, self._gap, self._facts
        if self._errands:
            return
        yield partial(Queue, graph, "novelty", gap, facts, borrows=True, is_direct=True, haste=0.5)
        yield partial(Queue, graph, "sweeps", gap, facts, is_quick=True, haste=1.0)
        if graph.lens.has_pose and graph.lens.has_board:
            yield partial(Queue, graph, "beam", gap, Family.BOARD, width=2, decides=True, haste=1.0)
