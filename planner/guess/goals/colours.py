"""The colours by name, for the names of goals."""

NAMES = (
    *("white", "light grey", "grey", "dark grey", "charcoal", "black", "magenta", "pink"),
    *("red", "blue", "light blue", "yellow", "orange", "maroon", "green", "purple"),
)
"""By cell value, in the official palette."""


def named(colour: int) -> str:
    """No two values share a name, since a goal is known by its name."""
    return NAMES[colour] if 0 <= colour < len(NAMES) else f"colour {colour}"
