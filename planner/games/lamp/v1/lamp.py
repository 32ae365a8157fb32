"""Light every lamp. A click flips a lamp and those wired to it; the step bar counts clicks."""

from itertools import combinations

import numpy as np
from arcengine import ARCBaseGame, Camera, Level, RenderableUserDisplay, Sprite

PITCH, WIDTH, BUDGET = 17, 11, 32
DARK, LIT, WIRE = 3, 11, 9
# o is a dark lamp and * a lit one. Lamps side by side are wired together.
PLANS = [
    """
    o*o
    """,
    """
    .o.
    o*o
    .*o
    """,
    """
    *o.
    o*o
    .oo
    """,
    """
    o*o
    o.o
    *o.
    """,
]


def lamp(left: int, top: int, lit: bool) -> Sprite:
    y, x = np.indices((WIDTH, WIDTH)) - WIDTH // 2
    pixels = np.where(x * x + y * y <= 30, LIT if lit else DARK, -1)
    return Sprite(pixels, name="lamp", x=left, y=top, layer=1, tags=["sys_click"])


def wired(one: Sprite, other: Sprite) -> bool:
    return bool(abs(one.x - other.x) + abs(one.y - other.y) <= PITCH)


def build(plan: str) -> Level:
    rows = plan.split()
    left, top = ((64 - WIDTH - PITCH * (n - 1)) // 2 for n in (len(rows[0]), len(rows)))
    lamps = [
        lamp(left + x * PITCH, top + y * PITCH, symbol == "*")
        for y, row in enumerate(rows)
        for x, symbol in enumerate(row)
        if symbol != "."
    ]
    wires, half = np.full((64, 64), -1), WIDTH // 2
    for one, other in combinations(lamps, 2):
        if wired(one, other):
            wires[one.y + half : other.y + half + 1, one.x + half : other.x + half + 1] = WIRE
    return Level([Sprite(wires, name="wires"), *lamps])


class StepBar(RenderableUserDisplay):
    left = BUDGET

    def render_interface(self, frame: np.ndarray) -> np.ndarray:
        frame[63] = 4
        frame[63, : self.left * 64 // BUDGET] = 6
        return frame


class Lamp(ARCBaseGame):
    def __init__(self) -> None:
        self.bar = StepBar()
        levels = [build(plan) for plan in PLANS]
        super().__init__("lamp", levels, Camera(interfaces=[self.bar]), available_actions=[6])

    def on_set_level(self, level: Level) -> None:
        self.bar.left = BUDGET
        self.lamps = level.get_sprites_by_name("lamp")

    def step(self) -> None:
        if self.action.id.value == 6:
            self.bar.left -= 1
            self.click(self.action.data.get("x", 0), self.action.data.get("y", 0))
            if all(LIT in each.pixels for each in self.lamps):
                self.next_level()
            elif self.bar.left == 0:
                self.lose()
        self.complete_action()

    def click(self, x: int, y: int) -> None:
        clicked = self.current_level.get_sprite_at(x, y, "sys_click")
        for each in self.lamps:
            if clicked and wired(each, clicked):
                old, new = (LIT, DARK) if LIT in each.pixels else (DARK, LIT)
                each.color_remap(old, new)
