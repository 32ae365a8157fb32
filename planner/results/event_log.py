"""The event logs of the duck harness, `GAME_pN_events.jsonl`, put as the toolkit's replies."""

import re
from pathlib import Path
from typing import Any

NAME = re.compile(r"(.+?)_p\d+_events\b")
CLICK_SHOWN = re.compile(r"MOUSE\(row=(\d+), ?col=(\d+)\)")
THINKING = re.compile(r"^\[THINKING\]\n(.*?)(?=^\[[A-Z ]+(?::[^\]\n]*)?\]$|\Z)", re.M | re.S)


def as_reply(event: dict[str, Any], path: Path) -> dict[str, Any] | None:
    """None unless it is such a log's first frame, or one of its actions."""
    if "action_display" not in event:
        return None
    is_opening = event.get("action_num") == 0 or event.get("type") == "initial"
    named = NAME.match(path.name)
    click = CLICK_SHOWN.fullmatch(str(event["action_display"]).strip())
    cell = {"x": click[2], "y": click[1]} if click else None
    return {
        "game_id": event.get("game_id") or (named and named[1]),
        "action_input": {"id": "RESET" if is_opening else event.get("action_name"), "data": cell},
        "frame": event.get("board"),
        "score": event.get("score"),
        "state": event.get("state"),
        "full_reset": is_opening,
    }


def thinking_in(event: dict[str, Any]) -> str:
    """What the model thought in one turn, without its prompts and its tools' output."""
    transcript = event.get("transcript")
    return "\n".join(THINKING.findall(transcript)).strip() if isinstance(transcript, str) else ""
