"""The distances that a level is searched by, and how far each is believed."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from planner.actions import Action, Grid
from planner.goals.goal import Goal
from planner.search.explorer import Explorer
from planner.search.graph import Node
from planner.search.task import Measure
from planner.variables import NAMES

DOUBT = 4.0
"""The promise of there being a goal that was not guessed."""
INFORMED_DOUBT = 3.0
"""Guesses matter so much less where the game's own win check tells states apart."""
ANIMATION_BELIEF = 0.7
LONG_ANIMATION = 12
"""An animation this long that changes nothing may be a verdict on the state."""


class Signal(NamedTuple):
    name: str
    measure: Measure
    belief: float
    """About the chance that it leads to the goal."""
    gaps: Callable[[Node], dict[str, float]]
    """The distance of each of its parts, by name."""
    goal: Goal | None = None
    """The guess at the picture, if it is one."""


def given_signals(explorer: Explorer, heuristic: Callable[[Grid], float] | None) -> list[Signal]:
    """Those that need no look at the level: the user's, and the game's own."""
    signals = []
    if heuristic:
        signals.append(_pictured(explorer, Goal("your heuristic", heuristic, 1.0), 2.0))
    if (hint := explorer.root.hint) and hint.distance is not None:
        signals.append(Signal("win check", win_distance, 1.0, _unmet))
    return signals


def guessed_signals(explorer: Explorer, goals: Sequence[Goal]) -> Iterator[Signal]:
    total = DOUBT + sum(goal.promise for goal in goals)
    total *= INFORMED_DOUBT if is_informed(explorer) else 1
    return (_pictured(explorer, goal, goal.promise / total) for goal in goals)


def animation_signals(explorer: Explorer) -> Iterator[Signal]:
    """Where an action plays for long and changes nothing, longer is taken as nearer."""
    for action, lengths in explorer.animations.items():
        if len(lengths) > 1 and max(lengths) >= LONG_ANIMATION:
            measure = functools.cache(functools.partial(_brevity, explorer, action))
            yield Signal("animation", measure, ANIMATION_BELIEF, lambda _: {})
            return


def is_informed(explorer: Explorer) -> bool:
    """Whether the game's own win check tells any states apart."""
    start = win_distance(explorer.root)
    nodes = explorer.states.nodes.values() if explorer.root.hint else ()
    return any(win_distance(node) != start for node in nodes)


def win_distance(node: Node) -> float:
    return node.hint.distance or 0.0 if node.hint else 0.0


def _unmet(node: Node) -> dict[str, float]:
    return {NAMES[part]: gap for part, gap in node.hint.unmet} if node.hint else {}


def _pictured(explorer: Explorer, goal: Goal, belief: float) -> Signal:
    grid = explorer.states.grid
    return Signal(
        goal.name,
        lambda node: goal.distance(grid(node)),
        belief,
        lambda node: goal.by_part(grid(node)),
        goal,
    )


def _brevity(explorer: Explorer, action: Action, node: Node) -> float:
    return -explorer.animation(node, action)
