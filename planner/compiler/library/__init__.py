"""Python's built-ins and libraries for compiled code, written in Python and compiled like a game.

In these files `c.f(x)` calls the runtime's function `f`. CPython imports them, and runs only the
decorators and the functions that make other functions.
"""

import importlib

PARTS = (
    *("functions", "iterators", "text", "containers", "sets", "objects", "records", "tools"),
    *(
        "numbers",
        "arrays",
        "chance",
        "engine",
        "standins",
        "tables",
        "holders",
        "probes",
        "proving",
    ),
)
COMPILED_AS_THEY_ARE = (
    *("collections", "random", "planner.compiler.stepping", "planner.compiler.hashing"),
    *(
        f"arcengine.{name}"
        for name in ("base_game", "camera", "enums", "interfaces", "level", "sprites")
    ),
)


def load() -> list[str]:
    """The names of the modules that go into every program."""
    names = [*(f"{__name__}.{part}" for part in PARTS), *COMPILED_AS_THEY_ARE]
    for name in names:
        importlib.import_module(name)
    return names
