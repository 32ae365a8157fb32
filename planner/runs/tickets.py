"""The file in a run folder through which another command can take over an open scorecard."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from planner.files import read_json, replacing, validate
from planner.worlds.remote.card import Card, Ticket

LIMIT_MB = 1


def ticket_path(out: Path, card: Card) -> Path:
    return out / f"card-{quote(card.id, safe='')}.json"


def save_ticket(out: Path, card: Card) -> Path:
    """Only its owner may read it, as it holds cookies."""
    path = ticket_path(out, card)
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text(card.ticket().model_dump_json() + "\n", encoding="utf-8")
    return path


def takeover(card: Card, out: Path, arguments: Sequence[object] = ()) -> str:
    """How to go on with a card that is still open. `arguments` go to `planner play`."""
    path = ticket_path(out, card)
    words = ["--url", card.server.url, "--card", path if path.exists() else card.id, *arguments]
    return f"within 15 minutes, use planner play {shlex.join(map(str, words))}"


def load_ticket(typed: str) -> Ticket:
    """From a card file, or from a bare id, which is enough for a server with one back end."""
    if not typed.casefold().endswith(".json"):
        return validate(Ticket, {"card_id": typed.strip()}, Path("--card"))
    return validate(Ticket, read_json(Path(typed), LIMIT_MB), Path(typed))
