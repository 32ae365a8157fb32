"""Take the gems and leave. Each step onto a rune locks or unlocks the gate, unseen."""

import numpy as np
from arcengine import ARCBaseGame, Camera, Level, Sprite

TILE, FLOOR = 7, 4
MOVES = {1: (0, -TILE), 2: (0, TILE), 3: (-TILE, 0), 4: (TILE, 0)}
LAYERS = {"@": 2}
ART = {
    "#": "fffffff fffffff fffffff fffffff fffffff fffffff fffffff",
    "@": "..000.. .00000. .05050. .00000. .00000. .00000. .0.0.0.",
    "r": "....... .33333. .3...3. .3.3.3. .3...3. .33333. .......",
    "g": "....... ...a... ..aaa.. .aaaaa. ..aaa.. ...a... .......",
    "G": "..777.. .75557. 7555557 7555557 7555557 7555557 7555557",
}
PLANS = [
    """
    #######
    #@.r.G#
    #.#.###
    #...###
    #######
    """,
    """
    #######
    #@.r..#
    #.###g#
    #.r.r.#
    #####.#
    ###G..#
    #######
    """,
    """
    ########
    #@r.g..#
    #.####r#
    #..g#..#
    #.#.#r##
    #...r.G#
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


class Hush(ARCBaseGame):
    def __init__(self) -> None:
        levels = [build(plan) for plan in PLANS]
        super().__init__("hush", levels, Camera(), available_actions=[1, 2, 3, 4])

    def on_set_level(self, level: Level) -> None:
        self.hero = level.get_sprites_by_name("@")[0]
        self.locked = True

    def step(self) -> None:
        if move := MOVES.get(self.action.id.value):
            self.walk(self.hero.x + move[0], self.hero.y + move[1])
        self.complete_action()

    def walk(self, x: int, y: int) -> None:
        shut = self.locked or self.current_level.get_sprites_by_name("g")
        if self.at(x, y, "#G" if shut else "#"):
            return
        self.hero.set_position(x, y)
        if gem := self.at(x, y, "g"):
            self.current_level.remove_sprite(gem)
        if self.at(x, y, "r"):
            self.locked = not self.locked
        if self.at(x, y, "G"):
            self.next_level()

    def at(self, x: int, y: int, names: str) -> Sprite | None:
        found = (s for s in self.current_level.get_sprites() if (s.x, s.y) == (x, y))
        return next((s for s in found if s.name in names), None)
