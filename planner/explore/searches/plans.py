"""The kinds of search that go by each kind of signal, and their weights."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple


class Plan(NamedTuple):
    method: str
    """Its `--without` name."""
    kind: str
    """With `options`, the arguments of a `Queue`."""
    weight: float
    options: dict[str, Any]
    by_frame: bool = False
    """Whether it takes the frame's facts even where the sprites' are known."""


REGIONS = {"sample": 12, "region_share": 0.02}
QUICK = {"is_quick": True}
INFORMED = (
    Plan("beam", "beam", 1.4, {}),
    Plan("beam", "beam", 0.6, {}, by_frame=True),
    Plan("beam", "beam", 0.5, {"sample": 10, "forgets": True}, by_frame=True),
    Plan("events", "novelty", 0.8, {"sample": 8}),
    Plan("events", "novelty", 0.6, {"sample": 8}, by_frame=True),
    Plan("regions", "novelty", 1.0, REGIONS, by_frame=True),
    Plan("sweeps", "sweeps", 0.5, {}, by_frame=True),
    Plan("sweeps", "sweeps", 1.4, QUICK),
)
"""The searches that go by the win check, or by the user's heuristic."""
GUESSED = (
    Plan("beam", "beam", 1.0, {}),
    Plan("events", "novelty", 1.2, {"sample": 8}),
    Plan("sweeps", "sweeps", 1.2, QUICK),
)
"""Those that go by a guessed goal."""
BLIND = (
    Plan("events", "novelty", 0.5, {"sample": 12}, by_frame=True),
    Plan("regions", "novelty", 0.4, REGIONS),
    Plan("sweeps", "sweeps", 0.3, {}, by_frame=True),
)
"""Those that go by no signal, beside a win check."""
UNINFORMED = (
    Plan("beam", "beam", 0.5, {}),
    Plan("events", "novelty", 0.8, {"sample": 12}),
    Plan("regions", "novelty", 0.6, REGIONS),
    Plan("sweeps", "sweeps", 0.4, {}),
    Plan("sweeps", "sweeps", 0.4, QUICK),
)
"""Those that go by no signal, where there is no win check."""
FEW_MOVES = {"sample": 2}


def without_snapshots(plans: Iterable[Plan]) -> Iterator[Plan]:
    """Each move tried from one state then takes a way back, and a beam tries all of them."""
    for plan in plans:
        if plan.kind == "novelty":
            yield plan._replace(options=plan.options | FEW_MOVES)
        elif plan.kind != "beam":
            yield plan
