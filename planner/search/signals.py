"""The distances that a level is searched by, and how far each is believed."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from planner.actions import Action, Grid
from planner.goals.goal import Goal
from planner.search.explorer import Explorer
from planner.search.graph import Node
from planner.search.task import Measure
from planner.variables import NAMES

WIN_CHECK = "win check"
DOUBT = 4.0
"""The promise of there being a goal that was not guessed."""
INFORMED_DOUBT = 2.0
"""Guesses matter so much less where the game's own win check tells states apart."""
MOST_REDUNDANT = 0.8
"""The belief that a guess loses by saying just what the win check says."""
SAMPLE = 60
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
    agreement: float = 0.0
    """The share of the variance of the game's own win check that it explains."""


def given_signals(explorer: Explorer, heuristic: Callable[[Grid], float] | None) -> list[Signal]:
    """Those that need no look at the level: the user's, and the game's own."""
    signals = []
    if heuristic:
        signals.append(_pictured(explorer, Goal("your heuristic", heuristic, 1.0), 2.0))
    if (hint := explorer.root.hint) and hint.distance is not None:
        signals.append(Signal(WIN_CHECK, win_distance, 1.0, _unmet))
    return signals


def guessed_signals(explorer: Explorer, goals: Sequence[Goal]) -> Iterator[Signal]:
    total = DOUBT + sum(goal.promise for goal in goals)
    informed = is_informed(explorer)
    nodes = explorer.chance.choices(list(explorer.states.nodes.values()), k=SAMPLE)
    for goal in goals:
        signal = _pictured(explorer, goal, goal.promise / total)
        if informed:
            agreement = _agreement(signal.measure, nodes)
            belief = signal.belief * (1 - MOST_REDUNDANT * agreement) / INFORMED_DOUBT
            signal = signal._replace(belief=belief, agreement=agreement)
        yield signal


def _agreement(measure: Measure, nodes: Sequence[Node]) -> float:
    values = np.array([[measure(node), win_distance(node)] for node in nodes]).T
    return max(0.0, float(np.corrcoef(values)[0, 1])) ** 2 if values.std(axis=1).all() else 0.0


def animation_signals(explorer: Explorer) -> Iterator[Signal]:
    """Where an action plays for long and changes nothing, longer is taken as nearer."""
    verdicts: list[Measure] = [
        functools.cache(functools.partial(_brevity, explorer, action))
        for action, lengths in explorer.animations.items()
        if len(lengths) > 1 and max(lengths) >= LONG_ANIMATION
    ]
    if explorer.root.hint and explorer.root.hint.trial_frames:
        verdicts = [_trial_brevity]
    return (Signal("animation", each, ANIMATION_BELIEF, lambda _: {}) for each in verdicts[:1])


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


def _trial_brevity(node: Node) -> float:
    return -node.hint.trial_frames if node.hint else 0
