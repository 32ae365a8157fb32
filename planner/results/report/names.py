"""A level's variables or goal parts, as a list short enough for the page."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

NAME_LIMIT = 40
"""The most entries in a list."""
ITEM = re.compile(r"(.*), item (\d+)\)")
"""A part of a win check: one condition, tested for one item of a loop."""


def list_names(names: Sequence[str]) -> dict[str, Any]:
    """Parts that differ only in their item share an entry. `more` counts the names left out."""
    groups = defaultdict[str, list[int]](list)
    for name in names:
        if found := ITEM.fullmatch(name):
            groups[found[1]].append(int(found[2]))
        else:
            groups[name] = []
    entries = list(groups.items())
    return {
        "count": len(names),
        "shown": [_entry(*entry) for entry in entries[:NAME_LIMIT]],
        "more": sum(len(items) or 1 for _, items in entries[NAME_LIMIT:]),
    }


def _entry(stem: str, items: Sequence[int]) -> str:
    if not items:
        return stem
    return f"{stem}, item{'s' * (len(items) > 1)} {', '.join(map(str, sorted(items)))})"
