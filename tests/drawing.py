"""Frames drawn by hand, and small games for one mechanism each."""

import numpy as np


def frame(*boxes, ground=0):
    """Each box is (colour, top, left, height, width)."""
    grid = np.full((64, 64), ground, np.int8)
    for colour, top, left, height, width in boxes:
        grid[top : top + height, left : left + width] = colour
    return grid


NO_MASK = np.zeros((64, 64), bool)

PAINTED = """
import numpy as np
from arcengine import ARCBaseGame, Camera, Level, Sprite


class Toy(ARCBaseGame):
    def __init__(self):
        level = Level([Sprite(np.zeros((64, 64), np.int8))], grid_size=(64, 64))
        super().__init__("toy", [level], Camera(), available_actions=ACTIONS)

    def on_set_level(self, level):
        self.state = START
        self.draw()

    def draw(self):
        grid = self.current_level.get_sprites()[0].pixels
        grid[:] = 0
        draw(grid, self.state)

    def step(self):
        if self.action.id.value:
            self.state = play(self.state, self.action.id.value, self.action.data)
            self.draw()
            if won(self.state):
                self.next_level()
        self.complete_action()
"""
"""A one-level game. Add ACTIONS, START, draw(grid, state), play(state, key, data), won(state)."""

PIECES = (
    PAINTED
    + """
ACTIONS, START = [1, 2, 3, 4, 5], (0, ((4, 4), (4, 28), (4, 52)))
MARKS, COLOURS = ((56, 50), (40, 6), (52, 22)), (8, 9, 11)
WAYS = {1: (-2, 0), 2: (2, 0), 3: (0, -2), 4: (0, 2)}

def draw(grid, state):
    for (y, x), (top, left), colour in zip(state[1], MARKS, COLOURS):
        grid[top + 1, left + 1] = colour
        grid[y : y + 3, x : x + 3] = colour
    grid[63, state[0]] = 5

def play(state, key, data):
    held, places = state
    if key == 5:
        return (held + 1) % 3, places
    moved = tuple(min(60, max(0, at + by)) for at, by in zip(places[held], WAYS[key]))
    return held, (*places[:held], moved, *places[held + 1 :])

def won(state):
    return state[1] == MARKS
"""
)
"""Three pieces to bring to their marks, one at a time: 961 places each."""

PICKED = PIECES.replace("4, 5]", "4, 6]").replace(
    """    if key == 5:
        return (held + 1) % 3, places
""",
    """    if key == 6:
        under = [0 <= data["y"] - y < 3 and 0 <= data["x"] - x < 3 for y, x in places]
        return (under.index(True) if any(under) else held), places
""",
)
"""The same, but a piece is picked by a click on it."""

RINGS = (
    PAINTED
    + """
ACTIONS = [1, 2, 3, 4]
START = tuple(11 if i in (0, 1, 2) else (8, 9, 14, 15, 12)[i * i % 7 % 5] for i in range(23))
LOOPS, MARKED = (list(range(12)), [5, *range(12, 23)]), (8, 14, 20)

def draw(grid, state):
    for slot, colour in enumerate(state):
        y, x = 8 + slot // 6 * 12, 4 + slot % 6 * 10
        grid[y : y + 2, x : x + 2] = colour
        grid[y - 2, x] = 11 * (slot in MARKED)

def play(state, key, data):
    loop, turned = LOOPS[key > 2], list(state)
    for index, slot in enumerate(loop):
        turned[slot] = state[loop[(index + (1 if key % 2 else -1)) % len(loop)]]
    return tuple(turned)

def won(state):
    return all(state[slot] == 11 for slot in MARKED)
"""
)
"""Two linked rings of tokens to turn until the three yellow ones are on their marks."""

EASEL = (
    PAINTED
    + """
COLOURS = (8, 9, 11, 12, 14)
PATCHES = [np.s_[:6], np.s_[2:], np.s_[:, :6], np.s_[:, 2:], np.s_[:3, :3], np.s_[4:, 3:5]]
ACTIONS, START = [1, 2, 5], (0, 0, ())

def paint(strokes):
    canvas = np.full((8, 8), 1)
    for colour, patch in strokes:
        canvas[PATCHES[patch]] = COLOURS[colour]
    return canvas

PICTURE = paint([(1, 1), (3, 2), (2, 0), (4, 5), (0, 4)])

def draw(grid, state):
    grid[4:12, 4:12], grid[30:38, 30:38] = PICTURE, paint(state[2])
    grid[50, 10 + 2 * state[1]] = COLOURS[state[0]]

def play(state, key, data):
    colour, patch, strokes = state
    if key == 5:
        return colour, patch, (*strokes, (colour, patch))
    return (colour + (key == 1)) % 5, (patch + (key == 2)) % 6, strokes

def won(state):
    return (paint(state[2]) == PICTURE).all()
"""
)
"""A picture of five strokes to copy, each stroke one of 30."""

SAFE = (
    PAINTED
    + """
ACTIONS, START, CODE = [1, 2, 5], (0, (0,) * 7), (3, 5, 1, 4, 2, 5, 3)

def draw(grid, state):
    grid[30, 10:24:2], grid[32, 10 + 2 * state[0]] = np.add(state[1], 6), 5

def step(self):
    at, digits = self.state
    key = self.action.id.value
    if key == 5:
        right = next((i for i in range(7) if digits[i] != CODE[i]), 7)
        self.clock = getattr(self, "clock", 0) + 1
        if self.clock < 12 + 2 * right:
            return
        self.clock = 0
        if right == 7:
            self.next_level()
    elif key:
        turned = (*digits[:at], (digits[at] + (key == 1)) % 6, *digits[at + 1 :])
        self.state = (at + (key == 2)) % 7, turned
        self.draw()
    self.complete_action()

Toy.step = step
"""
)
"""Seven dials. Trying the handle takes longer for each dial in a row that is right."""

NEEDLE = (
    PAINTED
    + """
ACTIONS, START = [6], False

def draw(grid, state):
    grid[2:5, 2:5] = 9

def play(state, key, data):
    return (data["x"], data["y"]) == (41, 23)

def won(state):
    return state
"""
)
"""One unmarked cell wins."""

SLEEPER = (
    PAINTED
    + """
ACTIONS, START = [KEY], -2

def draw(grid, state):
    grid[9, max(state, 0)] = 9

def play(state, key, data):
    return state + 1

def won(state):
    return state == 20
"""
)
"""A walker who does not stir for the first two actions."""

WIDE = PIECES.replace("state[1] == MARKS", "False")
"""A billion states, and no win."""

LIGHTS = (
    """
ACTIONS = [6]

def flipped(lit, x, y):
    cross = {(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
    return lit ^ {(x, y) for x, y in cross if 0 <= x < 8 and 0 <= y < 8}

lit = frozenset()
for tile in range(0, 64, 5):
    lit = flipped(lit, tile % 8, tile // 8)
START = lit, None

def play(state, action, data):
    tile = data["x"] // 8, data["y"] // 8
    return flipped(state[0], *tile), tile

def draw(grid, state):
    for x, y in state[0]:
        grid[8 * y : 8 * y + 8, 8 * x : 8 * x + 8] = 11
    if state[1]:
        x, y = (8 * v + 4 for v in state[1])
        grid[y, x - 2 : x + 3] = grid[y - 2 : y + 3, x] = 12

def won(state):
    return not state[0]
"""
    + PAINTED
)
"""Each click flips a cross of tiles and leaves a mark. All tiles must go dark."""

DIALS = (
    """
ACTIONS = [1, 2, 3, 4, 5]

def turned(dials, x, y):
    near = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} | ({(x, y)} if (x + y) % 3 else set())
    return tuple((dial + (divmod(i, 5)[::-1] in near)) % 4 for i, dial in enumerate(dials))

dials = (0,) * 25
for tile in range(0, 50, 3):
    dials = turned(dials, tile % 5, tile // 5 % 5)
START = dials, 2, 2

def play(state, action, data):
    dials, x, y = state
    if action == 5:
        return turned(dials, x, y), x, y
    x, y = x + (action == 4) - (action == 3), y + (action == 2) - (action == 1)
    return dials, min(max(x, 0), 4), min(max(y, 0), 4)

def draw(grid, state):
    for i, dial in enumerate(state[0]):
        y, x = 7 + 10 * (i // 5), 7 + 10 * (i % 5)
        grid[y : y + 9, x : x + 9] = 6 + dial
    x, y = 7 + 10 * state[1], 7 + 10 * state[2]
    grid[y, x : x + 10] = grid[y : y + 10, x] = 11

def won(state):
    return not any(state[0])
"""
    + PAINTED
)
"""A key turns the dials around a cursor, and mostly the one under it. All must stand at 0."""

TOWER = (
    """
ACTIONS = [1, 2, 3, 5]
START = ((3, 2, 1), (), ()), 0, 0

def play(state, action, data):
    pegs, chosen, hand = list(state[0]), *state[1:]
    if action != 5:
        chosen = action - 1
    elif not hand and pegs[chosen]:
        pegs[chosen], hand = pegs[chosen][:-1], pegs[chosen][-1]
    elif hand and hand < min(pegs[chosen], default=4):
        pegs[chosen], hand = (*pegs[chosen], hand), 0
    return tuple(pegs), chosen, hand

def draw(grid, state):
    for index, peg in enumerate(state[0]):
        for height, disc in enumerate(peg):
            grid[48 - 6 * height : 54 - 6 * height, 20 * index : 20 * index + 5 * disc] = disc
    grid[:6, 20 * state[1] : 20 * state[1] + 5 * state[2]] = state[2]

def won(state):
    return len(state[0][2]) == 3
"""
    + PAINTED
)
"""The Tower of Hanoi. Keys 1 to 3 choose a peg unseen, and key 5 lifts or drops a disc."""
