"""A strategy for when going back costs actions: try what is untried wherever the game stands."""

from planner.actions import Action
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node, nearest
from planner.search.strategies import RATING_WORK, Strategy
from planner.vision.clicks import Spot

HORIZON = 2000


def roam(explorer: Explorer) -> Strategy:
    untried: dict[Node, list[Action | Spot]] = {}
    node = explorer.root
    while True:
        if node not in untried:
            untried[node] = list(explorer.candidates(node))
        if moves := untried[node]:
            node = explorer.try_out(
                node, moves.pop(int(len(moves) * explorer.chance.random() ** 2))
            )
        else:
            around = [near for near in nearest([node], HORIZON) if near not in ENDS]
            explorer.meter.think(len(around) * RATING_WORK / 4)
            node = next((near for near in around if untried.get(near, True)), explorer.root)
        explorer.meter.think(RATING_WORK)
        node = explorer.root if node in ENDS else node
        yield None
