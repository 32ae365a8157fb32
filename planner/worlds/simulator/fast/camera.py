"""A camera that draws with the compiled kernels."""

import arcengine
import numpy as np

from planner.actions import SIZE
from planner.worlds.simulator.fast.drawing import enlarge, paint
from planner.worlds.simulator.fast.poses import WORDS
from planner.worlds.simulator.fast.sprite import INT8, VISIBLE, image

WHOLE = (SIZE, SIZE)


class Camera(arcengine.Camera):
    def _raw_render(self, sprites: list[arcengine.Sprite]) -> np.ndarray:
        view = np.empty((self._height, self._width), INT8)
        if type(sprites) is list and (
            self._paint(view, sprites) or self._paint(view, _shrunk(sprites))
        ):
            return view
        return super()._raw_render(sprites)

    def render(self, sprites: list[arcengine.Sprite]) -> np.ndarray:
        frame = self._raw_render(sprites)
        if frame.shape != (self._height, self._width) or frame.dtype is not INT8:
            return super().render(sprites)
        if frame.shape != WHOLE:
            view, frame = np.ascontiguousarray(frame), np.empty(WHOLE, INT8)
            enlarge(frame, view, int(self._letter_box))
        else:
            frame = frame.copy()  # A game's own `_raw_render` may have kept it.
        for interface in self._interfaces:
            frame = interface.render_interface(frame)
        return frame

    def _paint(self, view: np.ndarray, sprites: list[arcengine.Sprite]) -> bool:
        return paint(view, id(sprites), WORDS, int(self._x), int(self._y), int(self._background))


def _shrunk(sprites: list[arcengine.Sprite]) -> list[arcengine.Sprite]:
    """The visible sprites, with plain stand-ins for those that the kernel cannot scale or read."""
    return [
        s if s._scale > 0 and s.pixels.dtype is INT8 else _stand_in(s)
        for s in sprites
        if s._interaction in VISIBLE
    ]


def _stand_in(sprite: arcengine.Sprite) -> arcengine.Sprite:
    twin = arcengine.Sprite(image(sprite), "")
    twin._x, twin._y, twin._layer = sprite._x, sprite._y, sprite._layer
    return twin
