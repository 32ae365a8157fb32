"""The kinds of search that go by each kind of signal, and their weights."""

from typing import Any, NamedTuple


class Plan(NamedTuple):
    method: str
    """Its `--without` name."""
    kind: str
    """With `options`, the arguments of a `Queue`."""
    weight: float
    options: dict[str, Any]


REGIONS = {"sample": 12, "region_share": 0.02}
QUICK = {"is_quick": True}
INFORMED = (
    Plan("beam", "beam", 0.9, {}),
    Plan("beam", "beam", 0.6, {"sample": 10, "forgets": True}),
    Plan("events", "novelty", 1.1, {"sample": 8}),
    Plan("regions", "novelty", 0.6, REGIONS),
    Plan("sweeps", "sweeps", 0.5, {}),
    Plan("sweeps", "sweeps", 1.4, QUICK),
)
"""The searches that go by the win check, or by the user's heuristic."""
GUESSED = (
    Plan("beam", "beam", 1.0, {}),
    Plan("events", "novelty", 1.2, {"sample": 8}),
    Plan("sweeps", "sweeps", 1.2, QUICK),
)
"""Those that go by a guessed goal."""
BLIND = Plan("events", "novelty", 0.4, {"sample": 12}), Plan("regions", "novelty", 0.4, REGIONS)
"""Those that go by no signal, beside a win check."""
UNINFORMED = (
    Plan("beam", "beam", 0.5, {}),
    Plan("events", "novelty", 0.8, {"sample": 12}),
    Plan("regions", "novelty", 0.6, REGIONS),
    Plan("sweeps", "sweeps", 0.4, {}),
    Plan("sweeps", "sweeps", 0.4, QUICK),
)
"""Those that go by no signal, where there is no win check."""
