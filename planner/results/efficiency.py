"""How many of a play's actions were lost in each level, by cause."""

from dataclasses import dataclass, field
from pathlib import Path

from planner.files import Paths
from planner.results.account import Account, Cause, Loss
from planner.results.jobs import Jobs, Progress
from planner.results.review import review, sources_in
from planner.results.run_names import name_runs
from planner.results.solution import Solution
from planner.results.waste import Waste
from planner.worlds.catalog.lookup import open_catalog


@dataclass(frozen=True)
class LevelWaste:
    game_id: str
    play: int
    level: int
    cleared: bool
    actions: int
    no_effect: int
    loop: int
    failed_attempt: int
    shortest: int | None
    """The fewest actions known to clear the level. None if no route is known."""
    detour: int
    """What the rest of the last attempt lost."""
    lost: int
    """The sum of the four causes, and also `actions + to_go - shortest`."""
    to_go: int | None
    is_floor: bool
    """Whether the play ends where no way on is known, so that it may have lost more."""
    is_analysed: bool
    losses: tuple[Loss, ...]


@dataclass(frozen=True)
class WastedStep:
    game_id: str
    play: int
    level: int
    step: int
    """The action's number in its level, from 1."""
    action: str
    waste: Waste


@dataclass
class Efficiency:
    levels: list[LevelWaste] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each play that had to be left out."""
    steps: list[WastedStep] = field(default_factory=list)


def waste(
    run_dir: Path | str,
    games_dir: Path | str | None = None,
    against: Paths = (),
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Efficiency:
    """Replay each play and count what it lost. It searches nothing.

    The shortest routes are those that a merge of `run_dir` and the runs in `against` would give,
    or that `analyse` has found for any of them.
    """
    catalog, found = open_catalog(games_dir), Efficiency()
    plays = sources_in([Path(run_dir)], found.problems)
    others = sources_in(name_runs(against).values(), found.problems)
    for each in review(plays, others, catalog, Jobs(jobs, progress), found.problems)[0]:
        play = each.source.solution
        for level, account in each.accounts().items():
            found.levels.append(_row(play, level, account))
            marked = enumerate(zip(account.conduct.route, account.waste, strict=True), 1)
            found.steps += [
                WastedStep(play.game_id, play.play, level, number, str(action), mark)
                for number, (action, mark) in marked
                if mark is not Waste.NONE
            ]
    return found


def _row(play: Solution, level: int, account: Account) -> LevelWaste:
    return LevelWaste(
        game_id=play.game_id,
        play=play.play,
        level=level,
        cleared=level <= len(play.levels),
        actions=len(account.conduct.route),
        no_effect=account.lost_by(Cause.NO_EFFECT),
        loop=account.lost_by(Cause.LOOP),
        failed_attempt=account.lost_by(Cause.FAILED_ATTEMPT),
        shortest=account.shortest,
        detour=account.lost_by(Cause.DETOUR, Cause.NOT_JUDGED),
        lost=account.lost,
        to_go=account.to_go,
        is_floor=account.is_floor,
        is_analysed=bool(account.judged),
        losses=tuple(account.losses),
    )
