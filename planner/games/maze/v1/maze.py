"""Fetch the key, open the door and reach the flag before the step bar runs out."""

import numpy as np
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay, Sprite

TILE, FLOOR, BUDGET = 7, 4, 64
MOVES = {1: (0, -TILE), 2: (0, TILE), 3: (-TILE, 0), 4: (TILE, 0)}
LAYERS = {"@": 2}
ART = {
    "#": "9999999 9999999 9999999 9999999 9999999 9999999 9999999",
    "@": "....... .bbbbb. .b5b5b. .bbbbb. .bbbbb. .bb.bb. .......",
    "k": "....... ....... ccc.... c.ccccc ccc.c.c ....... .......",
    "D": "ccccccc ccccccc cc555cc cc555cc ccc5ccc ccc5ccc ccccccc",
    "F": "....... .0eeee. .0eeee. .0eeee. .0..... .0..... .......",
}
PLANS = [
    """
    #######
    #@..#F#
    #.#.#.#
    #.#...#
    #######
    """,
    """
    #######
    #@.#.F#
    #..#..#
    #.##D##
    #.....#
    #k##..#
    #######
    """,
    """
    ########
    #k.#..F#
    ##.#.###
    #..#D..#
    #.####.#
    #..@...#
    ########
    """,
    """
    ########
    #F.#..k#
    ##D#.###
    #..#...#
    #D####.#
    #...@..#
    #k#..#.#
    ########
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


class StepBar(RenderableUserDisplay):
    left = BUDGET

    def render_interface(self, frame: np.ndarray) -> np.ndarray:
        frame[63] = 4
        frame[63, : self.left * 64 // BUDGET] = 14
        return frame


class Maze(ARCBaseGame):
    def __init__(self) -> None:
        self.bar = StepBar()
        levels = [build(plan) for plan in PLANS]
        super().__init__(
            "maze", levels, Camera(interfaces=[self.bar]), available_actions=[1, 2, 3, 4]
        )

    def on_set_level(self, level: Level) -> None:
        self.bar.left = BUDGET
        self.hero = level.get_sprites_by_name("@")[0]
        self.flag = level.get_sprites_by_name("F")[0]
        self.pocket: list[Sprite] = []

    def step(self) -> None:
        if move := MOVES.get(self.action.id.value):
            self.bar.left -= 1
            self.walk(self.hero.x + move[0], self.hero.y + move[1])
            if (self.hero.x, self.hero.y) == (self.flag.x, self.flag.y):
                self.next_level()
            elif self.bar.left == 0:
                self.lose()
        self.complete_action()

    def walk(self, x: int, y: int) -> None:
        if self.pocket and (door := self.at(x, y, "D")):
            self.current_level.remove_sprite(door)
            self.current_level.remove_sprite(self.pocket.pop())
        if self.at(x, y, "#D"):
            return
        self.hero.set_position(x, y)
        if key := self.at(x, y, "k"):
            key.set_position(4 + 9 * len(self.pocket), -2)
            self.pocket.append(key)

    def at(self, x: int, y: int, names: str) -> Sprite | None:
        found = (s for s in self.current_level.get_sprites() if (s.x, s.y) == (x, y))
        return next((s for s in found if s.name in names), None)
