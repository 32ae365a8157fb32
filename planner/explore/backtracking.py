"""Going back to a state that has been left: by a snapshot, by undo, by a walk or by a reset."""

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
