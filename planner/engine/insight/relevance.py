"""Finds out from a playtest which slots of a game's state matter.

Three kinds do not. *Clocks* run through the same values in every play: step budgets and their
bars. *Histories* only ever get appended to. *Leftovers* differ between states that look alike and
then behave alike.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise, takewhile

from planner.actions import Action
from planner.engine.insight.playtest import Playtest, Sample, Value, keys_of
from planner.engine.insight.state_key import SPRITES, prefixes

MOST_TRIALS, TRIAL_LENGTH = 16, 10
CLOCK_VALUES = 5
LARGEST_IDLE = 400
"""A slot that did not change in the playtest is hashed only if it takes so few bytes."""
LIST_HEADER = 5

type Walks = Sequence[Sequence[Sample]]


class Relevance:
    """`changing` names the attributes that the game's code can change during a level."""

    def __init__(self, test: Playtest, changing: Collection[str], trust_costs: bool) -> None:
        self._test = test
        samples = [*(sample for walk in test.walks for sample in walk), *test.fans()]
        self._samples = samples if trust_costs else [s._replace(cost=0) for s in samples]
        slots = {slot for sample in samples for slot in sample.slots}
        self.varied = {slot for slot in slots if len(_values(slot, samples)) > 1}
        self.clocks = {slot for slot in self.varied if _is_clock(slot, test.walks)}
        histories = {slot for slot in self.varied if _is_history(slot, test.walks)}
        self.ignored = self.clocks | histories | self._leftovers(histories)
        self._respect_costs()
        idle = {
            slot
            for slot in slots - self.varied
            if slot.rpartition(".")[2] in changing and _size(test.first, slot) <= LARGEST_IDLE
        }
        self.kept = {
            slot
            for slot in self.varied | idle
            if not slot.startswith(SPRITES) and self.ignored.isdisjoint(prefixes(slot))
        }

    def _leftovers(self, histories: set[str]) -> set[str]:
        harmless: Counter[str] = Counter()
        harmful: list[set[str]] = []
        for differing, one, other in self._lookalikes():
            if self._behave_alike(one, other):
                harmless.update(differing)
            else:
                harmful.append(differing)
        blame = Counter(slot for differing in harmful for slot in differing)
        leftovers = set(harmless)
        for differing in harmful:
            if differing <= leftovers and not differing & histories:
                leftovers.remove(max(sorted(differing), key=lambda s: blame[s] / harmless[s]))
        return leftovers

    def _lookalikes(self) -> list[tuple[set[str], Sample, Sample]]:
        """Pairs with the same frame and clocks, and the slots that differ: two of each kind."""
        kinds = defaultdict(list)
        for group in _groups(self._samples, lambda s: (s.seen.grid.tobytes(), _of(s, self.clocks))):
            for one, other in pairwise(group):
                if differing := _differing(one, other, self.varied):
                    kinds[frozenset(differing)].append((differing, one, other))
        pairs = [kind[turn] for turn in (0, -1) for kind in kinds.values() if len(kind) > -turn]
        return pairs[:MOST_TRIALS]

    def _behave_alike(self, one: Sample, other: Sample) -> bool:
        rng, keys = self._test.rng, keys_of(one.seen)
        played = [sample.action for walk in self._test.walks for sample in walk[1:]]
        actions = rng.sample(keys, len(keys))
        actions += rng.sample(played, min(len(played), TRIAL_LENGTH - len(keys)))
        pairs = zip(self._frames(one, actions), self._frames(other, actions), strict=False)
        return all(ours == theirs for ours, theirs in pairs)

    def _frames(self, at: Sample, actions: Sequence[Action]) -> list[bytes]:
        self._test.stage.load(at.snapshot)
        shown = takewhile(bool, map(self._test.step, actions))
        return [seen.grid.tobytes() for seen in shown if seen]

    def _respect_costs(self) -> None:
        """What the win check asks for is state, however much it resembles a clock."""
        for slot in sorted(self.ignored, key=lambda s: (len(_values(s, self._samples)), s)):
            without = self._confusion(self.varied - self.ignored)
            if not without:
                return
            if self._confusion(self.varied - self.ignored | {slot}) <= without // 4:
                self.ignored.remove(slot)

    def _confusion(self, slots: set[str]) -> int:
        """How often samples that agree in `slots` are at different distances from the win."""
        groups = _groups(self._samples, lambda sample: _of(sample, slots))
        return sum(len({sample.cost for sample in group}) - 1 for group in groups)


def _values(slot: str, samples: Iterable[Sample]) -> set[Value | None]:
    return {sample.slots.get(slot) for sample in samples}


def _size(sample: Sample, slot: str) -> int:
    return sum(map(len, sample.slots.get(slot, ())))


def _of(sample: Sample, slots: set[str]) -> tuple[Value | None, ...]:
    return tuple(map(sample.slots.get, slots))


def _differing(one: Sample, other: Sample, slots: set[str]) -> set[str]:
    return {slot for slot in slots if one.slots.get(slot) != other.slots.get(slot)}


def _groups(samples: Iterable[Sample], key: Callable[[Sample], object]) -> list[list[Sample]]:
    groups = defaultdict(list)
    for sample in samples:
        groups[key(sample)].append(sample)
    return list(groups.values())


def _changes(slot: str, walk: Sequence[Sample]) -> list[tuple[Value, Value, Action]]:
    steps = ((a.slots.get(slot, ()), b.slots.get(slot, ()), b.action) for a, b in pairwise(walk))
    return [(old, new, action) for old, new, action in steps if old != new]


def _is_clock(slot: str, walks: Walks) -> bool:
    """Whether all walks take the slot through the same values, in the same order."""
    ticks = [_changes(slot, walk) for walk in walks]
    earliest = {walks[0][0].slots.get(slot, ()): -1}
    for changes in ticks:
        for index, (_, new, _) in enumerate(changes):
            earliest[new] = min(index, earliest.get(new, index))
    every = [change for changes in ticks for change in changes]
    backward = sum(earliest[new] < earliest[old] for old, new, _ in every)
    walks_through = Counter(value for walk in walks for value in _values(slot, walk))
    shared = sum(walks_through[new] > 1 for _, new, _ in every)
    # A budget may be refilled, but a sprite that comes round again is on patrol.
    refills = 0 if slot.startswith(SPRITES) else len(every) // 10
    return (
        len(earliest) >= CLOCK_VALUES
        and backward <= refills
        and shared >= 0.6 * len(every)
        and len(earliest) <= 2 * max(map(len, ticks))
        and len({action for _, _, action in every}) > 1
    )


def _is_history(slot: str, walks: Walks) -> bool:
    """Whether the slot is a list that is often appended to, and otherwise only emptied."""
    changes = [change for walk in walks for change in _changes(slot, walk)]
    bodies = [(b"".join(old)[LIST_HEADER:], b"".join(new)[LIST_HEADER:]) for old, new, _ in changes]
    appended = sum(new.startswith(old) and new != old for old, new in bodies)
    emptied = sum(not new for _, new in bodies)
    return (
        all(value.startswith(b"[") for _, new, _ in changes for value in new)
        and appended > sum(map(len, walks)) / 6
        and appended > 1.5 * emptied
        and appended + emptied >= 0.9 * len(changes)
    )
