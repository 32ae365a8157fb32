"""Goes back to a state that has been left. This is the front to its C.

With snapshots, the state is loaded (backtracking.c). Without them, going back costs actions, and
walking.c takes the shortest of three ways:

- **undo**: ACTION7, for as long as it has led back to where it should;
- **a walk** along edges that are known or foreseen, or by the opposite arrow key;
- **a reset** of the level, and a replay of the shortest known way from its start.

Every step of a way back is checked, and one that leads elsewhere corrects the graph. Where only
time counts, a replay on compiled code is *rushed*: it is checked by its last frame alone.

The best way back is none. So roaming.c, the main search without snapshots, goes on for many moves
after each reset, and weighs each state against the walk to it. effects.c foresees a move from what
it did elsewhere, so that one which would show nothing new is skipped.
"""

from ctypes import c_bool, c_int, c_void_p

from planner.compiler.own_library import bound
from planner.explore.meter import Meter
from planner.explore.structures import NodeId


def reach(graph: int, node: NodeId, meter: Meter) -> bool:
    """False if the game did not do what it did before. `graph` is the address of a graph."""
    has_arrived: bool = bound("graph_reach", c_bool, c_void_p, c_int)(graph, node)
    meter.check()
    return has_arrived


def restart(graph: int) -> None:
    bound("graph_restart", None, c_void_p)(graph)


def drop_snapshots(graph: int) -> None:
    """They are made again by replay, as they are needed."""
    bound("graph_drop_snapshots", None, c_void_p)(graph)
