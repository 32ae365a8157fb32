"""The searches in native/, each as a queue over a graph."""

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from planner.actions import Action
from planner.explore.meter import Meter
from planner.explore.states import Graph
from planner.explore.structures import Family, NodeId, Options, library
from planner.worlds.native import pack_action

NO_FACTS = Family(0)
PAUSE_WORK = 0.1
"""So that a search which only looks at known states also ends its turn."""


class Search(Protocol):
    def run(self, work: float) -> bool:
        """Goes on for about so much work, or until a better route is found. False at its end."""


class Queue:
    """A `Search`. `kind` is one of `structures.QUEUES`, and queue.h explains the options."""

    def __init__(
        self,
        graph: Graph,
        kind: str,
        signal: int = 0,
        families: Family = NO_FACTS,
        *,
        listens: bool = True,
        width: int = 4,
        longest: int = 0,
        only: Sequence[Action] = (),
        sample: int = 0,
        forgets: bool = False,
        is_quick: bool = False,
        decides: bool = False,
        borrows: bool = False,
        is_direct: bool = False,
        only_clicks: bool = False,
        haste: float = 0.0,
        region_share: float = 0.0,
        origin: NodeId = 0,
    ) -> None:
        self._graph, self._library = graph, library()
        actions = (ctypes.c_int32 * len(only))(*map(pack_action, only))
        options = Options(
            signal,
            families,
            listens,
            width,
            longest,
            sample,
            forgets,
            is_quick,
            decides,
            borrows,
            is_direct,
            only_clicks,
            haste,
            region_share,
            origin,
            len(only),
            actions,
        )
        self._address = getattr(self._library, f"open_{kind}")(graph.address, ctypes.byref(options))

    def offer(self, nodes: Iterable[NodeId]) -> None:
        for node in nodes:
            self._library.queue_offer(self._address, node)

    def run(self, work: float) -> bool:
        goes_on: bool = self._library.queue_run(self._address, work)
        self._graph.meter.think(0)
        return goes_on

    def __del__(self) -> None:
        self._library.queue_close(self._address)


class Script:
    """A `Search` written in Python, as a generator that pauses often."""

    def __init__(self, graph: Graph, pauses: Iterator[object]) -> None:
        self._graph, self._pauses = graph, pauses

    def run(self, work: float) -> bool:
        meter: Meter = self._graph.meter
        until, length = meter.work + work, self._graph.head.route.count
        for _ in self._pauses:
            meter.think(PAUSE_WORK)
            if meter.work >= until or self._graph.head.route.count != length:
                return True
        return False
