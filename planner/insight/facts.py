"""The variables of a game's own state: the place and the look of its sprites, by name."""

import functools

from arcengine import ARCBaseGame, InteractionMode, Sprite
from xxhash import xxh32_intdigest

from planner.insight.digest import hash_sprites
from planner.insight.state import sprite_slot
from planner.variables import VALUE_MASK, variable

REMOVED = InteractionMode.REMOVED


class SpriteFacts:
    def __init__(self, game: ARCBaseGame) -> None:
        self._game = game
        self._start = {key: _facts(key, sprite) for key, sprite in self._sprites().items()}
        self._facts: dict[int, tuple[int, int]] = {}

    def read(self) -> set[int]:
        """The facts that have come or gone since the start."""
        sprites, start, known = self._sprites(), self._start, self._facts
        facts = set[int]()
        for key in sprites.keys() - start:
            facts.update(known.get(key) or known.setdefault(key, _facts(key, sprites[key])))
        gone = [start[key] for key in start.keys() - sprites]
        facts -= {look for _, look in gone}  # A sprite that has only moved keeps its look.
        return facts.union([place for place, _ in gone])

    def _sprites(self) -> dict[int, Sprite]:
        sprites = [s for s in self._game.current_level._sprites if s._interaction is not REMOVED]
        return dict(zip(hash_sprites(sprites), sprites, strict=True))


def _facts(key: int, sprite: Sprite) -> tuple[int, int]:
    place, look = _variables(sprite_slot(sprite))
    turn = sprite.rotation + sprite._scale * 360 + sprite.is_visible
    return place | key & VALUE_MASK, look | xxh32_intdigest(sprite.pixels.tobytes(), turn)


@functools.lru_cache(maxsize=4096)
def _variables(slot: str) -> tuple[int, int]:
    return variable(f"place of sprite {slot[1:]}"), variable(f"look of sprite {slot[1:]}")
