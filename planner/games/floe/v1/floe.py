"""Slide across the ice, eat every fish and stay out of the holes. Slides are animated."""

import numpy as np
from arcengine import ARCBaseGame, Camera, Level, Sprite

TILE, FLOOR = 7, 10
MOVES = {1: (0, -TILE), 2: (0, TILE), 3: (-TILE, 0), 4: (TILE, 0)}
LAYERS = {"@": 2}
ART = {
    "#": "0000000 0000000 0000000 0000000 0000000 0000000 0000000",
    "@": "..444.. .40404. .44c44. 4400044 .40004. .40004. .cc.cc.",
    "f": "....... ....... 6.6666. 6666666 6.6666. ....... .......",
    "~": "..999.. .99999. 9999999 9999999 9999999 .99999. ..999..",
}
PLANS = [
    """
    #######
    #@...##
    #.....#
    #~....#
    ##f...#
    #######
    """,
    """
    ########
    #@..#..#
    #.....f#
    #~.....#
    #..#.~.#
    #f.....#
    ########
    """,
    """
    #########
    #@...#..#
    #.~....f#
    #...#...#
    ##....~.#
    #..f....#
    #~...#..#
    #########
    """,
    """
    #########
    #f..#..~#
    #.......#
    #.#..f#.#
    #...@...#
    #~....#.#
    #..#....#
    #.f...~.#
    #########
    """,
]


def tile(symbol: str, x: int, y: int, layer: int = 0) -> Sprite:
    pixels = [[-1 if c == "." else int(c, 16) for c in row] for row in ART[symbol].split()]
    return Sprite(pixels, name=symbol, x=x, y=y, layer=layer)


def build(plan: str) -> Level:
    rows = plan.split()
    left, top = (64 - TILE * len(rows[0])) // 2, (64 - TILE * len(rows)) // 2
    sprites = []
    for y, row in enumerate(rows):
        for x, symbol in enumerate(row):
            if symbol != ".":
                layer = LAYERS.get(symbol, 1)
                sprites.append(tile(symbol, left + x * TILE, top + y * TILE, layer))
    floor = np.full((TILE * len(rows), TILE * len(rows[0])), FLOOR)
    return Level([Sprite(floor, name="floor", x=left, y=top), *sprites])


class Floe(ARCBaseGame):
    def __init__(self) -> None:
        levels = [build(plan) for plan in PLANS]
        super().__init__("floe", levels, Camera(background=9), available_actions=[1, 2, 3, 4])

    def on_set_level(self, level: Level) -> None:
        self.hero = level.get_sprites_by_name("@")[0]

    def step(self) -> None:
        """One tile of the slide. The engine calls this again until the action is complete."""
        move = MOVES.get(self.action.id.value)
        if move is None or self.at(self.hero.x + move[0], self.hero.y + move[1], "#"):
            if not self.current_level.get_sprites_by_name("f"):
                self.next_level()
            self.complete_action()
            return
        self.hero.move(*move)
        if fish := self.at(self.hero.x, self.hero.y, "f"):
            self.current_level.remove_sprite(fish)
        if self.at(self.hero.x, self.hero.y, "~"):
            self.current_level.remove_sprite(self.hero)
            self.lose()
            self.complete_action()

    def at(self, x: int, y: int, names: str) -> Sprite | None:
        found = (s for s in self.current_level.get_sprites() if (s.x, s.y) == (x, y))
        return next((s for s in found if s.name in names), None)
