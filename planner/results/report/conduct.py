"""What the page is told about a level in which every action counted."""

from collections.abc import Sequence
from typing import Any

from planner.results import account_words as words
from planner.results.account import Account, Cause
from planner.results.judgements import played
from planner.results.report.entry import ReportedGame

REASONING_LIMIT, SHORTEST_REASONING = 2_000_000, 200
"""In characters: for a whole play, and the least to which one action's is cut."""


def describe_conduct(entry: ReportedGame, level: int) -> dict[str, Any]:
    """What was lost, how far the goal was, and why each action on the reel was sent."""
    if (account := entry.accounts.get(level)) is None:
        return {}
    reel = entry.reels[level - 1]
    shown = range(reel.skipped, reel.skipped + reel.actions)
    before = sum(map(len, played(entry.solution)[: level - 1]))

    def on_reel(texts: Sequence[str]) -> list[str]:
        return [texts[before + index] if before + index < len(texts) else "" for index in shown]

    room = max(REASONING_LIMIT // max(sum(map(bool, entry.reasoning)), 1), SHORTEST_REASONING)
    reasoning = [text[:room] + "…" * (len(text) > room) for text in on_reel(entry.reasoning)]
    return {
        "account": _account(account, shown),
        "advice": _advice(account, shown) or None,
        "intent_track": _track(on_reel(entry.solution.intents)),
        "reasoning_track": _track(reasoning),
    }


def _account(account: Account, shown: range) -> dict[str, Any]:
    by_cause = {cause: account.lost_by(cause) for cause in Cause}
    by_cause[Cause.DETOUR] += by_cause.pop(Cause.NOT_JUDGED)
    mistakes = (
        vars(loss)
        | {"name": words.name_actions(account, loss), "text": words.describe_loss(account, loss)}
        for loss in words.worth_naming(account)
    )
    losses = (v for v in account.losses if v.last > shown.start and v.first <= shown.stop)
    return {
        "actions": len(account.conduct.route),
        "shortest": account.shortest,
        "lost": account.lost,
        "is_floor": account.is_floor,
        "by_cause": by_cause,
        "summary": words.describe_total(account),
        "fatal": words.describe_fatal(*words.fatal_action(account)) if account.judged else "",
        "mistakes": list(mistakes),
        "losses": [(loss.first, loss.last, loss.lost, loss.cause) for loss in losses],
        "waste_track": _track(account.waste[shown.start : shown.stop]),
    }


def _advice(account: Account, shown: range) -> list[dict[str, Any]]:
    positions = enumerate(account.judged[shown.start : shown.stop + 1], shown.start)
    return [
        here.but(best=account.best_at(step)[: words.MOST_BEST]).model_dump(mode="json")
        for step, here in positions
    ]


def _track(labels: Sequence[str]) -> dict[str, Any] | None:
    """A label for each action of a reel, as an index into the few distinct ones."""
    codes = {name: code for code, name in enumerate(dict.fromkeys(labels))}
    return {"names": list(codes), "codes": [codes[name] for name in labels]} if any(codes) else None
