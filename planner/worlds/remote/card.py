"""A server's games, and one scorecard on it."""

import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from planner.errors import PlannerError
from planner.worlds.catalog.lookup import short_id
from planner.worlds.remote.client import Answer, Server

IDLE_SECONDS = 300.0
"""A third of the time after which a server closes an idle card."""


class Tally(NamedTuple):
    """Where a play stands, by the server's count."""

    actions: int
    levels: int
    state: str


def find_remote_games(server: Server, names: Sequence[str] = ()) -> list[str]:
    """Full ids of the named games, or of all. A name is a full id or the part before the dash."""
    answer = server.ask("games")
    if answer.status != 200:
        raise server.refusal("to list its games", answer)
    try:
        ids = sorted(str(game["game_id"]) for game in answer.body)
    except (LookupError, TypeError):
        raise PlannerError(f"{server.url} is not an ARC-AGI-3 server") from None
    if unsafe := [i for i in ids if not re.fullmatch(r"\w[\w.-]{0,99}", i)]:
        raise PlannerError(f"{server.url} lists a game id that cannot name a folder: {unsafe[0]!r}")
    if not ids:
        raise PlannerError(f"{server.url} has no games")
    found = []
    for name in names:
        matches = [i for i in ids if name.strip().casefold() in (i.casefold(), short_id(i))]
        if not matches:
            raise PlannerError(f"{server.url} has no game {name!r}; it has {', '.join(ids[:30])}")
        found += matches
    return list(dict.fromkeys(found)) or ids


def _open_card(server: Server, tags: Sequence[str]) -> str:
    answer = server.ask("scorecard/open", {"tags": ["agent", "arc-planner", *tags]})
    if answer.status != 200 or "card_id" not in answer.body:
        raise server.refusal("a scorecard", answer)
    return str(answer.body["card_id"])


class Card:
    """An open scorecard. Close it once the results are saved; a `with` block does so."""

    def __init__(
        self,
        server: Server,
        tags: Sequence[str],
        card_id: str | None = None,
        idle: float = IDLE_SECONDS,
    ) -> None:
        """Open a new card, or take over the open one with `card_id`."""
        self.server = server
        self.id = card_id or _open_card(server, tags)
        answer = server.ask(f"scorecard/{quote(self.id, safe='')}")
        if answer.status not in (200, 403):
            raise server.refusal("to show the scorecard", answer)
        self.competition = answer.status == 403
        self.score: float | None = None
        """The card's total, once closed."""
        self.runs: dict[str, dict[str, Any]] = {}
        """Each play's figures by its guid, once closed. Empty if the closing reply never came."""
        self._game_id: str | None = None
        self._closed = threading.Event()
        if not self.competition:
            threading.Thread(target=self._keep_alive, args=(idle,), daemon=True).start()

    def __enter__(self) -> "Card":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open_play(self, game_id: str) -> dict[str, Any]:
        """Start a new play and return its first reply. A repeat only adds an empty play."""
        answer = self.server.ask("cmd/RESET", {"card_id": self.id, "game_id": game_id})
        if answer.status == 400 and self.competition:
            raise PlannerError(
                f"{game_id} cannot be opened: competition rules allow one opening, "
                "even if its reply is lost"
            )
        if answer.status != 200:
            raise self.server.refusal(f"to open {game_id}", answer)
        self._game_id = game_id
        return dict(answer.body)

    def tally(self, game_id: str, guid: str) -> Tally | None:
        """None under competition rules, which hide an open card."""
        if self.competition:
            return None
        answer = self.server.ask(f"scorecard/{self.id}/{game_id}")
        if answer.status != 200:
            raise self.server.refusal("to show the scorecard", answer)
        card = answer.body["cards"][game_id]
        plays = [i for i, known in enumerate(card.get("guids", ())) if known == guid]
        play = plays[-1] if plays else -1
        return Tally(card["actions"][play], card["levels_completed"][play], card["states"][play])

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        # A card closes once, so read it first in case the closing reply is lost.
        for path, body in (f"scorecard/{self.id}", None), ("scorecard/close", {"card_id": self.id}):
            with suppress(PlannerError):  # The server closes an idle card itself.
                self._read(self.server.ask(path, body))

    def _read(self, answer: Answer) -> None:
        if answer.status != 200:
            return
        self.score = answer.body["score"]
        for game in answer.body["environments"]:
            for run in game["runs"]:
                self.runs[run.get("guid", "")] = run

    def _keep_alive(self, idle: float) -> None:
        """Only play counts as activity. An empty play is free, as a game scores its best."""
        while not self._closed.wait(idle / 4):
            if self._game_id and time.monotonic() - self.server.last_sent > idle:
                with suppress(PlannerError):  # The next real request will report it.
                    self.open_play(self._game_id)
