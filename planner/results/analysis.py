"""What went wrong in a play, and where: each action beside the best that is known."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from planner.engine.analysis.adviser import Adviser
from planner.errors import PlannerError
from planner.files import Paths
from planner.results import account_words as words
from planner.results.account import Account, Loss
from planner.results.jobs import Jobs, Progress
from planner.results.judgements import Judgement, Judgements, played, save_judgements
from planner.results.review import Review, review, share_shortest, sources_in
from planner.results.run_names import name_runs
from planner.results.solution import Record, Solution, StoredAction
from planner.worlds.catalog.lookup import open_catalog, short_id
from planner.worlds.supervision import Ended

STEPS = 200_000
"""For each level."""


class Position(Judgement):
    """The game after `step` actions of a level. `best` is RESET where starting over is best."""

    step: int
    played: StoredAction | None
    """The play's next action. None where it ends."""
    lost: int | None
    """What that action lost. A stretch that is not judged has it all on its first action."""


class LevelAnalysis(Record):
    game_id: str
    play: int
    level: int
    cleared: bool
    actions: int
    shortest: int | None
    """The fewest actions known to clear the level. None if no route is known."""
    to_go: int | None
    lost: int
    """The sum of `losses`, and also `actions + to_go - shortest`."""
    is_floor: bool
    """Whether the play ends where no way on is known, so that it may have lost more."""
    summary: str
    mistakes: tuple[str, ...]
    """The costliest of the losses, in words."""
    losses: tuple[Loss, ...]
    positions: tuple[Position, ...]
    fatal_action: int | None
    """The first, from 1, after which it is proved that only undo or RESET can save the level."""
    is_fatal_proved: bool
    """Whether it is also known that no earlier action was fatal."""


@dataclass
class Analysis:
    levels: list[LevelAnalysis] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line for each play that had to be left out."""


def analyse(
    run_dir: Path | str,
    games_dir: Path | str | None = None,
    *,
    game: str | None = None,
    play: int | None = None,
    level: int | None = None,
    against: Paths = (),
    steps: int = STEPS,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """Judge each action of the chosen plays, and keep the result for `waste` and the report.

    The runs in `against` lend their routes, which helps where the search finds none.
    """
    if steps < 1:
        raise PlannerError(f"--steps must be a number above 0, not {steps}")
    found, workers = Analysis(), Jobs(jobs, progress)
    sources = sources_in([Path(run_dir)], found.problems)
    chosen = [s for s in sources if _is_chosen(s.solution, game, play, level)]
    if not (chosen or found.problems):
        raise PlannerError(f"{run_dir} holds no such play, or it never came to that level")
    sources += sources_in(name_runs(against).values(), found.problems)
    plays, known = review(chosen, sources, open_catalog(games_dir), workers, found.problems)
    ends = workers.each(
        "Analysing plays", partial(_judge, steps, level), plays, heard=partial(_keep, found)
    )
    share_shortest(known)
    for end in ends:
        solution, (judged, notes) = end.item.source.solution, end.result or ({}, [])
        accounts = end.item.accounts()
        found.levels += [_describe(solution, number, accounts[number]) for number in judged]
        found.notes += [f"{solution.name}: {note}" for note in notes]
    return found


def _judge(steps: int, level: int | None, play: Review) -> tuple[Judgements, list[str]]:
    """With notes. It runs the game in this process."""
    solution, judged = play.source.solution, {}
    adviser = Adviser(play.game, solution.seed)
    for index, conduct in enumerate(play.conduct):
        if conduct.route and level in (None, index + 1):
            route, is_beaten = conduct.route, conduct.is_beaten
            positions = [route[:done] for done in range(len(route) + (not is_beaten))]
            likely = play.best_routes[index : index + 1]
            advice = adviser.advise(
                solution.routes[:index], positions, [route] * is_beaten, steps, likely
            )
            judged[index + 1] = [
                Judgement(distance=each.distance, certainty=each.certainty, best=each.best)
                for each in advice
            ]
    return judged, list(adviser.notes)


def _keep(found: Analysis, end: Ended[Review, tuple[Judgements, list[str]]]) -> None:
    """At once, so that an interrupt loses only the plays that are at work."""
    play, problem = end.item, end.problem
    if end.result:
        play.judged = {**play.judged, **end.result[0]}
        try:
            save_judgements(play.source.path, play.game, play.source.solution, play.judged)
        except PlannerError as error:
            problem = str(error)
    found.problems += [f"{play.source.solution.name}: {problem}"] if problem else []


def _is_chosen(solution: Solution, game: str | None, play: int | None, level: int | None) -> bool:
    names = solution.game_id.casefold(), short_id(solution.game_id)
    is_game = game is None or game.strip().casefold() in names
    return is_game and play in (None, solution.play) and (level or 1) <= len(played(solution))


def _describe(play: Solution, level: int, account: Account) -> LevelAnalysis:
    actions, lost = [*account.conduct.route, None], [*account.each, None]
    positions = (
        Position(
            step=step,
            distance=here.distance,
            certainty=here.certainty,
            best=account.best_at(step),
            played=actions[step],
            lost=lost[step],
        )
        for step, here in enumerate(account.judged)
    )
    mistakes = (
        f"{words.name_actions(account, loss)} {words.describe_loss(account, loss)}"
        for loss in words.worth_naming(account)
    )
    fatal, is_fatal_proved = words.fatal_action(account)
    return LevelAnalysis(
        game_id=play.game_id,
        play=play.play,
        level=level,
        cleared=level <= len(play.levels),
        actions=len(account.conduct.route),
        shortest=account.shortest,
        to_go=account.to_go,
        lost=account.lost,
        is_floor=account.is_floor,
        summary=words.describe_total(account),
        mistakes=tuple(mistakes),
        losses=tuple(account.losses),
        positions=tuple(positions),
        fatal_action=fatal,
        is_fatal_proved=is_fatal_proved,
    )
