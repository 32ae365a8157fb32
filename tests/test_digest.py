from collections import deque
from enum import Enum

import numpy as np
import pytest
from arcengine import InteractionMode, Sprite

from planner.insight.digest import Digest, Fields, hash_sprites

Side = Enum("Side", "LEFT RIGHT")


class Thing:
    def __init__(self, value, other=0):
        self.value, self.other = value, other


def digest(value):
    plan = Fields(0, ("value",), (Fields(1, ("value",), (None,)),))
    return Digest(plan, __name__)(Thing(value))


def test_different_values_have_different_digests():
    values = [
        *(None, 0, 1, -1, 2**61, 2**64, 2**64 + 2**125, 0.5, "", "a", "é", b"a", *Side),
        *([], [0], [0, 1], [1, 0], [[0], 1], [0, [1]], {(1, 2), (3, 4)}, {(1, 4), (3, 2)}),
        *({1: 2, 3: 5}, {1: 5, 3: 2}, np.eye(3), np.ones((3, 3)), Thing(1), Thing(2)),
        *([Thing(1), None], [None, Thing(1)], Sprite([[1]], x=1), Sprite([[1]], y=1)),
        *([*range(2000), 0], [*range(2000), 1]),
    ]
    assert len(set(map(digest, values))) == len(values)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (np.int8(3), 3),
        (deque([1]), [1]),
        ({0: 1, 8: 2}, {8: 2, 0: 1}),
        ({0, 8}, {8, 0}),
        (np.arange(4).reshape(2, 2).T, np.array([[0, 2], [1, 3]])),
        (Thing(1, other=5), Thing(1, other=6)),
        ([Thing(1), Thing(2)], [Thing(2), Thing(1)]),
    ],
)
def test_equal_states_have_one_digest(one, other):
    assert digest(one) == digest(other)


def test_a_list_that_holds_itself_is_read():
    endless = [1]
    endless.append(endless)
    assert digest(endless) != digest([1])


def test_sprites_are_hashed_by_place_and_look():
    changes = [{}, {"x": 1}, {"y": 1}, {"rotation": 90}, {"scale": 2}, {"mirror_ud": True}]
    sprites = [Sprite([[1, 2]], **change) for change in [*changes, {"visible": False}]]
    sprites.append(Sprite([[2, 1]]))
    assert len(set(hash_sprites(sprites))) == len(sprites)
    assert hash_sprites([Sprite(np.array([[2, 1]], np.int8)[:, ::-1])]) == hash_sprites(sprites[:1])
    assert hash_sprites([Sprite([[1]], interaction=InteractionMode.REMOVED)]) == []
