"""Push every crate onto a ring. ACTION7 takes a move back, and the step bar charges for it."""

import numpy as np
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay, Sprite

TILE, FLOOR, BUDGET = 7, 1, 64
MOVES = {1: (0, -TILE), 2: (0, TILE), 3: (-TILE, 0), 4: (TILE, 0)}
LAYERS = {"@": 2, "$": 2}
ART = {
    "#": "ddddddd ddddddd ddddddd ddddddd ddddddd ddddddd ddddddd",
    "@": "....... .99999. .90909. .99999. .99999. .99.99. .......",
    "$": "....... .ccccc. .cbbbc. .cbbbc. .cbbbc. .ccccc. .......",
    "o": "eeeeeee e.....e e.....e e.....e e.....e e.....e eeeeeee",
}
PLANS = [
    """
    #######
    #....o#
    #@$...#
    #.....#
    #######
    """,
    """
    #######
    #..#.o#
    #.$...#
    #@.#..#
    #######
    """,
    """
    #######
    ##o####
    ##.$.@#
    #o.$..#
    ###..##
    #######
    """,
    """
    #######
    ##o####
    ##$..@#
    ##.#$.#
    ##..o.#
    #######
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
        frame[0] = 4
        frame[0, : self.left * 64 // BUDGET] = 11
        return frame


class Push(ARCBaseGame):
    def __init__(self) -> None:
        self.bar = StepBar()
        levels = [build(plan) for plan in PLANS]
        super().__init__(
            "push", levels, Camera(interfaces=[self.bar]), available_actions=[1, 2, 3, 4, 7]
        )

    def on_set_level(self, level: Level) -> None:
        self.bar.left = BUDGET
        self.hero = level.get_sprites_by_name("@")[0]
        self.crates = level.get_sprites_by_name("$")
        self.history: list[list[tuple[int, int]]] = []

    def step(self) -> None:
        action = self.action.id.value
        if action in MOVES or action == 7:
            self.bar.left -= 1
            if action == 7:
                self.undo()
            else:
                self.walk(*MOVES[action])
            if all(self.at(crate.x, crate.y, "o") for crate in self.crates):
                self.next_level()
            elif self.bar.left == 0:
                self.lose()
        self.complete_action()

    def walk(self, dx: int, dy: int) -> None:
        x, y = self.hero.x + dx, self.hero.y + dy
        crate = self.at(x, y, "$")
        if self.at(x, y, "#") or (crate and self.at(x + dx, y + dy, "#$")):
            return
        self.history.append([(piece.x, piece.y) for piece in (self.hero, *self.crates)])
        self.hero.move(dx, dy)
        if crate:
            crate.move(dx, dy)

    def undo(self) -> None:
        if self.history:
            for piece, place in zip((self.hero, *self.crates), self.history.pop(), strict=True):
                piece.set_position(*place)

    def at(self, x: int, y: int, names: str) -> Sprite | None:
        found = (s for s in self.current_level.get_sprites() if (s.x, s.y) == (x, y))
        return next((s for s in found if s.name in names), None)
