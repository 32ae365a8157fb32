"""A level whose look-ups read sprites directly."""

import arcengine

from planner.worlds.simulator.fast.sprite import COLLIDABLE, PIXEL_PERFECT, image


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
            ordered = sorted(self._sprites, key=lambda sprite: sprite._layer, reverse=True)
            self._sorted_sprites, self._need_sort = ordered, False
        for sprite in ordered:
            if (
                x >= sprite._x
                and y >= sprite._y
                and (tag is None or tag in sprite._tags)
                and (ignore_collidable or sprite._interaction in COLLIDABLE)
                and x < sprite._x + sprite.width
                and y < sprite._y + sprite.height
                and (
                    sprite._blocking is not PIXEL_PERFECT
                    or image(sprite)[y - sprite._y, x - sprite._x] != -1
                )
            ):
                return sprite
        return None

    def clone(self) -> arcengine.Level:
        twin = super().clone()
        twin.__class__ = Level
        return twin
