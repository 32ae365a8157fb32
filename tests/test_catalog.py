"""Finding games: on disk by the names people type, and through the toolkit's download."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import planner
from planner.runs.selection import select_games
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.toolkit import arc_agi


@pytest.mark.parametrize("typed", ["walk", "WALK", " Walk-V2 ", "walk-v2"])
def test_ids_as_people_type_them(write_game, games_dir, typed):
    write_game("walk-v2", date_downloaded="2026-04-01T00:00:00")
    write_game("walk-v9", date_downloaded="2026-01-01T00:00:00Z")
    games, problems = select_games([typed, "walk"], games_dir)
    assert ([game.id for game in games], problems) == (["walk-v2"], [])


def test_games_lists_the_bundled_ones_with_par(cli, bundled):
    listing = cli("games").stdout
    assert all(game.id in listing for game in bundled)
    assert "par" in listing and "human" not in listing


def test_a_folder_without_games_is_refused(games_dir):
    with pytest.raises(planner.PlannerError, match="no games in"):
        select_games([], games_dir)


class Asked(list):
    pages: dict[str, str]


@pytest.fixture
def shop(write_game, monkeypatch, tmp_path):
    """A loopback server that offers one game for download. Yields the paths asked for."""
    asked = Asked()
    asked.pages = pages = {
        "/api/games/anonkey": json.dumps({"api_key": "key"}),
        "/api/games": json.dumps([{"game_id": "walk-v1"}]),
        "/api/games/walk": json.dumps({"game_id": "walk-v1", "baseline_actions": [4, 3, 2]}),
        "/api/games/walk-v1/source": write_game().source.read_text(),
    }

    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path in pages else 404)
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

    with HTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("ARC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("OPERATION_MODE", "competition")
        monkeypatch.chdir(tmp_path)
        yield asked
        server.shutdown()


def test_a_missing_game_is_downloaded_once(shop, tmp_path):
    (game,), _ = select_games(["WALK"], None)
    assert game.source == tmp_path / "environment_files/walk/v1/walk.py"
    shop.clear()
    assert select_games(["walk"], None) == ([game], [])
    assert shop == []
    assert "does not offer it" in select_games(["nope"], None)[1][0]


def test_games_dir_and_bundled_games_never_go_online(shop, games_dir, bundled):
    assert "no game 'nope'" in select_games(["nope"], games_dir)[1][0]
    assert select_games([bundled[0].id], None) == (bundled[:1], [])
    assert shop == []


def test_no_network_is_said_in_a_line(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert "cannot download it: no network" in select_games(["zz99"], None)[1][0]


def test_a_failed_download_leaves_nothing_and_is_tried_again(shop, tmp_path):
    source = shop.pages.pop("/api/games/walk-v1/source")
    assert "404" in select_games(["walk"], None)[1][0]
    assert not (tmp_path / "environment_files").exists()
    shop.pages["/api/games/walk-v1/source"] = source
    (game,), _ = select_games(["walk"], None)
    game.source.unlink()  # As the toolkit's own failed downloads leave it.
    assert select_games(["walk"], None)[0][0].source.read_text() == source


@pytest.mark.parametrize("undated", ["walk-v1", "walk-v3"])
def test_a_version_with_no_date_is_the_newest_as_in_the_toolkit(write_game, games_dir, undated):
    write_game("walk-v2", date_downloaded="2020-04-01T00:00:00Z")
    write_game(undated)
    offline = arc_agi.Arcade(
        operation_mode=arc_agi.OperationMode.OFFLINE, environments_dir=str(games_dir)
    )
    assert planner.list_games(games_dir)[0].id == offline.make("walk").info.game_id == undated


def test_an_unknown_game_may_be_one_with_damaged_metadata(games_dir):
    (games_dir / "metadata.json").write_text('{"game_id": "walk-v1",}')
    with pytest.raises(planner.PlannerError, match=r"no game 'walk'.*json is not valid"):
        open_catalog(games_dir).find("walk")
