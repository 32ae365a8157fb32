"""The options of the commands that can work on a server."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Option

from planner.errors import PlannerError
from planner.results.layout import card_figure
from planner.worlds.remote.card import Card
from planner.worlds.remote.client import Server
from planner.worlds.remote.throttle import PUBLIC_RATE

Url = Annotated[
    str | None,
    Option("--url", metavar="URL", help="Use this server's games. The key comes from ARC_API_KEY."),
]
Rate = Annotated[
    float | None,
    Option(
        metavar="N",
        help="Requests a minute to --url; 0 is no limit.",
        show_default=f"{PUBLIC_RATE:.0f}; 0 on loopback",
    ),
]


def open_server(url: str | None, rate: float | None, games_dir: Path | None) -> Server | None:
    if url is not None and games_dir is not None:
        raise PlannerError("give --games-dir or --url, not both")
    if url is None:
        return None
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A card must not be abandoned.
    return Server(url, rate)


def card_line(card: Card) -> str:
    return card_figure(card.total) if card.total else f"scorecard {card.id} gave no figures"
