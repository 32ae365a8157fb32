"""What a search is given and what it reports, as plain values that pickle."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import takewhile
from pathlib import Path
from typing import Any, Protocol

from planner.actions import Action, Grid, Route


class Access(StrEnum):
    """What the planner may touch. Every result carries this label."""

    API = "api"
    FRAMES = "frames"
    ENGINE = "engine"


class Stop(StrEnum):
    """Why the work on a game ended. None of these says that a level cannot be won."""

    WON = "won"
    OUT_OF_TIME = "out_of_time"
    OUT_OF_STEPS = "out_of_steps"
    EXHAUSTED = "exhausted"
    NOT_REPEATABLE = "not_repeatable"
    DONE = "done"
    """The level or the shortening that was asked for needs no more work."""
    INTERRUPTED = "interrupted"
    FAILED = "failed"
    RUNNING = "running"


@dataclass(frozen=True)
class Settings:
    """How to search one game. Whichever of `seconds` and `steps` ends first ends the search."""

    access: Access | None = None
    """None is the access of the folder that is resumed, and `engine` for a new one."""
    seconds: float | None = 60.0
    steps: int | None = None
    seed: int = 0
    """Seeds the search."""
    game_seed: int = 0
    """Seeds the game."""
    memory_mb: int = 2000
    cores: int = 1
    """Processes that may work on this one game."""
    record: Path | None = None
    """A folder for a toolkit recording of the exploration (api access)."""
    without: frozenset[str] = frozenset()
    """Mechanisms switched off, to measure their worth."""
    level: int | None = None
    """Spend the budget on this level alone, from 1: clear it, shorten it, and stop."""
    prefix: Route = ()
    """A hint: opening actions for the first level that is searched."""
    heuristic: Callable[[Grid], float] | None = None
    """The user's own distance from a frame to the goal. Lower is nearer."""
    searches: Mapping[str, Callable[[Any], Iterator[object]]] = field(
        default_factory=dict, hash=False
    )
    """The user's own, by name: generator functions of a level's `Graph`, which pause often."""
    shorten_only: bool = False
    """Spend the budget on the known routes, and search no new level."""
    direct: bool = False
    """Enter `level` directly, with no need of routes through the levels before it."""
    past_walls: bool = False
    """Give half of the budget to the levels behind one that is not cleared, entered directly."""
    first_tries: Mapping[int, Route] = field(default_factory=dict, hash=False)
    """By level, a route to play before any search."""


@dataclass
class Cost:
    """What exploring took. A step is one action executed, replays and shortening included."""

    steps: int = 0
    states: int = 0
    deaths: int = 0
    seconds: float = 0.0
    backtracks: dict[str, int] = field(default_factory=dict)
    """Returns to a state, by way: walk, undo, reset or snapshot."""
    won_by: str = ""
    """Of one level: the search that cleared it, and the signal that it went by."""
    steps_by_search: dict[str, int] = field(default_factory=dict)
    """Of one level: the steps that each search took."""

    def describe_searches(self) -> str:
        """Which search won a level, and what share of the steps each had."""
        total = sum(self.steps_by_search.values())
        shares = ", ".join(
            f"{name} {steps / total:.0%}"
            for name, steps in self.steps_by_search.items()
            if steps * 200 > total > 0
        )
        parts = self.won_by and f"won by {self.won_by}", shares and f"steps went to {shares}"
        return "; ".join(filter(None, parts))


@dataclass(frozen=True)
class GraphExcerpt:
    """The part of a level's state graph nearest to its route. Node 0 is the start."""

    depths: tuple[int, ...] = ()
    kinds: tuple[str, ...] = ()
    """Per node: playing, dead, raised or cleared."""
    edges: tuple[tuple[int, Action, int], ...] = ()
    route: tuple[int, ...] = ()
    """The nodes along the route, the start included."""
    added: int = 0
    """So many of the last nodes only stand in for steps of the route that left no edge."""

    def completed(self, route: Route, cleared: bool) -> "GraphExcerpt":
        """With a node for each action of `route`, and the clear at its end if it is `cleared`.

        A rollout or a plan leaves no edges, and an edge of merged states may end the route early.
        """
        kinds = ["playing"] * len(route) + ["cleared" if cleared else "playing"]
        fits = (self.kinds[node] == kind for node, kind in zip(self.route, kinds, strict=False))
        kept = self.route[: max(1, sum(takewhile(bool, fits)))]
        rest, last, first = route[len(kept) - 1 :], kept[-1], len(self.kinds)
        added = range(first, first + len(rest))
        return GraphExcerpt(
            (*self.depths, *(self.depths[last] + 1 + node - first for node in added)),
            (*self.kinds, *kinds[len(kept) :]),
            (*self.edges, *zip((last, *added), rest, added, strict=False)),
            (*kept, *added),
            self.added + len(added),
        )

    def states(self) -> set[int]:
        """The nodes that the search counted as states: neither ends nor stand-ins."""
        own = self.kinds[: len(self.kinds) - self.added]
        return {node for node, kind in enumerate(own) if kind == "playing"}


EXCERPT_LIMIT = 2000
"""The most nodes in a `GraphExcerpt`, besides those that were added to complete its route."""


@dataclass(frozen=True)
class Clear:
    """A level's route, and what the search learned on the way."""

    route: Route
    cost: Cost = field(default_factory=Cost)
    mask: tuple[int, ...] = ()
    """Cells ignored as counters, as y * 64 + x."""
    clicks: tuple[Action, ...] = ()
    """Click candidates on the level's first frame, best first."""
    graph: GraphExcerpt = GraphExcerpt()
    variables: tuple[str, ...] = ()
    """What was seen to change in the level, by name."""
    goal_parts: tuple[str, ...] = ()
    """The parts of the goal that the search steered by, by name."""
    lower_bound: int = 0
    """If it is not 0, it is proved that after the earlier routes none has fewer actions."""


@dataclass(frozen=True)
class Unsolved:
    """How far the search came in the level that it did not clear."""

    best: Clear
    """As for a cleared level, but the route ends at the state that seemed nearest to the goal."""
    unmet: tuple[str, ...] = ()
    """Those of `best.goal_parts` that do not hold there."""
    frontier: tuple[Route, ...] = ()
    """The ways to the states from which a resumed search goes on."""
    closed: tuple[int, ...] = ()
    """Only older runs have any, and nothing reads them."""
    depth: int | None = None
    """That of the best state. `best.route` is sure to replay, and may be longer."""


@dataclass(frozen=True)
class Outcome:
    stop: Stop
    detail: str = ""
    """One line on why the next level was left: states seen, depth reached."""
    cost: Cost = field(default_factory=Cost)
    notes: tuple[str, ...] = ()
    """Things the user should know, such as a fallback to replay."""
    unsolved: Unsolved | None = None
    uncounted: Clear | None = None
    """The route through a last level that ends by win(), which the toolkit does not count."""


class Listener(Protocol):
    """Hears from a running search."""

    def cleared(self, levels: Sequence[Clear]) -> None:
        """All levels so far; called after each new level and each shorter route."""

    def progress(self, level: int, cost: Cost) -> None:
        """The 1-based level being searched and the game's cost so far, a few times a second."""
