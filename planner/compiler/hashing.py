"""Hashes of sprites and arrays. Compiled code has quicker ones, which give other numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from xxhash import xxh32_intdigest

from planner.variables import VALUE_MASK


def array_hash(cells: np.ndarray) -> int:
    return xxh32_intdigest(cells.tobytes(), len(cells) if cells.ndim else 0)


def sprite_facts(sprites: Sequence[Any], variables: Mapping[Any, tuple[int, int]]) -> list[int]:
    """Two for each sprite: its place and its look. `variables` has theirs by name, or under None.

    The place goes with the colours, so that sprites of one name stay apart.
    """
    facts = []
    for sprite in sprites:
        place, look = variables.get(sprite._name) or variables[None]
        shape = array_hash(sprite.pixels), sprite.rotation, sprite._mirror_ud, sprite._mirror_lr
        facts.append(place | hash((2 * sprite._x, 2 * sprite._y, shape)) & VALUE_MASK)
        facts.append(
            look | hash((2 * sprite._scale, sprite._interaction.value, shape)) & VALUE_MASK
        )
    return facts
