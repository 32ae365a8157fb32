"""Runs every compiled loop of the search once, so that compiling never eats a game's budget."""

import numpy as np

from planner.actions import SIZE
from planner.search.beliefs import Beliefs
from planner.search.graph import Node, Visit
from planner.search.novelty import Novelty
from planner.vision.clicks import CLICKS, ClickRanker
from planner.vision.scene import read_scene
from planner.vision.tiles import TileStore


def rehearse() -> None:
    frames = np.zeros((20, SIZE, SIZE), np.int8)
    frames[:, :4, :2], frames[:, :4, 2:4] = 1, 2  # A picture,
    frames[:, 8:12, 8:12] = np.arange(20)[:, None, None] % 3 + 1  # and a canvas that changes.
    start, mask = frames[0], np.zeros((SIZE, SIZE), np.bool_)
    Beliefs(frozenset()).goals(read_scene(start, mask, frames))

    ranker = ClickRanker(mask)
    ranker.spots(start)
    ranker.hinted(CLICKS[:1])

    store = TileStore(start, mask)
    for noise in np.random.default_rng(0).integers(16, size=frames.shape, dtype=np.int8):
        node = Node(0, store.split(noise), Visit())
    store.join(node.tiles)
    store.difference(node.tiles, node.tiles)
    Novelty(node).rate(node, node)
