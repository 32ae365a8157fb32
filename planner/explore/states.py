"""The state graph of one level: each grid is hashed, and equal hashes are one state.

A state is a number. The `Lens` says what goes into its hash: the frame without its step bar, and
with engine access some of the game's memory. An edge is an action that has been tried. Since states
that look alike may still differ, each also keeps the actions that really reached it, and routes are
read from those. The graph lives in C, in native/graph.h, and this is its front.
"""

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from planner.actions import CLICK, SIZE, Action, Grid, Route
from planner.compiler.errors import Overrun
from planner.explore import backtracking, structures
from planner.explore.clicks import Ranker
from planner.explore.driver import Driver, as_outcome, guarded
from planner.explore.meter import Meter
from planner.explore.structures import (
    CLEARED,
    LONGEST_ROUTE,
    ROOT,
    Node,
    NodeId,
    SignalKind,
    library,
)
from planner.guess.goals.goal import Distance
from planner.vision.counters import Mask
from planner.worlds.native import pack_action, unpack_action, unpack_offer
from planner.worlds.protocol import Key, Stage

ACTIONS = tuple(map(unpack_action, range(8 * SIZE * SIZE)))
QUEUE_OVERHEAD = 1.6
"""The memory that a graph takes with its queues, over that of its own tables."""


class Lens(NamedTuple):
    """What is taken out of a frame, and added to it, to make a state."""

    mask: Mask
    remembered: frozenset[int] = frozenset()
    """Action ids whose effect on hidden state depends on where they were taken."""
    most_idling: int = 0
    """So many actions in a row that show no effect still lead to new states, by the last key."""
    is_timed: bool = False
    """Whether the time since the last remembered action counts too."""
    undo_is_a_move: bool = False
    """Whether ACTION7 does something else than take an action back."""
    sensor: int | None = None
    """With engine access, the address of a `Sensor` that reads the game's memory too."""
    variables: tuple[str, ...] = ()
    """The names of what the sensor reads."""
    has_board: bool = False
    """Whether the sensor reads more than the pose and what is hidden."""
    has_pose: bool = False
    """Whether it reads a pose, which is what a walk changes."""
    keyed_by: Key = Key.FRAME
    """By the memory alone, a frame is drawn only when it is needed."""
    has_census: bool = False
    """Whether it can give `Key.UNSEEN`."""
    has_sprites: bool = True
    """Whether the sprites are kept up in steps that are not drawn."""


class Graph:
    """Close it when done. Any call that steps the game may raise `OutOfBudget` or `Refusal`."""

    def __init__(
        self,
        stage: Stage,
        lens: Lens,
        meter: Meter,
        ranker: Ranker,
        seed: int,
        may_undo: bool = True,
    ) -> None:
        self.stage, self.lens, self.meter, self._ranker = stage, lens, meter, ranker
        self.dead_ends: set[str] = set()
        """What made a step overrun its limits, where that happened."""
        self._library, self._pictures = library(), dict[int, Distance]()
        self._actions = (ctypes.c_uint16 * (LONGEST_ROUTE + 1))()
        self._seen: Grid = np.empty((SIZE, SIZE), np.int8)
        self._seen_address = self._seen.ctypes.data
        meter.restart(stage)
        self._driver = stage.native or Driver(stage, meter)
        self._settings = self._hooks(), self._native_lens()
        given = map(ctypes.byref, (self._driver.entries, *self._settings, meter.budget))
        self.address: int = self._library.graph_open(*given, ranker.address)
        self.head = structures.GraphHead.from_address(self.address)
        self.head.may_undo = may_undo
        self._begin(seed)

    def close(self) -> None:
        address, self.address = self.address, 0
        if address:
            self._library.graph_close(address)

    def __len__(self) -> int:
        return int(self.head.nodes.count - ROOT)

    def __iter__(self) -> Iterator[NodeId]:
        return iter(self.nodes)

    def __getitem__(self, node: NodeId) -> Node:
        """Valid until the graph next grows."""
        if not 0 <= node < self.head.nodes.count:
            raise IndexError(f"the graph has no state {node}")
        found: Node = self.head.nodes.items[node]
        return found

    @property
    def nodes(self) -> range:
        return range(ROOT, self.head.nodes.count)

    @property
    def route(self) -> Route | None:
        """The shortest that has been seen to clear the level."""
        return _unpacked(self.head.route.items, self.head.route.count) or None

    @property
    def size(self) -> float:
        """In bytes, without the snapshots."""
        return float(self._library.graph_bytes(self.address) * QUEUE_OVERHEAD)

    @property
    def clicks_matter(self) -> bool:
        """Whether a click has led where no key does."""
        return bool(self.head.vain_listings < 0)

    @property
    def are_walks_free(self) -> bool:
        """Whether the board makes no difference to where a walk can go, as with a cursor."""
        return bool(self._library.are_walks_free(self.address))

    @property
    def has_errands(self) -> bool:
        """Whether the win check wants things moved that are not the walker itself."""
        return bool(self._library.graph_has_errands(self.address))

    def available(self, node: NodeId) -> tuple[int, ...]:
        return unpack_offer(self[node].available)

    def grid(self, node: NodeId) -> Grid:
        """The masked cells look as they do at the start."""
        self._library.graph_frame(self.address, node, self._seen_address)
        return self._seen.copy()

    def likely_clicks(self, node: NodeId) -> Route:
        """Those that an expansion is sure to try, by what has been learned so far, best first."""
        has_clicks = CLICK in self.available(node)
        return self._ranker.rank(self.grid(node), self.lens.mask) if has_clicks else ()

    def finished(self) -> Grid:
        """The board as the last clear left it."""
        shown = np.array(self.head.finished, np.int8).reshape(SIZE, SIZE)
        return np.where(self.lens.mask, self.stage.start.grid, shown)

    def edges(self, node: NodeId) -> Iterator[tuple[Action, NodeId]]:
        """Those that are known, in the order of their finding."""
        found, index, edges = [], self[node].first_edge, self.head.edges.items
        while index:
            edge = edges[index]
            found.append((ACTIONS[edge.action], edge.target))
            index = edge.next
        yield from reversed(found)

    def route_to(self, node: NodeId) -> Route:
        """The actions that really reached it."""
        return _unpacked(
            self._actions, self._library.graph_route_to(self.address, node, self._actions)
        )

    def shortest(self, longest: int) -> Route | None:
        """To a clear along known edges, which may have merged too much for it to hold."""
        return (
            _unpacked(self._actions, self._call("graph_shortest", longest, self._actions)) or None
        )

    def expand(self, node: NodeId) -> None:
        self._call("graph_expand", node)

    def follow(self, node: NodeId, action: Action) -> NodeId:
        """The state that one action leads to, tried now if it is not known."""
        return int(self._call("graph_follow", node, pack_action(action)))

    def walk(self, node: NodeId, route: Sequence[Action]) -> list[NodeId]:
        """The states after each action, up to an end of the attempt."""
        reached = (ctypes.c_int32 * len(route))()
        return reached[: self._call("graph_walk", node, _packed(route), len(route), reached)]

    def play(self, route: Sequence[Action]) -> NodeId:
        """From the start, whatever the edges say. Gives `CLEARED`, or the last live state."""
        return int(self._call("graph_play", _packed(route), len(route)))

    def clears(self, route: Sequence[Action]) -> bool:
        return self.play(route) == CLEARED

    def reach(self, node: NodeId) -> bool:
        return backtracking.reach(self.address, node, self.meter)

    def restart(self) -> None:
        """Also call it after playing the stage directly."""
        backtracking.restart(self.address)

    def step(self, action: Action) -> NodeId:
        """From where the game stands. It makes no edge."""
        return int(self._call("graph_step", pack_action(action)))

    def share(self, node: NodeId) -> None:
        """Tells the queues of a state that they might not find by themselves."""
        self._library.graph_share(self.address, node)

    def drop_snapshots(self) -> None:
        backtracking.drop_snapshots(self.address)

    def add_signal(self, kind: SignalKind, about: Action | NodeId = 0) -> int:
        """`about` is the action of an animation, or the state that a displacement is from."""
        code = pack_action(about) if isinstance(about, Action) else about
        return int(self._library.graph_add_signal(self.address, kind, code))

    def add_picture(self, distance: Distance) -> int:
        """A signal that rates a state by its frame."""
        signal = self.add_signal(SignalKind.PICTURE)
        self._pictures[signal] = distance
        return signal

    def add_lateness(self, nodes: Sequence[NodeId]) -> int:
        """A signal that is low for states whose tiles come late in `nodes`."""
        return int(
            self._call("graph_add_lateness", (ctypes.c_int32 * len(nodes))(*nodes), len(nodes))
        )

    def displacement(self, one: NodeId, other: NodeId) -> int:
        """How far cells must be carried to make one state's frame the other's."""
        return int(self._call("graph_displacement", one, other))

    def measure(self, node: NodeId, signal: int) -> float:
        return float(self._library.graph_measure(self.address, node, signal))

    def nearest(self, signal: int) -> NodeId:
        """Of the states that it has measured."""
        return int(self._library.graph_nearest(self.address, signal))

    def _call(self, name: str, *arguments: Any) -> Any:
        result = getattr(self._library, name)(self.address, *arguments)
        self.meter.check()
        return result

    def _begin(self, seed: int) -> None:
        insight, self.head.seed = self.stage.insight, seed
        self.head.submit = pack_action(insight.submit) if insight and insight.submit else 0
        self.head.grain = insight.grain if insight else 1
        for variable, cells in insight.places.items() if insight else ():
            if cells and self.lens.mask.take(cells).all():
                self._library.graph_ignore(self.address, variable)
        self._library.graph_begin(self.address, ctypes.byref(as_outcome(self.stage.start)))

    def _hooks(self) -> structures.Hooks:
        is_dead_end = structures.IS_DEAD_END(guarded(self.meter, self._is_dead_end))
        return structures.Hooks(is_dead_end, structures.MEASURE(guarded(self.meter, self._measure)))

    def _native_lens(self) -> structures.NativeLens:
        lens = self.lens
        made = structures.NativeLens(
            (ctypes.c_uint8 * SIZE**2).from_buffer_copy(lens.mask.tobytes())
        )
        made.remembered = sum(1 << number for number in lens.remembered)
        made.most_idling, made.is_timed = lens.most_idling, lens.is_timed
        made.undo_is_a_move, made.has_board = lens.undo_is_a_move, lens.has_board
        made.sensor, made.keyed_by = lens.sensor, lens.keyed_by
        return made

    def _is_dead_end(self) -> bool:
        """A step that overran would hang the interpreter too. Anything else goes there."""
        assert self.stage.native
        error = self.stage.native.failure()
        if not isinstance(error, Overrun):
            raise error
        self.dead_ends.add(str(error))
        return True

    def _measure(self, signal: int, frame: int) -> float:
        ctypes.memmove(self._seen_address, frame, SIZE * SIZE)
        return float(self._pictures[signal](self._seen))


def _packed(route: Sequence[Action]) -> Any:
    return (ctypes.c_uint16 * len(route))(*map(pack_action, route))


def _unpacked(codes: Any, count: int) -> Route:
    listed: Iterable[int] = codes[:count] if count else ()
    return tuple([ACTIONS[code] for code in listed])
