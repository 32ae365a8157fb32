"""What each colour does to a body that runs into it. The unknown is taken to let it pass."""

import functools
from collections import Counter, defaultdict

import numpy as np

from planner.vision.objects import Column
from planner.vision.sprites import EDGE


class Contacts:
    """A set of colours is a number, with one bit for each. A mover goes by its main colour."""

    def __init__(self) -> None:
        self._free: defaultdict[int, int] = defaultdict(int)
        """Per mover, the colours that it has crossed."""
        self._crossed: defaultdict[int, int] = defaultdict(int)
        """The same, in this level."""
        self._walls: set[tuple[int, int]] = set()
        """Each mover with a set of colours, of which at least one stopped it."""
        self._hazards: set[tuple[int, int]] = set()
        """The same, of which at least one was fatal."""
        self._left: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.loose = 0
        """The colours of things that give way."""
        self.wear = np.arange(EDGE + 1, dtype=np.int8)
        """Per colour, what it has become once a body has been on it."""
        self.wearing = False
        self._trodden: Counter[int] = Counter()

    @property
    def floor(self) -> int:
        """The colour that bodies have walked on most in this level."""
        return max(self._trodden, key=self._trodden.__getitem__, default=0)

    def begin_level(self) -> None:
        self._crossed.clear()
        self._trodden = Counter({self.floor: 0})

    def strange(self, mover: int, colours: int) -> int:
        """Those of `colours` that the mover has never crossed."""
        return colours & ~self._free[mover]

    def stops(self, mover: int, colours: int) -> bool:
        return self._meets(self._walls, mover, colours)

    def kills(self, mover: int, colours: int) -> bool:
        return self._meets(self._hazards, mover, colours)

    def killed(self, mover: int, colours: int) -> None:
        if (suspects := self.strange(mover, colours)) and not self.stops(mover, colours):
            self._hazards.add((mover, suspects))

    def _meets(self, records: set[tuple[int, int]], mover: int, colours: int) -> bool:
        """Whether `colours` hold all that is still suspect in some record."""
        if strange := colours & ~self._free[mover] & ~self.loose:
            for owner, suspects in records:
                if (left := suspects & ~self._free[owner]) and left & strange == left:
                    return True
        return False

    def crossed(self, mover: int, colours: int) -> None:
        self._free[mover] |= colours & ~self.loose
        self._crossed[mover] |= colours & ~self.loose

    def stopped(self, mover: int, colours: int) -> bool:
        """False if no colour can be to blame. An earlier level's floor may be this one's wall."""
        if not (suspects := self.strange(mover, colours) or colours & ~self._crossed[mover]):
            return False
        self._free[mover] &= ~suspects
        self._walls.add((mover, suspects))
        return True

    def left(self, before: Column, after: Column) -> None:
        """The colours of the cells that a body has just left: before it came, and now."""
        outcomes = Counter(zip(before.tolist(), after.tolist(), strict=True))
        changes = {old: new for old, new in outcomes if old != new}
        for old, new in ({old: old for old, _ in outcomes} | changes).items():
            self._left[old][new] += 1
            self._trodden[new] += 1
            usual, count = self._left[old].most_common(1)[0]
            self.wear[old] = usual if count > self._left[old][old] else old
        self.wearing = bool((self.wear != np.arange(EDGE + 1)).any())


def bits(colours: Column) -> int:
    return sum(1 << colour for colour in set(colours.tolist()))


@functools.cache
def members(colours: int) -> list[int]:
    return [colour for colour in range(EDGE + 1) if colours >> colour & 1]
