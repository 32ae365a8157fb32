"""The toolkit's real server on 127.0.0.1, and a proxy in front of it that fails on purpose."""

import http.client
import logging
import random
import threading
from collections import Counter
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from unittest import mock

from werkzeug.serving import make_server

from planner.worlds.toolkit import arc_agi

FAULTS = ("429", "500", "dropped", "lost")


@contextmanager
def real_server(games_dir, competition=False, **options):
    """Run `Arcade.listen_and_serve` on a free port, and stop it after. Yields (url, arcade)."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    quiet = logging.Logger("server")
    quiet.addHandler(logging.NullHandler())
    with mock.patch.dict("os.environ", OPERATION_MODE="offline"):
        arcade = arc_agi.Arcade(
            operation_mode=arc_agi.OperationMode.OFFLINE,
            environments_dir=str(games_dir),
            logger=quiet,
        )
    started = Queue()

    def run(app, host, port):  # Flask's own `run` cannot be stopped.
        server = make_server(host, port, app, threaded=True)
        started.put(server)
        server.serve_forever(0.01)

    options |= {"host": "127.0.0.1", "port": 0, "competition_mode": competition}
    with mock.patch("flask.Flask.run", run):
        threading.Thread(target=arcade.listen_and_serve, kwargs=options, daemon=True).start()
        server = started.get(timeout=30)
    try:
        yield f"http://127.0.0.1:{server.port}", arcade
    finally:
        server.shutdown()


def at_random(rate, seed, faults=FAULTS):
    """A rule that faults a share of all requests, each kind equally."""
    rng = random.Random(seed)
    return lambda path: rng.choice(faults) if rng.random() < rate else None


def on_commands(faults):
    """A rule that faults game commands by number. The opening RESET is number 0."""
    numbers = iter(range(10**9))
    return lambda path: faults.get(next(numbers)) if "/cmd/" in path else None


class Late:
    """A fault: the client gets "504", "dropped" or "silence". The server hears at `land`."""

    def __init__(self, shown):
        self._shown, self._held = shown, Queue()

    def hold(self, relay, body):
        self._held.put((relay, body))
        if self._shown == "504":
            relay.send_error(504)
        elif self._shown == "silence":
            relay.rfile.read()  # Until the client hangs up.

    def land(self):
        relay, body = self._held.get(timeout=60)
        relay.forward(body)


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.rule(self.path)
        self.server.faults[fault] += 1
        if fault == "dropped":
            return
        if isinstance(fault, Late):
            return fault.hold(self, body)
        if fault and fault.isdigit():
            return self.send_error(int(fault))
        status, content = self.forward(body)
        if fault != "lost":
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def forward(self, body):
        with closing(http.client.HTTPConnection(self.server.upstream)) as upstream:
            upstream.request(self.command, self.path, body, dict(self.headers))
            reply = upstream.getresponse()
            return reply.status, reply.read()

    do_GET = do_POST = relay

    def log_message(self, *_):
        pass


@contextmanager
def faulty_proxy(url, rule):
    """`rule(path)` names each request's fault, or None. Yields (url, count of each fault)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Relay) as proxy:
        proxy.upstream, proxy.rule, proxy.faults = url.removeprefix("http://"), rule, Counter()
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", proxy.faults
        finally:
            proxy.shutdown()
