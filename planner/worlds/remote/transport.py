"""A throttle under the toolkit's own requests.

The toolkit and the Agents framework try each request once, and most of them before any agent
exists. One 429 there loses a game or the whole run. They take no session or hook, so the throttle
goes into `requests` itself, where it touches the paths of the ARC-AGI-3 API alone.
"""

import functools
import re
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from requests import PreparedRequest, RequestException, Response
from requests.adapters import HTTPAdapter

from planner.worlds.remote.client import TIMEOUT
from planner.worlds.remote.throttle import Throttle, never_left

API_PATH = re.compile(r"/api/(games|scorecard|cmd)(/|$)")
SERVER_FAULTS = (500, 502, 504)

_plain_send = HTTPAdapter.send


class _Latest(threading.local):
    unanswered = False


_latest = _Latest()


def throttle_toolkit(rate: float | None) -> None:
    """From now on, pace this process's requests to each ARC server at `rate` a minute."""
    throttle_for = functools.cache(lambda host: Throttle(host, rate))

    def send(adapter: HTTPAdapter, request: PreparedRequest, **options: Any) -> Response:
        url = urlsplit(request.url or "")
        if not API_PATH.search(url.path):
            return _plain_send(adapter, request, **options)
        options["timeout"] = TIMEOUT
        once = functools.partial(_plain_send, adapter, request, **options)
        throttle = throttle_for(url.hostname)
        _latest.unanswered = True
        response = _read(throttle, once) if request.method == "GET" else throttle.send(once)
        _latest.unanswered = not response.ok and "NOT_STARTED" not in response.text
        return response

    HTTPAdapter.send = send  # type: ignore[method-assign, assignment]


def unanswered() -> bool:
    """Whether this thread's latest request failed on the way, rather than in the game.

    The toolkit returns None for both.
    """
    return _latest.unanswered


def _read(throttle: Throttle, request: Callable[[], Response]) -> Response:
    """A GET changes nothing, so it is repeated after any fault of a server that is there."""
    for _ in throttle.attempts():
        try:
            if (response := throttle.send(request)).status_code not in SERVER_FAULTS:
                return response
        except RequestException as error:
            if never_left(error):
                raise
    return throttle.send(request)
