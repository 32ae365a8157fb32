"""Requests to an ARC-AGI-3 server: under its rate limit, and patient when it fails."""

import os
import threading
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests

from planner.errors import PlannerError
from planner.worlds.remote.throttle import (
    FIRST_WAIT,
    TRIES,
    TURNED_AWAY,
    Throttle,
    is_loopback,
    never_left,
)

TIMEOUT = 30.0
"""Seconds for the reply to a GET."""
POST_PATIENCE = 4
"""A POST gets this many times as long, as nothing but its reply says for sure what it did."""
GATEWAY_FAULTS = (502, 504)
KEY_MARK = "[key]"


class Unanswered(Exception):
    """The request may or may not have been acted on."""


class CutOff(Unanswered):
    """The line broke, so the server may still be at work on the request."""


class TimedOut(CutOff):
    """We broke it, after a long wait."""


class Answer(NamedTuple):
    status: int
    body: Any


class Server:
    """One server. `rate` is in requests a minute: 0 is no limit, the default on loopback."""

    def __init__(
        self,
        url: str,
        rate: float | None = None,
        timeout: float = TIMEOUT,
        first_wait: float = FIRST_WAIT,
        tries: int = TRIES,
    ) -> None:
        self.url = url.rstrip("/")
        host = _host(url)
        self.throttle = Throttle(host, rate, first_wait, tries)
        self.attempts = self.throttle.attempts
        self.cookies: dict[str, str] = {}
        """They lead to the one back end that knows our card."""
        self._timeout = timeout
        self._lock = threading.Lock()
        self._key = os.environ.get("ARC_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise PlannerError("ARC_API_KEY holds characters that a header cannot carry")
        self._http = requests.Session()
        self._http.trust_env = not is_loopback(host)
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
        try:
            response = self.throttle.send(lambda: self._request(path, body))
        except requests.RequestException as error:
            if not never_left(error):
                kind = TimedOut if isinstance(error, requests.Timeout) else CutOff
                raise kind(type(error).__name__) from None
            if not self.throttle.reached:
                raise PlannerError(f"cannot connect to {self.url}") from None
            raise PlannerError(f"{self.url} keeps failing: no connection") from None
        if response.status_code in TURNED_AWAY:
            raise PlannerError(f"{self.url} keeps failing: HTTP {response.status_code}")
        return self._read(response)

    def hide_key(self, text: str) -> str:
        return text.replace(self._key, KEY_MARK) if self._key else text

    def restore_key(self, text: str) -> str:
        return text.replace(KEY_MARK, self._key)

    def refusal(self, what: str, answer: Answer) -> PlannerError:
        """The server's own words on why it said no. It can quote the key, so that is cut."""
        words = str(answer.body.get("message", "")) if isinstance(answer.body, dict) else ""
        words = " ".join(self.hide_key(words).split())[:200]
        return PlannerError(f"{self.url} refused {what}: HTTP {answer.status} {words}".strip())

    def _request(self, path: str, body: dict[str, Any] | None) -> requests.Response:
        patience = 1 if body is None else POST_PATIENCE
        with self._lock:
            response = self._http.request(
                "GET" if body is None else "POST",
                f"{self.url}/api/{path}",
                json=body,
                cookies=self.cookies,
                timeout=(self._timeout, self._timeout * patience),
                allow_redirects=False,  # A redirect would take the key to another host.
            )
            self.cookies |= response.cookies.get_dict()
            self._http.cookies.clear()
            return response

    def _read(self, response: requests.Response) -> Answer:
        status = response.status_code
        if status >= 500:
            raise (CutOff if status in GATEWAY_FAULTS else Unanswered)(f"HTTP {status}")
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
