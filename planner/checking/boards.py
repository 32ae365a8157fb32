"""A game's sets, tables and sprite images, each read and written as cells with values."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from arcengine import ARCBaseGame

ENGINE_FIELDS = frozenset(ARCBaseGame.__annotations__)
SPRITES = "the sprites' images"
SPRITE_CHANGES = "pixels", "color_remap", "add_sprite", "remove_sprite", "set_position", "move"

type BoardCells = dict[Any, Hashable]
"""A set has its members, as True. A cell that is missing is False."""


def boards_of(game: ARCBaseGame) -> dict[str, BoardCells]:
    kinds = set, frozenset, list, dict, np.ndarray
    names = [k for k, v in vars(game).items() if k not in ENGINE_FIELDS and isinstance(v, kinds)]
    return {name: read_board(game, name) for name in [*names, SPRITES]}


def read_board(game: ARCBaseGame, name: str) -> BoardCells:
    if name == SPRITES:
        return {(s.x, s.y, s.layer): s.pixels.tobytes() for s in game.current_level.get_sprites()}
    board = getattr(game, name, None)
    return dict.fromkeys(board, True) if isinstance(board, set | frozenset) else dict(_cells(board))


def write_board(game: ARCBaseGame, name: str, cells: BoardCells) -> None:
    if name == SPRITES:
        for sprite in game.current_level.get_sprites():
            image = cells.get((sprite.x, sprite.y, sprite.layer))
            if isinstance(image, bytes) and len(image) == sprite.pixels.nbytes:
                pixels = np.frombuffer(image, sprite.pixels.dtype)
                sprite.pixels = pixels.reshape(sprite.pixels.shape).copy()
    elif isinstance(board := getattr(game, name), set | frozenset):
        setattr(game, name, type(board)(cell for cell, value in cells.items() if value))
    else:
        for (*path, last), value in cells.items():
            row = board
            for index in path:
                row = row[index]
            row[last] = value


def _cells(table: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Hashable]]:
    if isinstance(table, np.ndarray | np.generic):
        table = table.tolist()
    if isinstance(table, list | dict):
        for index, item in table.items() if isinstance(table, dict) else enumerate(table):
            yield from _cells(item, (*path, index))
    elif isinstance(table, int):
        yield path, table
