"""Where each action shuffles the same cells in the same way, plans in that model, not the game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from planner.actions import SIZE, Action, Grid, Route
from planner.goals.goal import Goal
from planner.search.explorer import Explorer
from planner.search.graph import ENDS, Node
from planner.search.ladder import Ladder
from planner.search.strategies import Strategy
from planner.vision.objects import Column
from planner.vision.scene import Frames

type Shuffles = dict[Action, Column]
"""Per action and cell, the cell whose colour it takes."""

FEWEST_EXAMPLES, MOST_EXAMPLES = 12, 60
MOST_NODES = 3000
PICTURE_WORK = 0.04
MOST_PICTURES = 300_000
UNIMPORTANT = -1


def learn_shuffles(explorer: Explorer) -> Shuffles:
    """Nothing, unless most of the actions that have been tried often are shuffles."""
    states = explorer.states
    nodes = list(states.nodes.values())
    examples: dict[Action, list[tuple[Node, Node]]] = defaultdict(list)
    for node in explorer.chance.sample(nodes, min(len(nodes), MOST_NODES)):
        for action, child in node.edges.items():
            if child not in ENDS and len(examples[action]) < MOST_EXAMPLES:
                examples[action].append((node, child))
    common = {action: pairs for action, pairs in examples.items() if len(pairs) >= FEWEST_EXAMPLES}
    shuffles, failures = {}, 0
    for action, pairs in common.items():
        before, after = (np.array([states.grid(pair[side]) for pair in pairs]) for side in (0, 1))
        if (sources := find_sources(before, after)) is not None:
            shuffles[action] = sources
        elif (failures := failures + 1) * 4 > len(common):
            return {}
    return shuffles


def find_sources(before: Frames, after: Frames) -> Column | None:
    """A cell's source is one that, in every example, had the colour that it then got."""
    old, new = (frames.reshape(len(frames), -1).T for frames in (before, after))
    changed = np.flatnonzero((old != new).any(axis=1))
    by_history = defaultdict(list)
    for cell in changed.tolist():
        by_history[old[cell].tobytes()].append(cell)
    try:
        found = [by_history[new[cell].tobytes()].pop(0) for cell in changed]
    except IndexError:
        return None
    sources = np.arange(SIZE * SIZE)
    sources[changed] = found
    return sources


def imagine(explorer: Explorer, shuffles: Shuffles, goal: Goal) -> Strategy:
    """Best first over where the goal's colours are. Only a way to a record is really played."""
    start = explorer.states.grid(explorer.root).ravel()
    cells, moves = _narrowed(shuffles)
    tokens = _tokens(start[cells], goal.movers)
    picture, ladder = start.copy(), Ladder[tuple[Route, Grid]](explorer.chance)
    best, seen = goal.distance(start.reshape(SIZE, SIZE)), {tokens.tobytes()}
    ladder.push(best, ((), tokens))
    while ladder and len(seen) < MOST_PICTURES:
        route, tokens = ladder.pop()[1]
        explorer.meter.think(len(moves) * PICTURE_WORK)
        record = None
        for action, sources in moves.items():
            if (key := (moved := tokens[sources]).tobytes()) in seen:
                continue
            seen.add(key)
            picture[cells] = moved
            value, longer = goal.distance(picture.reshape(SIZE, SIZE)), (*route, action)
            ladder.push(value, (longer, moved))
            if value < best:
                best, record = value, [explorer.root, *explorer.walk(explorer.root, longer)][-1]
        yield record


def shortest_shuffle(
    explorer: Explorer, shuffles: Shuffles, movers: Sequence[int], route: Route
) -> Iterator[Route | None]:
    """Breadth first from both ends, for the shortest way to leave `movers` where `route` does."""
    cells, moves = _narrowed(shuffles)
    start = end = _tokens(explorer.states.grid(explorer.root).ravel()[cells], movers)
    for action in route:
        end = end[moves[action]] if action in moves else end
    backward = {action: np.argsort(sources) for action, sources in moves.items()}
    ways: list[dict[bytes, Route]] = [{start.tobytes(): ()}, {end.tobytes(): ()}]
    layers = [list(ways[0]), list(ways[1])]
    while all(layers) and len(ways[0]) + len(ways[1]) < MOST_PICTURES:
        side = len(layers[0]) > len(layers[1])
        layer, layers[side] = layers[side], []
        for state in layer:
            explorer.meter.think(len(moves) * PICTURE_WORK / 8)
            tokens = np.frombuffer(state, np.int8)
            for action, sources in (backward if side else moves).items():
                if (moved := tokens[sources].tobytes()) not in ways[side]:
                    ways[side][moved] = (*ways[side][state], action)
                    layers[side].append(moved)
                    if moved in ways[not side]:
                        yield ways[0][moved] + ways[1][moved][::-1]
                        return
            yield None


def _narrowed(shuffles: Shuffles) -> tuple[Column, Shuffles]:
    """The cells that any action changes, and the shuffles of those alone."""
    cells = np.flatnonzero(np.any([s != np.arange(len(s)) for s in shuffles.values()], axis=0))
    return cells, {action: np.searchsorted(cells, s[cells]) for action, s in shuffles.items()}


def _tokens(colours: Grid, movers: Sequence[int]) -> Grid:
    return np.where(np.isin(colours, movers), colours, UNIMPORTANT).astype(np.int8)
