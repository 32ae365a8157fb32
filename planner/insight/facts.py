"""The variables of a game's own state: the place and the look of its sprites, by name."""

import functools

from arcengine import ARCBaseGame, InteractionMode, Sprite
from xxhash import xxh32_intdigest

from planner.actions import SIZE
from planner.insight.clicks import clicks_on
from planner.insight.digest import hash_sprites
from planner.insight.state import sprite_slot
from planner.variables import VALUE_MASK, variable

REMOVED = InteractionMode.REMOVED


class SpriteFacts:
    def __init__(self, game: ARCBaseGame) -> None:
        self._game = game
        self._start = {key: _facts(sprite) for key, sprite in self._sprites().items()}
        self._facts: dict[int, tuple[int, int]] = {}
        self.places: dict[int, list[int]] = {}
        """As in `Hint`."""
        for sprite in self._sprites().values():
            for _, x, y in clicks_on(game, [sprite]):
                for each in _variables(sprite_slot(sprite)):
                    self.places.setdefault(each, []).append(y * SIZE + x)

    def read(self) -> set[int]:
        """The facts that have come or gone since the start."""
        sprites, start, known = self._sprites(), self._start, self._facts
        come = set[int]()
        for key in sprites.keys() - start:
            come.update(known.get(key) or known.setdefault(key, _facts(sprites[key])))
        gone = [start[key] for key in start.keys() - sprites]
        # A sprite that has only moved keeps its look.
        return come.difference([look for _, look in gone]).union([place for place, _ in gone])

    def _sprites(self) -> dict[int, Sprite]:
        sprites = [s for s in self._game.current_level._sprites if s._interaction is not REMOVED]
        return dict(zip(hash_sprites(sprites), sprites, strict=True))


def _facts(sprite: Sprite) -> tuple[int, int]:
    """Its place goes with its colours, so that like sprites stay apart, but not with its turn."""
    place, look = _variables(sprite_slot(sprite))
    pixels = sprite.pixels.tobytes()
    where = xxh32_intdigest(pixels, sprite.x * 4099 + sprite.y & VALUE_MASK)
    turn = sprite.rotation + sprite._scale * 360 + sprite.is_visible
    return place | where, look | xxh32_intdigest(pixels, turn & VALUE_MASK)


@functools.lru_cache(maxsize=4096)
def _variables(slot: str) -> tuple[int, int]:
    return variable(f"place of sprite {slot[1:]}"), variable(f"look of sprite {slot[1:]}")
