"""The runtime's functions that lowered code may call, read from its headers."""

import functools
import re
from pathlib import Path

from planner.compiler.translation.writer import array

RUNTIME = Path(__file__).parent.parent / "runtime"
DECLARATION = re.compile(
    r"^(?:INLINE |_Noreturn )?(Value|void|bool|int64_t) (\w+)\(([^)]*)\)", re.M
)
AS_VALUE = {"Value": "{}", "void": "({}, NONE)", "bool": "BOOL({})", "int64_t": "INT({})"}


@functools.cache
def _signatures() -> dict[str, tuple[str, bool]]:
    """The type of each result, and whether the arguments come as a count and an array."""
    headers = "".join(path.read_text(encoding="utf-8") for path in sorted(RUNTIME.glob("*.h")))
    found = DECLARATION.findall(headers)
    return {name: (result, "const Value *" in given) for result, name, given in found}


def primitive_call(name: str, arguments: list[str]) -> str:
    result, takes_array = _signatures()[name]
    listed = array(arguments) if takes_array else ", ".join(arguments)
    return AS_VALUE[result].format(f"{name}({listed})")
