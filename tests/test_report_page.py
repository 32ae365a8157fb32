"""The report in headless Chromium."""

import json
import shutil

import numpy as np
import pytest
from arc_agi.rendering import frame_to_rgb_array
from par_runs import save_first_contact, save_par, save_run
from pars import PAR_ROUTES, keys
from playwright.sync_api import expect, sync_playwright

from planner import report
from planner.findings import Stop
from planner.results.report import reel
from planner.worlds.catalog.lookup import find_game
from planner.worlds.toolkit import LocalSession

CELL_COLOURS = """() => {
    const context = document.querySelector(".screen").getContext("2d");
    const { data } = context.getImageData(0, 0, 768, 768);
    const start = (cell) => 4 * (768 * (12 * (cell >> 6) + 2) + 12 * (cell % 64) + 2);
    return JSON.stringify(Array.from({ length: 4096 }, (_, cell) =>
        [...data.subarray(start(cell), start(cell) + 3)]));
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def mixed_report(tmp_path_factory):
    run = tmp_path_factory.mktemp("run")
    save_par(run, "lamp-v1")
    save_par(run, "maze-v1", levels=3, stop=Stop.OUT_OF_TIME, detail="812 states, depth 19")
    save_first_contact(run)
    [file] = report(run, run / "report.html").files
    return file


@pytest.fixture
def visit(browser):
    """Open a report offline. A script error, or a request for anything else, fails the test."""
    contexts, faults = [], []

    def open_page(file, address="", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(file.as_uri()) or faults.append(r.url))
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def screen(page):
    return np.array(json.loads(page.evaluate(CELL_COLOURS))).reshape(64, 64, 3)


def colours_after(name, actions):
    session = LocalSession(find_game(name))
    for action in actions:
        session.step(action)
    return frame_to_rgb_array(0, session.last.grid, scale=1)


def test_the_overview_keeps_kinds_of_result_apart(visit, mixed_report):
    first_contact, replayed = visit(mixed_report).locator(".group").all()
    expect(first_contact.locator(".badge")).to_have_text(["api access", "first-contact"])
    expect(replayed.locator(".badge")).to_have_text(["frames access", "replayed"])
    expect(replayed.locator(".tile b")).to_have_text(["80.00", "7 / 8", "57", "0"])
    expect(replayed.locator(".bars span")).to_have_text(["2", "2", "3", "3", "8", "12", "27", "31"])
    expect(replayed.locator(".bars .ours")).to_have_count(7)
    expect(replayed.locator(".scatter circle")).to_have_count(7)
    expect(replayed).not_to_contain_text("human")


def test_stepping_and_scrubbing_show_the_games_own_frames(visit, mixed_report):
    page = visit(mixed_report)
    page.get_by_role("heading", name="Maze").click()
    expect(page.locator(".why")).to_contain_text("level 4 was not clearedThe time ran out.812")
    expect(page.locator(".position")).to_have_text("0 / 8")
    page.keyboard.press("]")
    expect(page.locator(".position")).to_have_text("0 / 12")
    first, second, *_ = PAR_ROUTES["maze-v1"]
    for move, played in [
        (lambda: page.keyboard.press("ArrowRight"), 1),
        (lambda: page.locator(".scrub").fill("9"), 9),
        (lambda: page.keyboard.press("ArrowLeft"), 8),
        (page.get_by_label("Step back").click, 7),
        (page.locator(".graph .ours").nth(3).click, 3),
    ]:
        move()
        assert np.array_equal(screen(page), colours_after("maze", first + second[:played]))
    expect(page.locator(".action")).to_have_text("ACTION2 · down")


def test_playing_runs_on_through_the_levels(visit, mixed_report):
    page = visit(mixed_report, "#lamp-v1/3")
    page.locator(".speed").select_option("16")
    page.keyboard.press("Space")
    expect(page.locator(".action")).to_have_text("ACTION6 · click 31, 48 · cleared")
    expect(page.locator(".play")).to_have_text("Play")
    assert page.url.endswith("#lamp-v1/4")


def test_overlays_and_clicks_are_drawn_where_they_belong(visit, mixed_report):
    page = visit(mixed_report, "#lamp-v1")
    expect(page.locator(".action")).to_have_text("Start")

    def marks_after(key, actions=()):
        page.keyboard.press(key)
        return np.argwhere((screen(page) != colours_after("lamp", actions)).any(axis=2))

    assert marks_after("m").tolist() == [[63, x] for x in range(64)]
    assert marks_after("m").size == 0
    candidates = marks_after("c").tolist()
    assert [6, 6] in candidates and [10, 51] in candidates
    ring = marks_after("ArrowRight", PAR_ROUTES["lamp-v1"][0][:1])
    assert ring.mean(axis=0) == pytest.approx([31, 14], abs=1)


def test_first_contact_shows_deaths_resets_and_the_end_of_a_long_level(
    visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(reel, "ACTION_LIMIT", 10)
    save_first_contact(tmp_path, idle=25)
    page = visit(*report(tmp_path, tmp_path / "report.html").files, "#floe-v1")
    expect(page.locator(".action")).to_have_text("Start")
    for key, caption in [
        ("ArrowRight", "ACTION2 · down · died"),
        ("ArrowRight", "RESET"),
        ("]", "First 15 actions left out"),
    ]:
        page.keyboard.press(key)
        expect(page.locator(".action")).to_have_text(caption)
    expect(page.locator(".position")).to_have_text("15 / 25")


@pytest.mark.parametrize("address", ["", "#maze-v1/3", "#no-such-game/x"])
def test_it_fits_a_phone_in_dark_mode(visit, mixed_report, address):
    phone = {"width": 340, "height": 700}
    page = visit(mixed_report, address, viewport=phone, color_scheme="dark")
    expect(page.locator("main svg[class]").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")


def test_titles_stay_text_and_a_missing_game_keeps_its_figures(visit, tmp_path, write_game):
    title = "</script><!--<b id=bold>$data & é\u2028"
    save_run(tmp_path / "run", write_game(title=title, tags=["<i id=bold>"]), [keys("RR")])
    page = visit(*report(tmp_path / "run", tmp_path / "report.html").files)
    assert page.locator(".card h3").text_content() == title
    page.locator(".card").click()
    expect(page.locator(".lead")).to_contain_text("1 / 3 levels · walk-v1 · <i id=bold>")
    expect(page.locator(".warning")).to_contain_text("no game 'walk-v1'")
    expect(page.locator("#bold, .player")).to_have_count(0)
