"""A throttle under the toolkit's own requests.

The toolkit and the Agents framework try each request once, and most of them before any agent
exists. One 429 there loses a game or the whole run. They take no session or hook, so the throttle
goes into `requests` itself, where it touches requests to the ARC-AGI-3 API alone.
"""

import functools
import re
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from requests import PreparedRequest, RequestException, Response
from requests.adapters import HTTPAdapter

from planner.worlds.remote.client import POST_PATIENCE, TIMEOUT
from planner.worlds.remote.throttle import Throttle, never_left

API_PATH = re.compile(r"/api/(games|scorecard|cmd)(/|$)")
SERVER_FAULTS = (500, 502, 504)
SEND_OPTIONS = ("stream", "timeout", "verify", "cert", "proxies")
"""Those of `HTTPAdapter.send`, in order."""


class _Latest(threading.local):
    unanswered = False
    under_way = False


_latest = _Latest()
_throttle_for: Callable[[str | None], Throttle]
_installed: list[Callable[..., Response]] = []


def throttle_toolkit(rate: float | None) -> None:
    """From now on, pace this process's requests to each ARC server at `rate` a minute."""
    global _throttle_for
    _throttle_for = functools.cache(lambda host: Throttle(host, rate))
    if HTTPAdapter.send not in _installed:
        _installed.append(_around(HTTPAdapter.send))  # Another library may have wrapped it.
        HTTPAdapter.send = _installed[-1]  # type: ignore[method-assign]


def _around(plain: Callable[..., Response]) -> Callable[..., Response]:
    @functools.wraps(plain)
    def send(self: HTTPAdapter, request: PreparedRequest, *args: Any, **options: Any) -> Response:
        # We may be both inside and outside another library's wrapper. One throttle is enough.
        if _latest.under_way or not _is_for_arc(request):
            return plain(self, request, *args, **options)
        options |= zip(SEND_OPTIONS, args, strict=False)
        options["timeout"] = TIMEOUT * (1 if request.method == "GET" else POST_PATIENCE)
        _latest.under_way = True
        try:
            return _throttled(request, functools.partial(plain, self, request, **options))
        finally:
            _latest.under_way = False

    return send


def _is_for_arc(request: PreparedRequest) -> bool:
    """Other services have such paths too. The toolkit sends a key, unless it is asking for one."""
    path = urlsplit(request.url or "").path
    return bool(API_PATH.search(path)) and (
        "X-API-Key" in request.headers or path.endswith("/anonkey")
    )


def _throttled(request: PreparedRequest, once: Callable[[], Response]) -> Response:
    throttle = _throttle_for(urlsplit(request.url or "").hostname)
    _latest.unanswered = True
    response = _read(throttle, once) if request.method == "GET" else throttle.send(once)
    _latest.unanswered = not response.ok and "NOT_STARTED" not in response.text
    return response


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
