"""Games that judge an arrangement only while a submit action plays it out."""

from collections.abc import Callable
from itertools import pairwise

from planner.actions import CLICK, Action
from planner.engine.insight.clicks import sprite_clicks
from planner.engine.insight.playtest import Playtest, keys_of

LEAST_FRAMES = 3
MOST_CLICKS = 80
MOST_CANDIDATES = 4


def find_submit(test: Playtest, probe: Callable[[Action], int]) -> Action | None:
    """An animated action during which the win check moves, where no other action moves it.

    `probe` gives the cost of the check as an action's animation ends.
    """
    moved = [(a, b) for walk in test.walks for a, b in pairwise(walk) if a.cost != b.cost]
    movers = {after.action for _, after in moved}
    # A submit may leave its verdict behind in the state, but unlike a move it shows nothing new.
    if len(movers) > 1 or (moved and all((a.seen.grid != b.seen.grid).sum() > 2 for a, b in moved)):
        return None
    for action in _animated(test):
        verdicts = set()
        for sample in (sample for walk in test.walks for sample in walk[::4]):
            test.stage.load(sample.snapshot)
            verdicts.add(probe(action) - sample.cost)
        if movers <= {action} and (len(verdicts) > 1 or _only_plays(test, action)):
            return action
    return None


def _animated(test: Playtest) -> list[Action]:
    """The actions with the longest animations in the middle of a walk."""
    at = test.middles[0]
    test.stage.load(at.snapshot)
    actions = keys_of(at.seen)
    if CLICK in at.seen.available:
        actions += test.stage.run(sprite_clicks, test.stage.game)[:MOST_CLICKS]
    frames = {action: seen.frames for action in actions if (seen := test.play(at, action))}
    ranked = sorted(frames, key=frames.__getitem__, reverse=True)
    return [action for action in ranked[:MOST_CANDIDATES] if frames[action] >= LEAST_FRAMES]


def _only_plays(test: Playtest, action: Action) -> bool:
    """Whether a key shows a long animation and then leaves things much as they were."""
    shown = [(at.seen, test.play(at, action)) for at in test.middles]
    return action.id != CLICK and all(
        after is None
        or (after.frames >= 3 * LEAST_FRAMES and (after.grid != before.grid).mean() < 0.05)
        for before, after in shown
    )
