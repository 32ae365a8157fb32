"""A sprite that answers questions about its size and collisions without rendering itself."""

import functools

import arcengine
import numpy as np
from arcengine import InteractionMode

from planner.worlds.simulator.fast.contacts import NOT_PLAIN, collide
from planner.worlds.simulator.fast.poses import WORDS

TANGIBLE, INTANGIBLE = InteractionMode.TANGIBLE, InteractionMode.INTANGIBLE
VISIBLE = (TANGIBLE, INTANGIBLE)
COLLIDABLE = (TANGIBLE, InteractionMode.INVISIBLE)
INT8 = np.dtype(np.int8)


def image(sprite: arcengine.Sprite) -> np.ndarray:
    """What `render` gives, but perhaps a view of the sprite's own pixels."""
    if sprite._scale < 1:
        return arcengine.Sprite.render(sprite)
    pixels = sprite.pixels
    if rotation := sprite.rotation:
        if rotation == 90:
            pixels = pixels[::-1].T
        elif rotation == 180:
            pixels = pixels[::-1, ::-1]
        elif rotation == 270:
            pixels = pixels.T[::-1]
        else:
            return arcengine.Sprite.render(sprite)
    if sprite._mirror_ud:
        pixels = pixels[::-1]
    if sprite._mirror_lr:
        pixels = pixels[:, ::-1]
    if sprite._scale > 1:
        pixels = pixels.repeat(sprite._scale, 0).repeat(sprite._scale, 1)
    return pixels


@functools.lru_cache(maxsize=1024)
def _recolouring(old: int | None, new: int) -> np.ndarray:
    """The new value of every colour, with the negative ones at the end."""
    colours = np.arange(256).astype(INT8)
    return np.where(colours >= 0 if old is None else colours == old, new, colours)


class Sprite(arcengine.Sprite):
    def __init_subclass__(cls) -> None:
        # The shortcuts read attributes directly, and would pass over a game's own versions.
        replaced = vars(cls).keys() & vars(arcengine.Sprite).keys()
        if names := sorted(name for name in replaced if not name.startswith("__")):
            raise TypeError(f"{cls.__name__} replaces Sprite.{names[0]}")

    @property
    def width(self) -> int:
        if self._scale < 1:
            return super().width
        size: int = self.pixels.shape[0 if self.rotation % 180 else 1]
        return size * self._scale

    @property
    def height(self) -> int:
        if self._scale < 1:
            return super().height
        size: int = self.pixels.shape[1 if self.rotation % 180 else 0]
        return size * self._scale

    @property
    def is_visible(self) -> bool:
        return self._interaction in VISIBLE

    @property
    def is_collidable(self) -> bool:
        return self._interaction in COLLIDABLE

    def render(self) -> np.ndarray:
        return image(self).copy()

    def collides_with(self, other: arcengine.Sprite, ignoreMode: bool = False) -> bool:
        answer = collide(id(self), id(other), WORDS, bool(ignoreMode))
        return super().collides_with(other, ignoreMode) if answer == NOT_PLAIN else answer == 1

    def color_remap(self, old_color: int | None, new_color: int) -> arcengine.Sprite:
        plain = type(new_color) is int and (old_color is None or type(old_color) is int)
        if not plain or self.pixels.dtype is not INT8:
            return super().color_remap(old_color, new_color)
        self.pixels = _recolouring(old_color, new_color).take(self.pixels)
        return self

    def clone(self, new_name: str | None = None) -> arcengine.Sprite:
        if not self.pixels.size or self._scale < 1:
            return adopt(super().clone(new_name))
        twin = Sprite.__new__(Sprite)
        twin.__dict__ = {
            "pixels": self.pixels.astype(INT8, order="C"),
            "_name": self._name if new_name is None else new_name,
            "_x": int(self._x),
            "_y": int(self._y),
            "_layer": int(self._layer),
            "rotation": self.rotation % 360,
            "_mirror_ud": self._mirror_ud,
            "_mirror_lr": self._mirror_lr,
            "_blocking": self._blocking,
            "_scale": self._scale,
            "_interaction": self._interaction,
            "_tags": self._tags.copy(),
        }
        return twin

    def merge(self, other: arcengine.Sprite) -> arcengine.Sprite:
        return adopt(super().merge(other))


def adopt(sprite: arcengine.Sprite) -> arcengine.Sprite:
    """Make a fast sprite of one that the engine has just built."""
    sprite.__class__ = Sprite
    return sprite
