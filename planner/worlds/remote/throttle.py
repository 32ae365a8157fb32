"""The pace of requests to one server: under its rate limit, and patient when it turns them away."""

import ipaddress
import threading
import time
from collections.abc import Callable, Iterator

import requests
from urllib3.exceptions import NewConnectionError

from planner.errors import PlannerError

PUBLIC_RATE = 540.0
"""Requests a minute: a tenth under the public server's limit."""
TURNED_AWAY = (429, 503)
"""Statuses which say that the request was not acted on."""
FIRST_WAIT = 0.1
LONGEST_WAIT = 60.0
TRIES = 11
"""Their waits add up to more than the minute over which a server counts requests."""
TRIES_TO_CONNECT = 4
"""An address that has never answered is probably wrong."""


class Throttle:
    """Shared by every thread. `rate` is in requests a minute: 0 is no limit, as on loopback."""

    def __init__(
        self,
        host: str,
        rate: float | None = None,
        first_wait: float = FIRST_WAIT,
        tries: int = TRIES,
    ) -> None:
        if rate is None:
            rate = 0 if is_loopback(host) else PUBLIC_RATE
        if not (rate == 0 or rate >= 1):
            raise PlannerError(f"--rate must be 0, or at least 1, not {rate}")
        self.interval = 60 / rate if rate else 0.0
        self.last_sent = -self.interval
        self.reached = False
        self._first_wait, self._tries = first_wait, tries
        self._gate = threading.Lock()
        """Whoever sleeps with this in hand holds back every other thread."""

    def send(self, request: Callable[[], requests.Response]) -> requests.Response:
        """Repeat `request` while it was surely not acted on. The last try's outcome stands."""
        for attempt in range(1, self._tries):
            try:
                response = self._in_turn(request)
            except requests.RequestException as error:
                if not never_left(error) or (attempt >= TRIES_TO_CONNECT and not self.reached):
                    raise
                asked = 0.0
            else:
                if response.status_code not in TURNED_AWAY:
                    return response
                asked = _retry_after(response)
                response.close()
            self._hold(self._wait(attempt) + asked)
        return self._in_turn(request)

    def attempts(self, most: int | None = None) -> Iterator[int]:
        """Count the tries at one thing, waiting twice as long before each."""
        for attempt in range(most or self._tries):
            if attempt:
                time.sleep(self._wait(attempt))
            yield attempt

    def _wait(self, attempt: int) -> float:
        return min(self._first_wait * 2.0 ** (attempt - 1), LONGEST_WAIT)

    def _hold(self, seconds: float) -> None:
        """Threads that were turned away together wait together, not one after another."""
        began = time.monotonic()
        with self._gate:
            time.sleep(max(began + seconds - time.monotonic(), 0))

    def _in_turn(self, request: Callable[[], requests.Response]) -> requests.Response:
        with self._gate:
            if (wait := self.last_sent + self.interval - time.monotonic()) > 0:
                time.sleep(wait)
            self.last_sent = time.monotonic()
        response = request()
        self.reached = True
        return response


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def never_left(error: requests.RequestException) -> bool:
    reason = getattr(error.args[0], "reason", None) if error.args else None
    return isinstance(error, requests.ConnectTimeout) or isinstance(reason, NewConnectionError)


def _retry_after(response: requests.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return min(float(seconds), LONGEST_WAIT) if seconds.isdecimal() else 0.0
