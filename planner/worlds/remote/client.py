"""Requests to an ARC-AGI-3 server: under its rate limit, and patient when it fails."""

import ipaddress
import os
import threading
import time
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import NewConnectionError

from planner.errors import PlannerError

PUBLIC_RATE = 540.0
"""Requests a minute: a tenth under the public server's limit."""
TURNED_AWAY = (429, 503)
"""Statuses which say that the request was not acted on."""
LONGEST_WAIT = 60.0


class Unanswered(Exception):
    """The request may or may not have been acted on."""


class Answer(NamedTuple):
    status: int
    body: Any


class Server:
    """One server. `rate` is in requests a minute: 0 is no limit, the default on loopback."""

    def __init__(
        self,
        url: str,
        rate: float | None = None,
        timeout: float = 30.0,
        first_wait: float = 0.1,
        tries: int = 10,
    ) -> None:
        self.url = url.rstrip("/")
        local = _is_loopback(_host(url))
        if rate is None:
            rate = 0 if local else PUBLIC_RATE
        if not (rate == 0 or rate >= 1):
            raise PlannerError(f"--rate must be 0, or at least 1, not {rate}")
        self.interval = 60 / rate if rate else 0.0
        self.last_sent = -self.interval
        self._timeout, self._first_wait, self._tries = timeout, first_wait, tries
        self._reached = False
        self._lock = threading.Lock()
        self._key = os.environ.get("ARC_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise PlannerError("ARC_API_KEY holds characters that a header cannot carry")
        self._http = requests.Session()  # Its cookies keep a play on one back end.
        self._http.trust_env = not local
        if self._key:
            self._http.headers["X-API-Key"] = self._key

    def ask(self, path: str, body: dict[str, Any] | None = None) -> Answer:
        """Send a request that is safe to repeat, until it is answered."""
        for _ in self.attempts():
            try:
                return self.send(path, body)
            except Unanswered as error:
                cause = error
        raise PlannerError(f"{self.url} keeps failing: {cause}")

    def send(self, path: str, body: dict[str, Any] | None = None) -> Answer:
        """GET, or POST `body`. Repeats the request only when it was surely not acted on."""
        for attempt in self.attempts():
            try:
                response = self._request(path, body)
            except requests.RequestException as error:
                if not _never_left(error):
                    raise Unanswered(type(error).__name__) from None
                if attempt >= 3 and not self._reached:
                    raise PlannerError(f"cannot connect to {self.url}") from None
                cause = "no connection"
                continue
            self._reached = True
            if response.status_code not in TURNED_AWAY:
                return self._read(response)
            cause = f"HTTP {response.status_code}"
            if (seconds := response.headers.get("Retry-After", "")).isdecimal():
                time.sleep(min(int(seconds), LONGEST_WAIT))
        raise PlannerError(f"{self.url} keeps failing: {cause}")

    def attempts(self) -> Iterator[int]:
        """Count the tries at one thing, waiting twice as long before each."""
        for attempt in range(self._tries):
            if attempt:
                time.sleep(min(self._first_wait * 2 ** (attempt - 1), LONGEST_WAIT))
            yield attempt

    def refusal(self, what: str, answer: Answer) -> PlannerError:
        """The server's own words on why it said no. It can quote the key, so that is cut."""
        words = str(answer.body.get("message", "")) if isinstance(answer.body, dict) else ""
        if self._key:
            words = words.replace(self._key, "[key]")
        words = " ".join(words.split())[:200]
        return PlannerError(f"{self.url} refused {what}: HTTP {answer.status} {words}".strip())

    def _request(self, path: str, body: dict[str, Any] | None) -> requests.Response:
        with self._lock:
            if (wait := self.last_sent + self.interval - time.monotonic()) > 0:
                time.sleep(wait)
            self.last_sent = time.monotonic()
            return self._http.request(
                "GET" if body is None else "POST",
                f"{self.url}/api/{path}",
                json=body,
                timeout=self._timeout,
                allow_redirects=False,  # A redirect would take the key to another host.
            )

    def _read(self, response: requests.Response) -> Answer:
        status = response.status_code
        if status >= 500:
            raise Unanswered(f"HTTP {status}")
        if status == 401:
            raise PlannerError(f"{self.url} wants a valid key in ARC_API_KEY")
        try:
            return Answer(status, response.json())
        except ValueError:
            if status == 200:
                raise Unanswered("the reply is not JSON") from None
            return Answer(status, {})


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise PlannerError(f"{url!r} is not a URL such as http://127.0.0.1:8001")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _never_left(error: requests.RequestException) -> bool:
    reason = getattr(error.args[0], "reason", None) if error.args else None
    return isinstance(error, requests.ConnectTimeout) or isinstance(reason, NewConnectionError)
