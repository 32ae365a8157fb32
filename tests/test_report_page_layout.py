"""The report on small screens and in dark mode, in a browser."""

import pytest
from playwright.sync_api import expect
from report_browser import BROWSER, reported
from report_runs import save_floe_with_intents, save_stuck_maze

from planner.findings import Cost
from planner.results.solution import load_solution, save_solution

pytest_plugins = ["report_browser"]


def test_it_fits_a_phone(visit, mixed_report):
    page = visit(mixed_report, viewport={"width": 320, "height": 700})
    for address, part in [("", ".cards"), ("#maze/4", ".why"), ("#floe/1", ".timeline")]:
        page.evaluate("address => location.hash = address", address)
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.locator(".play").bounding_box()["width"] >= 70


def test_no_table_is_clipped_on_a_phone(visit, tmp_path):
    maze = load_solution(save_stuck_maze(tmp_path, cost=Cost(steps=12_345_678, states=1_234_567)))
    save_solution(tmp_path, maze.but(cost=Cost(steps=12_345_678)))
    save_floe_with_intents(tmp_path)
    for address in ("#maze/4", "#floe/1"):
        page = visit(reported(tmp_path), address, viewport={"width": 360, "height": 700})
        tables = page.locator(".scroll:has(table)")
        expect(tables).to_have_count(2)
        assert tables.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]


@pytest.mark.parametrize("size", [(1366, 650), (1280, 600), (1440, 780)])
@pytest.mark.parametrize("address", ["#maze/4", "#floe/1"])
def test_the_board_and_play_fit_a_laptop_together(visit, mixed_report, address, size):
    page = visit(mixed_report, address, viewport={"width": size[0], "height": size[1]})
    board, play = (page.locator(part).bounding_box() for part in (".screen", ".play"))
    assert board["y"] + board["height"] <= play["y"] <= size[1] - play["height"]


def test_no_control_covers_a_strip_on_a_laptop(visit, mixed_report):
    page = visit(mixed_report, "#floe/1", viewport={"width": 1280, "height": 800})
    expect(page.locator(".timeline")).to_have_count(2)
    controls = page.locator(".controls").bounding_box()
    for strip in page.locator(".timeline svg").all():
        assert controls["y"] + controls["height"] <= strip.bounding_box()["y"] < 800


@pytest.mark.parametrize("pressed", [".best", ".graph .ours >> nth=2"])
def test_the_board_comes_into_view_on_a_phone(visit, mixed_report, pressed):
    page = visit(mixed_report, "#maze/4", viewport={"width": 360, "height": 640})
    page.locator(pressed).click()
    expect(page.locator(".screen")).to_be_in_viewport(ratio=0.99)


def test_a_large_count_stays_on_one_line_inside_its_tile(visit, tmp_path):
    save_solution(tmp_path, load_solution(save_stuck_maze(tmp_path)).but(cost=Cost(steps=10**9)))
    count = (
        visit(reported(tmp_path), viewport={"width": 320, "height": 700}).locator(".tile b").last
    )
    assert count.evaluate("e => e.scrollWidth <= e.clientWidth && e.clientHeight < 30")


@pytest.mark.skipif("firefox" in BROWSER, reason="it cannot be told to prefer a dark scheme")
def test_it_follows_dark_mode(visit, mixed_report):
    page = visit(mixed_report, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")
