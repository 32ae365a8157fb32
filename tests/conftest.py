import json
import os
import re
import socket
import textwrap
import threading
from pathlib import Path

import pytest
from command import run_afresh, run_forked

from planner.worlds.catalog.lookup import bundled_games, open_catalog
from planner.worlds.remote.card import Card

CORRIDOR = """
from arcengine import ARCBaseGame, Camera, Level, Sprite


class {name}(ARCBaseGame):
    '''Walk right (ACTION4) to the goal: 2, 3 and 4 steps. ACTION3 walks left.'''

    def __init__(self):
        levels = [
            Level([Sprite([[9]], name="me"), Sprite([[14]], name="goal", x=x)], grid_size=(8, 8))
            for x in (2, 3, 4)
        ]
        super().__init__("{id}", levels, Camera(width=8, height=8), available_actions=[3, 4])

    def step(self):
        me, goal = (self.current_level.get_sprites_by_name(n)[0] for n in ("me", "goal"))
        move = {{3: -1, 4: 1}}.get(self.action.id.value, 0)
{on_step}
        me.set_position(max(0, me.x + move), 0)
        if me.x == goal.x:
            self.next_level()
        self.complete_action()
"""


def games_in(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} does not name a folder of games")
    return open_catalog(Path(os.environ[variable])).newest()


@pytest.fixture(scope="session")
def bundled():
    """The bundled games, in order of id."""
    return bundled_games()


@pytest.fixture(scope="session")
def public_games():
    return games_in("ARC_PUBLIC_GAMES")


@pytest.fixture(scope="session")
def community_games():
    return games_in("ARC_COMMUNITY_GAMES")


@pytest.fixture
def games_dir(tmp_path):
    """The folder that `write_game` fills."""
    folder = tmp_path / "my gämes"
    folder.mkdir()
    return folder


@pytest.fixture
def write_game(games_dir):
    """Write a game and return it: `source`, or a corridor that runs `on_step` in each step."""

    def write(game_id="walk-v1", source=None, on_step="", **metadata):
        name, _, version = game_id.partition("-")
        folder = games_dir / name / version
        folder.mkdir(parents=True, exist_ok=True)
        on_step = textwrap.indent(textwrap.dedent(on_step), " " * 8)
        source = source or CORRIDOR.format(name=name.capitalize(), id=name, on_step=on_step)
        (folder / f"{name}.py").write_text(textwrap.dedent(source), encoding="utf-8")
        metadata = {"game_id": game_id, "baseline_actions": [4, 3, 2], **metadata}
        (folder / "metadata.json").write_text(json.dumps(metadata), encoding="utf-8")
        return open_catalog(games_dir).find(game_id)

    return write


@pytest.fixture
def toy(write_game):
    """Write one of the games in drawing.py."""
    return lambda source: write_game("toy-v1", source)


@pytest.fixture
def cli(tmp_path):
    """Run the real command in `tmp_path`, and check its exit code unless `code` is None."""

    def run(*arguments, code=0, env=None):
        words = list(map(str, arguments))
        done = run_afresh(words, tmp_path, env) if env else run_forked(words, tmp_path)
        assert "Traceback" not in done.stderr, done.stderr
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def closed_url():
    """A loopback port that we hold and never listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def stay_on_loopback(monkeypatch, closed_url):
    """Should anything try to download a game, it meets a closed local port."""
    monkeypatch.setenv("ARC_BASE_URL", closed_url)
    monkeypatch.delenv("ARC_API_KEY", raising=False)


@pytest.fixture(autouse=True)
def no_card_is_kept_alive():
    """A card that a test leaves open has a thread, which would make every later fork unsafe."""
    yield
    for thread in threading.enumerate():
        if isinstance(card := getattr(getattr(thread, "_target", None), "__self__", None), Card):
            card._closed.set()
            thread.join(1)


def pytest_collection_modifyitems(items):
    """A test's own server or browser runs in threads, which no fork of the planner touches."""
    quiet = pytest.mark.filterwarnings("ignore:.*is multi-threaded, use of fork:DeprecationWarning")
    helpers = re.compile(r"(?m)^(from|import) (loopback|report_browser|dask_cluster)\b")
    hosts = {path for path in {item.path for item in items} if helpers.search(path.read_text())}
    for item in items:
        if item.path in hosts:
            item.add_marker(quiet)
    items.sort(key=lambda item: item.path in hosts)  # Some of those threads outlive their test.
