"""Looks for crashes on purpose, shortens the paths to them, and confirms each on a fresh game."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import product

from planner.actions import CLICK, RESET, SIZE, UNDO, Action, Observation, Route, Status
from planner.checking.entry import EnteredLevel, FreshPlay
from planner.checking.shrinking import shrink
from planner.checking.watch import HANG, Crash, Watch
from planner.worlds.simulator.selfcheck import random_action
from planner.worlds.simulator.stage import Tier

RIM = [Action(CLICK, x, y) for x, y in product((0, SIZE // 2, SIZE - 1), repeat=2)]
"""The corners, the middle of each edge, and the centre."""
LONGEST_PLAY = 2500
"""Actions in which a clock must run out, to be seen to."""
DEATHS = 10
"""In one play: more than a game has lives."""
BURST, FRUITLESS_BURSTS = 12, 60
ODD = 0.15
"""The share of a burst's moves that are resets, undos or clicks on the rim."""
SHRINK_STEPS = 4000
PLAINER = 4
"""Moves tried, each repeated, in place of a mixed path to a crash."""


class _OutOfTime(Exception):
    pass


def hunt(entry: EnteredLevel, watch: Watch, win: Route, seconds: float) -> None:
    """Leaves what it finds with `watch`. `win` clears the level, or is empty."""
    hunter = _Hunter(entry, watch, watch.clock.now() + seconds)
    with suppress(_OutOfTime):
        for way in [win] if win else watch.seen.ways:
            hunter.play(way)
        hunter.open_oddly()
        hunter.stall()
        hunter.stray_from(win)
        hunter.repeat_each_move()
    watch.look_away()
    if hunter.wins and not win:
        watch.seen.win = _shrink_win(entry, min(hunter.wins, key=len))


def confirmed(entry: EnteredLevel, watch: Watch, win: Route) -> list[Crash]:
    """One crash for each cause among the suspects, with the fewest actions found."""
    crashes: dict[tuple[str, str], Crash] = {}
    suspects = sorted(watch.seen.suspects.values(), key=lambda crash: len(crash.actions))
    if win and RESET.id not in watch.hanging:
        suspects.append(Crash((*win, RESET), ""))
    for suspect in suspects:
        if suspect.error == HANG or not suspect.actions:
            crashes.setdefault(suspect.site, suspect)
        elif (crash := _replay(entry, watch, suspect.actions)) and crash.site not in crashes:
            short = _replay(entry, watch, _shrink_crash(entry, watch, crash))
            crashes[crash.site] = short if short and short.site == crash.site else crash
    return list(crashes.values())


class _Hunter:
    def __init__(self, entry: EnteredLevel, watch: Watch, deadline: float) -> None:
        self._stage = stage = watch.follow(entry.simulate(Tier.EVERY_FRAME))
        self._lines, self._deadline, self._rng = watch.seen.lines, deadline, random.Random(0)
        self._clock = watch.clock
        offered = stage.start.available
        self._keys = [Action(number) for number in offered if number not in (0, CLICK)]
        self._rim = RIM if CLICK in offered else []
        self._odd = [RESET, *[UNDO] * (UNDO.id in offered)]
        self._finds = [(stage.save(), stage.start)]
        """The states in which a line first ran."""
        self.wins: list[Route] = []

    def open_oddly(self) -> None:
        """Each key and each click on the rim, twice, and with resets and undos round it."""
        for move in [*self._keys, *self._rim]:
            self.play([move, move, *self._odd[::-1], move])
        self.play([*self._odd[::-1], RESET])

    def stall(self) -> None:
        """Play on without winning until the clock and the lives run out, and on after that."""
        self._outlast(lambda seen: random_action(seen, self._rng))

    def repeat_each_move(self) -> None:
        for move in [*self._keys, *self._rim[:1]]:
            self._outlast(lambda _, move=move: move, LONGEST_PLAY // 4)  # type: ignore[misc]

    def stray_from(self, win: Route) -> None:
        """Short bursts from along the winning path, and from wherever a new line has run."""
        self._stage.restart()
        for action in win[:-1]:
            seen = self._step(action)
            self._finds.append((self._stage.save(), seen))
        fruitless = 0
        while fruitless < FRUITLESS_BURSTS + len(win):
            known = len(self._lines)
            snapshot, seen = self._rng.choice(self._finds)
            self._stage.load(snapshot)
            for _ in range(BURST):
                if self._is_over(seen := self._step(self._odd_move(seen))):
                    break
            fruitless = 0 if len(self._lines) > known else fruitless + 1

    def _odd_move(self, seen: Observation) -> Action:
        if seen.status is Status.DEAD:
            return RESET
        if self._rng.random() < ODD:
            return self._rng.choice(self._rng.choice([self._odd, self._rim or self._odd]))
        return random_action(seen, self._rng)

    def _outlast(self, choose: Callable[[Observation], Action], most: int = LONGEST_PLAY) -> None:
        stage, deaths = self._stage, 0
        stage.restart()
        seen = stage.start
        for _ in range(most):
            before = stage.save()
            after = self._step(RESET if seen.status is Status.DEAD else choose(seen))
            if self._is_over(after):
                stage.load(before)
                continue
            seen, deaths = after, deaths + (after.status is Status.DEAD)
            if deaths > DEATHS:
                return

    def play(self, actions: Iterable[Action]) -> None:
        self._stage.restart()
        for action in actions:
            if (seen := self._step(action)).status is Status.DEAD:
                seen = self._step(RESET)
            if self._is_over(seen):
                return

    def _step(self, action: Action) -> Observation:
        if self._clock.now() > self._deadline:
            raise _OutOfTime
        known = len(self._lines)
        seen = self._stage.step(action)
        if seen.levels > self._stage.start.levels:
            self.wins.append(self._stage.path)
        if len(self._lines) > known and not self._is_over(seen):
            self._finds.append((self._stage.save(), seen))
        return seen

    def _is_over(self, seen: Observation) -> bool:
        left = seen.levels != self._stage.start.levels
        return left or seen.status in (Status.RAISED, Status.WON)


def _replay(entry: EnteredLevel, watch: Watch, actions: Route) -> Crash | None:
    play = FreshPlay(entry)
    for count, action in enumerate(actions, 1):
        try:
            play.step(action)
        except (Exception, SystemExit) as error:
            return watch.crash(actions[:count], error)
    return None


def _shrink_crash(entry: EnteredLevel, watch: Watch, crash: Crash) -> Route:
    stage, path = entry.simulate(Tier.PLAIN), crash.actions

    def until_crash(trial: Route) -> Route | None:
        stage.restart()
        for count, action in enumerate(trial, 1):
            if stage.step(action).status is Status.RAISED:
                return trial[:count] if watch.crash((), watch.error).site == crash.site else None
        return None

    # A clock runs out whatever is played, and one move repeated is easier to read.
    repeats = (until_crash((move,) * len(path)) for move, _ in Counter(path).most_common(PLAINER))
    return shrink(next(filter(None, repeats), path), until_crash, SHRINK_STEPS)


def _shrink_win(entry: EnteredLevel, path: Route) -> Route:
    stage = entry.simulate(Tier.FAST)

    def until_win(trial: Route) -> Route | None:
        stage.restart()
        for count, action in enumerate(trial, 1):
            if (seen := stage.step(action, draw=False)).levels > stage.start.levels:
                return trial[:count]
            if seen.status is Status.RAISED:
                break
        return None

    return shrink(path, until_win, SHRINK_STEPS // 4)
