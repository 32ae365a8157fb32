"""An account in sentences, which the commands and the report share."""

from planner.actions import Route
from planner.engine.analysis.advice import Certainty
from planner.results.account import IN_PLACE, Account, Cause, Loss
from planner.results.tables import counted

MOST_BEST, MOST_MISTAKES = 3, 5
WHAT_HAPPENED = {
    Cause.NO_EFFECT: "nothing changed",
    Cause.LOOP: "the play came back to an earlier frame",
    Cause.FAILED_ATTEMPT: "the attempt ended in a death or a reset",
    Cause.DETOUR: "the way on was longer than it had to be",
    Cause.NOT_JUDGED: "it is not known which of them are to blame",
}


def describe_lost(lost: int, actions: int, is_floor: bool) -> str:
    return f"{'At least ' * is_floor}{lost:,} of {counted(actions, 'action')} lost"


def describe_total(account: Account) -> str:
    lost = describe_lost(account.lost, len(account.conduct.route), account.is_floor)
    if not (shortest := account.shortest):
        return f"{lost}. No way through this level is known, so only plain waste is counted."
    best = (
        f"{shortest:,} is {'proved shortest' if account.is_shortest_proved else 'the best known'}"
    )
    if account.conduct.is_beaten:
        return f"{lost}: {best}."
    to_go = f"{'at least ' * account.is_floor}{account.to_go:,}"
    return f"{lost}: {best}, and the play ends with {to_go} to go."


def worth_naming(account: Account) -> list[Loss]:
    """The costliest losses, and the costliest that one action bears alone."""
    ranked = account.costliest()
    single = [loss for loss in ranked if loss.first == loss.last and loss.lost > 1]
    return list(dict.fromkeys(ranked[:MOST_MISTAKES] + single[:1]))


def name_actions(account: Account, loss: Loss) -> str:
    if loss.first == loss.last:
        return f"Action {loss.first:,} ({account.conduct.route[loss.first - 1]})"
    return f"Actions {loss.first:,} to {loss.last:,}"


def describe_loss(account: Account, loss: Loss) -> str:
    """What follows `name_actions`."""
    best = account.best_at(loss.first - 1)
    is_other = best and account.conduct.route[loss.first - 1] not in best
    where = "" if loss.first == loss.last else f" at action {loss.first:,}"
    advice = f" Best{where} was {name_choice(best)}." if is_other else ""
    is_fatal = loss.first == loss.last == fatal_action(account)[0]
    cause = "it led to a dead end" if is_fatal else WHAT_HAPPENED[loss.cause]
    has_inner = loss.cause in (Cause.FAILED_ATTEMPT, Cause.NOT_JUDGED) and any(
        mark in IN_PLACE for mark in account.waste[loss.first : loss.last]
    )
    apart = ", besides the loops and idle actions among them" * has_inner
    return f"lost {loss.lost:,}{apart}: {cause}.{advice}"


def name_choice(best: Route) -> str:
    return " or ".join(map(str, best[:MOST_BEST]))


def fatal_action(account: Account) -> tuple[int | None, bool]:
    """The first that is proved to lead to a dead end, and whether none before it can have."""
    dead = (n for n, here in enumerate(account.judged) if here.certainty is Certainty.DEAD_END)
    fatal = next(dead, None) or None
    return fatal, all(here.distance for here in account.judged[:fatal])


def describe_fatal(action: int | None, is_proved: bool) -> str:
    if action is None:
        return "No action was fatal." if is_proved else "No action is proved fatal."
    doubt = "" if is_proved else "; an earlier one may be to blame"
    return (
        f"After action {action} the level could not be won without undo or reset (proved{doubt})."
    )
