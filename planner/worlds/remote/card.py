"""A server's games, and one scorecard on it."""

import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, NamedTuple
from urllib.parse import quote

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints

from planner.errors import PlannerError
from planner.worlds.catalog.lookup import GameId, short_id
from planner.worlds.remote.client import Answer, Server

IDLE_SECONDS = 300.0
"""A third of the time after which a server closes an idle card."""
LIFE = timedelta(hours=24)
"""The server closes a card this long after it was opened, and its figures are then lost to us."""
TIME_TO_CLOSE = timedelta(minutes=10)

type Cookie = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[ -~]*$")]


class ServerCount(NamedTuple):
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


@dataclass(frozen=True)
class CardTotal:
    """A closed card's own figure."""

    id: str
    score: float
    games: int
    """How many the mean covers. A competition card counts every game on the server."""
    competition: bool = False


class Ticket(BaseModel):
    """All that is needed to take over an open card."""

    card_id: str = Field(min_length=1)
    url: str | None = None
    cookies: dict[Cookie, Cookie] = {}
    opened: AwareDatetime | None = None
    plays: dict[GameId, str] = {}
    """The guid of each game that was opened on it."""


def _open_card(server: Server, tags: Sequence[str], competition: bool) -> Ticket:
    # The toolkit's server takes even `"competition_mode": false` for a yes.
    mode = {"competition_mode": True} if competition else {}
    opened = datetime.now(UTC)
    answer = server.ask("scorecard/open", {"tags": ["agent", "arc-planner", *tags], **mode})
    if answer.status != 200 or "card_id" not in answer.body:
        raise server.refusal("a scorecard", answer)
    return Ticket(card_id=str(answer.body["card_id"]), opened=opened)


class Card:
    """An open scorecard. Close it once the results are saved.

    A `with` block does so, except that an exception leaves a competition's card open.
    """

    def __init__(
        self,
        server: Server,
        tags: Sequence[str],
        ticket: Ticket | None = None,
        idle: float = IDLE_SECONDS,
        competition: bool = False,
    ) -> None:
        """Open a new card, or take over that of `ticket`. `competition` insists on those rules."""
        self.server = server
        ticket = ticket or _open_card(server, tags, competition)
        if ticket.url not in (None, server.url):
            raise PlannerError(f"scorecard {ticket.card_id} is on {ticket.url}, not {server.url}")
        server.cookies |= {name: server.restore_key(v) for name, v in ticket.cookies.items()}
        self.id = ticket.card_id
        self._path = f"scorecard/{quote(self.id, safe='')}"
        answer = server.ask(self._path)
        if answer.status not in (200, 403):
            raise server.refusal("to show the scorecard", answer)
        self.competition = answer.status == 403
        if competition and not self.competition:
            raise PlannerError(f"scorecard {self.id} is not under competition rules")
        self._opened = ticket.opened or _opening_time(answer)
        self.plays = dict(ticket.plays)
        """The guid of each game's latest play."""
        self.is_open = True
        """Until the server has said otherwise."""
        self.total: CardTotal | None = None
        """Known once closed."""
        self.runs: dict[str, dict[str, Any]] = {}
        """Each play's figures by its guid, once closed. Empty if the server never gave them."""
        self._game_id: str | None = None
        self._closed = threading.Event()
        if not self.competition:
            threading.Thread(target=self._keep_alive, args=(idle,), daemon=True).start()

    def __enter__(self) -> "Card":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None or not self.competition:  # To close that would forfeit the games left.
            self.close()

    def ticket(self) -> Ticket:
        """A cookie can hold the API key, which is never stored."""
        cookies = {name: self.server.hide_key(v) for name, v in self.server.cookies.items()}
        return Ticket(
            card_id=self.id,
            url=self.server.url,
            cookies=cookies,
            opened=self._opened,
            plays=self.plays,
        )

    def seconds_left(self) -> float:
        """For play, before the card must be closed."""
        return (self._opened + LIFE - TIME_TO_CLOSE - datetime.now(UTC)).total_seconds()

    def require_time(self) -> None:
        if self.seconds_left() <= 0:
            raise PlannerError(f"scorecard {self.id} is at the end of its 24 hours")

    def open_play(self, game_id: str) -> dict[str, Any]:
        """Start a new play and return its first reply. A repeat only adds an empty play."""
        self.require_time()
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

    def tally(self, game_id: str, guid: str) -> ServerCount | None:
        """None under competition rules, which hide an open card."""
        if self.competition:
            return None
        answer = self.server.ask(f"{self._path}/{game_id}")
        if answer.status != 200:
            raise self.server.refusal("to show the scorecard", answer)
        try:
            plays = _plays(answer.body, game_id)
            return dict(plays).get(guid, plays[-1][1])
        except (LookupError, TypeError):
            raise PlannerError(f"the server's scorecard shows no play of {game_id}") from None

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        # A card closes once, and that reply may be lost. The toolkit's server shows a card only
        # while it is open, and competition rules only once it is closed, so ask at both times.
        self._read(self._path)
        status = self._read("scorecard/close", {"card_id": self.id})
        self.is_open = status not in (200, 404)
        if status != 200 and (self.competition or not self.is_open):
            shown = self._read(self._path)
            self.is_open &= shown not in (200, 404)

    def missing_score(self) -> list[str]:
        """The problem to report after `close`, if there is one."""
        if self.total:
            return []
        if self.is_open:
            return [f"scorecard {self.id} has no score, as the server did not close it"]
        return [f"scorecard {self.id} is closed, but the server no longer shows its score"]

    def _read(self, path: str, body: dict[str, Any] | None = None) -> int | None:
        """Keep the figures in a reply. Returns its status, or None if none came."""
        try:
            answer = self.server.ask(path, body)
        except PlannerError:
            return None
        if answer.status == 200:
            self._keep_figures(answer)
        return answer.status

    def _keep_figures(self, answer: Answer) -> None:
        games = answer.body["environments"]
        self.total = CardTotal(self.id, answer.body["score"], len(games), self.competition)
        for game in games:
            for run in game["runs"]:
                self.runs[run.get("guid", "")] = run

    def _keep_alive(self, idle: float) -> None:
        """Only play counts as activity. An empty play is free, as a game scores its best."""
        while not self._closed.wait(idle / 4):
            if self._game_id and time.monotonic() - self.server.throttle.last_sent > idle:
                with suppress(PlannerError):  # The next real request will report it.
                    self.open_play(self._game_id)


def _opening_time(answer: Answer) -> datetime:
    """The public server tells a card's age. The toolkit's does not, so the card is taken as new."""
    try:
        return datetime.fromisoformat(answer.body["open_at"]).astimezone(UTC)
    except (LookupError, TypeError, ValueError):
        return datetime.now(UTC)


def _plays(body: Any, game_id: str) -> list[tuple[str, ServerCount]]:
    """A game's plays, oldest first, each with its guid."""
    if "cards" in body:  # The toolkit's server does not answer as the API's manual says.
        card = body["cards"][game_id]
        tallies = map(ServerCount, card["actions"], card["levels_completed"], card["states"])
        return list(zip(card["guids"], tallies, strict=False))
    runs = [run for game in body["environments"] if game["id"] == game_id for run in game["runs"]]
    return [(r["guid"], ServerCount(r["actions"], r["levels_completed"], r["state"])) for r in runs]
