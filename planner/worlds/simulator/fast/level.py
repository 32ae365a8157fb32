"""A level whose look-ups read sprites directly."""

from operator import attrgetter

import arcengine
import numpy as np

from planner.worlds.simulator.fast.contacts import NOT_PLAIN, find_at
from planner.worlds.simulator.fast.poses import FAR, WORDS

INTEGERS = (int, np.integer)


class Level(arcengine.Level):
    def get_sprites_by_name(self, name: str) -> list[arcengine.Sprite]:
        return [sprite for sprite in self._sprites if sprite._name == name]

    def get_sprites_by_tag(self, tag: str) -> list[arcengine.Sprite]:
        return [sprite for sprite in self._sprites if tag in sprite._tags]

    def get_sprite_at(
        self, x: int, y: int, tag: str | None = None, ignore_collidable: bool = False
    ) -> arcengine.Sprite | None:
        # The engine's order goes stale when a layer changes, and games are built on that.
        ordered = None if self._need_sort else self._sorted_sprites
        if ordered is None or len(ordered) != len(self._sprites):
            ordered = sorted(self._sprites, key=attrgetter("_layer"), reverse=True)
            self._sorted_sprites, self._need_sort = ordered, False
        index = NOT_PLAIN
        if isinstance(x, INTEGERS) and isinstance(y, INTEGERS) and abs(x) < FAR > abs(y):
            point, anything = (int(x), int(y)), bool(ignore_collidable)
            index = find_at(id(ordered), 0, WORDS, *point, anything)
            while index >= 0 and tag is not None and tag not in ordered[index]._tags:
                index = find_at(id(ordered), index + 1, WORDS, *point, anything)
        if index == NOT_PLAIN:
            return super().get_sprite_at(x, y, tag, ignore_collidable)
        return ordered[index] if index >= 0 else None

    def clone(self) -> arcengine.Level:
        twin = super().clone()
        twin.__class__ = Level
        return twin
