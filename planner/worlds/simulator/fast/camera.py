"""A camera that draws with the compiled kernel."""

import struct

import arcengine
import numpy as np

from planner.actions import SIZE
from planner.worlds.simulator.fast.kernel import HEADER, enlarge, paint
from planner.worlds.simulator.fast.sprite import INT8, VISIBLE, image

_pack = HEADER.pack
_INT32 = np.dtype(np.int32)


class Camera(arcengine.Camera):
    def _raw_render(self, sprites: list[arcengine.Sprite]) -> np.ndarray:
        headers, images = [], []
        try:
            for s in sprites:
                if s._interaction not in VISIBLE:
                    continue
                pixels = s.pixels
                if pixels.dtype is INT8 and s._scale > 0:
                    rows, columns = pixels.shape
                    turn, ud, lr = s.rotation % 360, s._mirror_ud, s._mirror_lr
                    header = _pack(s._x, s._y, s._layer, turn, s._scale, ud, lr, rows, columns)
                else:
                    pixels = image(s).astype(INT8)
                    header = _pack(s._x, s._y, s._layer, 0, 1, 0, 0, *pixels.shape)
                headers.append(header)
                images.append(pixels.tobytes())
        except struct.error:  # A position or layer that is no 32-bit integer.
            return super()._raw_render(sprites)
        view = np.empty((self._height, self._width), INT8)
        paint(
            view,
            np.frombuffer(b"".join(headers), _INT32),
            np.frombuffer(b"".join(images), INT8),
            int(self._x),
            int(self._y),
            int(self._background),
        )
        return view

    def render(self, sprites: list[arcengine.Sprite]) -> np.ndarray:
        frame = self._raw_render(sprites)
        if frame.shape != (self._height, self._width) or frame.dtype is not INT8:
            return super().render(sprites)
        view, frame = np.ascontiguousarray(frame), np.empty((SIZE, SIZE), INT8)
        enlarge(frame, view, int(self._letter_box))
        for interface in self._interfaces:
            frame = interface.render_interface(frame)
        return frame
