"""The report's player, keys and addresses, in a browser."""

import shutil

import numpy as np
import pytest
from par_runs import save_first_contact
from pars import PAR_ROUTES
from playwright.sync_api import expect
from report_browser import colours_after, screen

from planner import report
from planner.results.report import reel

pytest_plugins = ["report_browser"]


def test_stepping_and_scrubbing_show_the_games_own_frames(visit, mixed_report):
    page = visit(mixed_report)
    page.get_by_role("heading", name="Maze").click()
    expect(page.locator("header .stop")).to_have_text("Stopped at level 4: the time ran out")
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


def test_playing_stays_on_the_finished_board(visit, mixed_report):
    page = visit(mixed_report, "#maze-v1/1")
    expect(page.locator(".position")).to_have_text("0 / 8")
    page.clock.install()
    page.locator(".play").click()
    page.clock.run_for(60_000)
    expect(page.locator(".play")).to_have_text("Play")
    expect(page.locator(".position")).to_have_text("8 / 8")
    assert page.url.endswith("#maze-v1/1/8")


def test_if_asked_playing_runs_on_through_the_cleared_levels_in_one_history_entry(
    visit, mixed_report
):
    page = visit(mixed_report, "#maze-v1/1")
    entries = page.evaluate("history.length")
    page.get_by_label("Play on to the next level").check()
    page.get_by_role("button", name="16\N{MULTIPLICATION SIGN}").click()
    page.locator(".play").press("Enter")
    expect(page.locator(".position")).to_have_text("27 / 27")
    expect(page.locator(".play")).to_have_text("Play")
    expect(page.locator(".play")).to_be_focused()
    expect(page).to_have_url(f"{mixed_report.as_uri()}#maze-v1/3/27")
    expect(page.locator(".action")).to_contain_text("cleared")
    expect(page.locator(".onward")).to_be_hidden()
    assert page.evaluate("history.length") == entries


def test_a_reload_and_back_come_to_the_same_action(visit, mixed_report):
    page = visit(mixed_report, "#maze/2")
    position = page.locator(".position")
    expect(position).to_have_text("0 / 12")
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{mixed_report.as_uri()}#maze-v1/2/5")
    page.reload()
    expect(position).to_have_text("5 / 12")
    page.keyboard.press("]")
    expect(position).to_have_text("0 / 27")
    page.evaluate("history.back()")
    expect(position).to_have_text("5 / 12")


def test_space_presses_the_button_that_has_the_focus(visit, mixed_report):
    page = visit(mixed_report, "#maze/4")
    fast = page.locator(".speeds button").last
    fast.press("Space")
    expect(fast).to_have_attribute("aria-pressed", "true")
    for button, position in [(".best", "6 / 6"), (".first", "0 / 6"), (".forward", "1 / 6")]:
        page.locator(button).press("Space")
        assert page.locator(".play").text_content() == "Play"
        expect(page.locator(".position")).to_have_text(position)


def test_the_keys_drive_the_player_whatever_was_chosen_last(visit, mixed_report):
    page = visit(mixed_report, "#maze-v1")
    page.get_by_role("link", name="Level 3", exact=True).press("Enter")
    expect(page.locator(".position")).to_have_text("0 / 27")
    slow = page.locator(".speeds button").first
    for choose in (lambda: None, slow.click, page.get_by_text("Counter mask").click):
        choose()
        expect(page.locator(".player :focus")).to_have_count(0)
        page.keyboard.press("Space")
        expect(page.locator(".play")).to_have_text("Pause")
        for key in ("Home", "ArrowRight", "ArrowRight"):
            page.keyboard.press(key)
        expect(page.locator(".position")).to_have_text("2 / 27")
    expect(slow).to_have_attribute("aria-pressed", "true")


def test_an_address_opens_what_it_names_or_says_why_not(visit, mixed_report):
    page = visit(mixed_report)
    for address, part, text in [
        ("#MAZE/3/5", ".position", "5 / 27"),
        ("#floe/4", ".absent h2", "Level 4 was not reached"),
        ("#floe/9", "#notice", 'Floe has no level "9".'),
        ("#mace/1", "#notice", 'This report has no game "mace".'),
        ("#%", "#notice", 'This report has no game "%".'),
        ("#lamp-v1", "#notice", ""),
    ]:
        page.evaluate("address => location.hash = address", address)
        expect(page.locator(part)).to_have_text(text)


def test_bars_rows_and_keys_open_levels_and_back_retraces_them(visit, mixed_report):
    page = visit(mixed_report)
    position = page.locator(".position")
    page.get_by_title("level 2: 12 actions").click()
    expect(position).to_have_text("0 / 12")
    page.get_by_role("cell", name="27").first.click()
    expect(position).to_have_text("0 / 27")
    page.keyboard.press("]")
    for shown in ("0 / 6", "0 / 27", "0 / 12"):
        expect(position).to_have_text(shown)
        page.evaluate("history.back()")
    expect(page.locator(".group")).to_have_count(2)


def test_a_copied_link_names_the_level_and_the_action(visit, mixed_report):
    page = visit(mixed_report, "#maze/2/3")
    expect(page.locator(".position")).to_have_text("3 / 12")
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => window.copied = text }")
    page.keyboard.press("ArrowRight")
    page.get_by_text("Copy link").click()
    assert page.evaluate("copied") == f"{mixed_report.as_uri()}#maze-v1/2/4"


def test_the_file_works_alone_in_a_folder_with_an_awkward_name(visit, mixed_report, tmp_path):
    alone = tmp_path / "sent to Zoë #1" / "100% report.html"
    alone.parent.mkdir()
    shutil.copy(mixed_report, alone)
    page = visit(alone)
    page.get_by_title("level 2: 12 actions").click()
    expect(page.locator(".position")).to_have_text("0 / 12")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{alone.as_uri()}#maze-v1/2/1")
    page.reload()
    expect(page.locator(".position")).to_have_text("1 / 12")
    first, second, *_ = PAR_ROUTES["maze-v1"]
    assert np.array_equal(screen(page), colours_after("maze", first + second[:1]))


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
    clicked = PAR_ROUTES["lamp-v1"][0][:1]
    assert [10, 51] in marks_after("ArrowRight", clicked).tolist()
    assert marks_after("c", clicked).mean(axis=0) == pytest.approx([31, 14], abs=1)
    assert [10, 51] in marks_after("c", clicked).tolist()
    expect(page.locator(".position")).to_have_text("1 / 2")
    expect(page.locator(".player .legend i:visible")).to_have_count(4)


def test_first_contact_shows_deaths_resets_and_a_part_of_a_long_level(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(reel, "ACTION_LIMIT", 10)
    save_first_contact(tmp_path, idle=25)
    page = visit(*report(tmp_path, tmp_path / "report.html").files, "#floe-v1")
    expect(page.locator(".action")).to_have_text("Start")
    for key, caption in [
        ("ArrowRight", "ACTION2 · down · died"),
        ("ArrowRight", "RESET"),
        ("]", "Start"),
    ]:
        page.keyboard.press(key)
        expect(page.locator(".action")).to_have_text(caption)
    page.keyboard.press("End")
    expect(page.locator(".action")).to_contain_text("last 15 actions left out")
    expect(page.locator(".position")).to_have_text("10 / 25")
