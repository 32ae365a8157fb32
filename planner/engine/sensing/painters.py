"""Finds the functions that only paint, so that a step which is not drawn can leave them out.

Many games build their sprites anew in every step, from variables that say the same more briefly.
"""

import functools
from collections.abc import Sequence

import numpy as np

from planner.compiler.errors import Raised, Refusal
from planner.engine.sensing.counters import Counters
from planner.engine.sensing.roles import assign_roles
from planner.engine.sensing.samples import Samples
from planner.engine.sensing.sensor import Flags
from planner.worlds.simulator.skipping import UNDRAWN_STEPS, Profile, apply_skipping

LEAST_SHARE, LEAST_GAIN, LEAST_EFFORT = 0.06, 0.05, 40
LEAST_SAVING = 0.35
"""Of a step's effort. A smaller one is not worth the risk of leaving out a rule."""
MOST_TRIALS, LINES, LINE_LENGTH, COST_EVERY = 12, 3, 30, 5


def skip_painters(samples: Samples, counters: Counters, profiles: Sequence[Profile]) -> Flags:
    """Gives the variables that are then no longer kept up."""
    test = _Test(samples, counters)
    painted, apply = (
        np.zeros(0, np.bool_),
        functools.partial(apply_skipping, samples.stage, profiles),
    )
    total = max([profile.effort for profile in profiles], default=0)
    costly = [
        each
        for each in profiles
        if not each.skipped_in and LEAST_SHARE * total < each.effort < total
    ]
    least = usual = test.effort()
    for profile in sorted(costly, key=lambda profile: -profile.effort)[:MOST_TRIALS]:
        if least < LEAST_EFFORT:
            break
        profile.skipped_in = UNDRAWN_STEPS
        apply()
        effort = test.effort()
        stale = test.stale_variables() if effort < least * (1 - LEAST_GAIN) else painted[:0]
        # What changes nothing in the samples may be waiting for something rare, such as a win.
        is_painter = stale.sum() > painted.sum() and test.can_do_without(stale)
        if is_painter and assign_roles(samples, counters, stale, False).trusts_memory:
            painted, least = stale, effort
        else:
            profile.skipped_in = 0
    if least > usual * (1 - LEAST_SAVING):
        painted = painted[:0]
        for profile in costly:
            profile.skipped_in = 0
    apply()
    return painted


class _Test:
    def __init__(self, samples: Samples, counters: Counters) -> None:
        self._samples, self._stage, self._cost = samples, samples.stage, samples.cost
        self._shown, self._looks = ~counters.mask, samples.looks(counters.mask)
        self._lines = [line[-LINE_LENGTH:] for line in samples.long_lines(counters.alive, LINES)]
        hashes, alive = samples.values().hashes, np.flatnonzero(counters.alive)
        changed = hashes[alive] != hashes[samples.before[alive]]
        self._events = np.unique(alive[changed.argmax(axis=0)[changed.any(axis=0)]]).tolist()
        """For each variable, a step that changes it."""
        self._lines += [[int(samples.before[each]), each] for each in self._events]
        rated = [sample for line in self._lines for sample in line[::COST_EVERY]]
        self._costs = {sample: samples.cost_of(sample) for sample in rated}

    def effort(self) -> float:
        """Of the mean undrawn step, or infinite if one goes wrong."""
        stage, (first, *rest) = self._stage, self._lines[0]
        stage.load(self._samples.snapshots[first])
        began = stage.effort
        try:
            goes_on = all(
                self._samples.goes_on(stage.step(self._samples.actions[s], False)) for s in rest
            )
        except Refusal:
            goes_on = False
        return (stage.effort - began) / max(len(rest), 1) if goes_on else np.inf

    def stale_variables(self) -> Flags:
        """Empty unless a drawn step after undrawn ones shows the right frame."""
        samples, readings, played = self._samples, [], []
        try:
            for first, *rest in self._lines:
                self._stage.load(samples.snapshots[first])
                for sample in rest:
                    if not self._holds(sample):
                        return np.zeros(0, np.bool_)
                    readings.append(samples.sensor.read())
                    played.append(sample)
        except Refusal:
            return np.zeros(0, np.bool_)
        found: Flags = (
            samples.sensor.values(readings).hashes != samples.values().hashes[played]
        ).any(axis=0)
        return found

    def can_do_without(self, stale: Flags) -> bool:
        """Whether neither the rest of a step nor the win check reads them."""
        samples, stage = self._samples, self._stage
        for sample in [*self._events, *self._lines[0][1::2]]:
            cost, before = samples.cost_of(sample), samples.snapshots[samples.before[sample]]
            stage.load(before)
            with samples.sensor.unset(stale):
                try:
                    seen = stage.step(samples.actions[sample], draw=False)
                    is_alike = samples.goes_on(seen) and self._cost() == cost
                except (Raised, Refusal):
                    is_alike = False
                finally:
                    stage.load(before)
            if not is_alike:
                return False
        return True

    def _holds(self, sample: int) -> bool:
        samples, stage, action = self._samples, self._stage, self._samples.actions[sample]
        if self._looks[sample] != self._looks[samples.before[sample]]:
            here, seen = stage.save(), stage.step(action)
            if not samples.goes_on(seen) or (seen.grid != samples.grids[sample])[self._shown].any():
                return False
            stage.load(here)
        goes_on = samples.goes_on(stage.step(action, draw=False))
        return goes_on and (sample not in self._costs or self._costs[sample] == self._cost())
