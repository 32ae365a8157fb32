"""Clicks that a game's sprites and its own list of valid actions suggest."""

import numpy as np
from arcengine import ARCBaseGame, Sprite

from planner.actions import CLICK, SIZE, Action

CLICKABLE = frozenset({"sys_click", "sys_place"})


def sprite_clicks(game: ARCBaseGame) -> list[Action]:
    """One click on each sprite that is marked clickable, or on each sprite if none is."""
    sprites = game.current_level._sprites
    return clicks_on(game, marked(sprites) or [s for s in sprites if s.is_visible])


def marked(sprites: list[Sprite]) -> list[Sprite]:
    return [sprite for sprite in sprites if not CLICKABLE.isdisjoint(sprite._tags)]


def clicks_on(game: ARCBaseGame, sprites: list[Sprite]) -> list[Action]:
    camera = game._camera
    scale, left, top = camera._calculate_scale_and_offset()
    clicks = []
    for sprite in sprites:
        opaque = np.argwhere(sprite.render() >= 0)
        dy, dx = opaque[len(opaque) // 2].tolist() if len(opaque) else (0, 0)
        x = (sprite._x + dx - camera._x) * scale + left + scale // 2
        y = (sprite._y + dy - camera._y) * scale + top + scale // 2
        if 0 <= x < SIZE and 0 <= y < SIZE:
            clicks.append(Action(CLICK, int(x), int(y)))
    return clicks
