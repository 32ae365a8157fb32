"""A route at par for each level of the bundled games. Only tests know these."""

from planner.actions import CLICK, Action


def keys(letters):
    """U, D, L and R are ACTION1 to ACTION4, and Z is undo."""
    return tuple(Action(".UDLR..Z".index(letter)) for letter in letters)


def clicks(*cells):
    return tuple(Action(CLICK, x, y) for x, y in cells)


PAR_ROUTES = {
    "floe-v1": [keys("RDL"), keys("RDRUDL"), keys("DRDURDR"), keys("LURDRUDL")],
    "hush-v1": [keys("RRRR"), keys("RRRRDDDDLL"), keys("RRRLLLDDRRDDRRR")],
    "lamp-v1": [
        clicks((14, 31), (48, 31)),
        clicks((31, 31), (31, 48)),
        clicks((31, 14), (14, 31), (48, 48)),
        clicks((14, 31), (48, 31), (31, 48)),
    ],
    "maze-v1": [
        keys("RRDDRRUU"),
        keys("DDDDURRRUUUR"),
        keys("LLUURUULRDDLDDRRRRRUULLUURR"),
        keys("RRUULLUURRLLDDRRDDLLLLLDUUURUUL"),
    ],
    "push-v1": [keys("RRRDRU"), keys("URRRDRU"), keys("LLRDLLU"), keys("DDLLLUURRD")],
}
