"""What a program that watches a game needs: quick hashes, and a way to try an action."""

from typing import Any

from arcengine.base_game import MAX_FRAME_PER_ACTION

from planner.compiler import hashing, stepping
from planner.compiler.library.registry import Original, Pure, c, replaces

_array_hash, _sprite_facts = Pure(hashing.array_hash), Original(hashing.sprite_facts)


@replaces(hashing.array_hash)
def array_hash(cells: Any) -> Any:
    found = c.array_hash(cells)
    return _array_hash(cells) if found is NotImplemented else found


@replaces(hashing.sprite_facts)
def sprite_facts(sprites: Any, variables: Any) -> Any:
    found = c.sprite_facts(sprites, variables)
    return _sprite_facts(sprites, variables) if found is NotImplemented else found


def rehearse(game: Any, action: Any) -> tuple[int, bool]:
    """Plays an action but for its last frame. Gives the count of frames, and whether it clears."""
    levels = game._score
    stepping.begin(game, *action)
    for count in range(1, MAX_FRAME_PER_ACTION + 2):
        c.begin_frame(count)
        mark = c.new_mark()
        stepping.advance(game, c.game_draws_every_frame())
        if stepping.is_over(game):
            clears = game._score > levels and stepping.report(game)[0] != stepping.DEAD
            c.rewind_to(mark)
            return count, clears
    raise ValueError("Action took too many frames")
