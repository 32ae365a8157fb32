"""The official colours, and a grid as a picture in them."""

import numpy as np
from PIL import Image, ImageColor

from planner.actions import SIZE, Grid
from planner.worlds.toolkit import arc_agi

COLOURS = tuple(colour[:7] for _, colour in sorted(arc_agi.rendering.COLOR_MAP.items()))
"""As #RRGGBB, by cell value."""
WHITE, GREY, BLACK = 0, 4, 5

_PALETTE = [channel for colour in COLOURS for channel in ImageColor.getrgb(colour)]


def colour_indices(grid: Grid) -> np.ndarray:
    """Bytes from 0 to 15. Like the toolkit, this shows any other value as black."""
    return np.where((grid >= 0) & (grid < len(COLOURS)), grid, BLACK).astype(np.uint8)


def picture(grid: Grid, scale: int) -> Image.Image:
    """A palette image whose pixel values are the grid's own."""
    image = Image.fromarray(colour_indices(grid))
    image.putpalette(_PALETTE)
    return image.resize((SIZE * scale, SIZE * scale), Image.Resampling.NEAREST)
