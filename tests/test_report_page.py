"""The report in a headless browser: Chromium, or the one that ARC_BROWSER names."""

import json
import os
import shutil
from itertools import combinations
from math import dist

import numpy as np
import pytest
from arc_agi.rendering import frame_to_rgb_array
from par_runs import save_first_contact, save_par, save_run
from pars import PAR_ROUTES, keys
from playwright.sync_api import expect, sync_playwright
from report_runs import (
    BEST_ROUTE,
    save_floe_with_intents,
    save_imported,
    save_lost_route,
    save_stuck_maze,
)

from planner import export, import_recordings, report
from planner.findings import Cost
from planner.results.report import reel
from planner.results.solution import load_solution, save_solution
from planner.worlds.catalog.lookup import find_game
from planner.worlds.toolkit import LocalSession

BROWSER = os.environ.get("ARC_BROWSER", "chromium")
expect.set_options(timeout=30_000)

CELL_COLOURS = """() => {
    const context = document.querySelector(".screen").getContext("2d");
    const { data } = context.getImageData(0, 0, 768, 768);
    const start = (cell) => 4 * (768 * (12 * (cell >> 6) + 2) + 12 * (cell % 64) + 2);
    return JSON.stringify(Array.from({ length: 4096 }, (_, cell) =>
        [...data.subarray(start(cell), start(cell) + 3)]));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which(BROWSER)):
        pytest.skip(f"no {BROWSER} on the PATH")
    with sync_playwright() as playwright:
        if "firefox" in BROWSER:
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def mixed_report(tmp_path_factory):
    run = tmp_path_factory.mktemp("run")
    save_par(run, "lamp-v1")
    save_stuck_maze(run)
    save_floe_with_intents(run)
    [file] = report(run, run / "report.html").files
    return file


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    """A search that stored no best state or clear times, and two imported plays."""
    folder = tmp_path_factory.mktemp("runs")
    save_par(folder / "old", "maze-v1", levels=2, provenance=["a hint for level 2"])
    save_imported(folder / "people")
    [file] = report([folder / "old", folder / "people"], folder / "report.html").files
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
    expect(replayed.locator(".bars i.ours")).to_have_count(7)
    expect(replayed).not_to_contain_text("human")
    expect(replayed.locator(".score")).to_have_text(["100.00score", "60.00score"])
    expect(first_contact).not_to_contain_text("step")
    badges = (group.locator(".badge").last for group in (first_contact, replayed))
    assert len({badge.evaluate("e => getComputedStyle(e).color") for badge in badges}) == 2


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


def test_an_uncleared_level_plays_the_way_to_its_best_state(visit, mixed_report):
    page = visit(mixed_report)
    page.get_by_text("Stopped at level 4").click()
    expect(page.locator(".why")).to_contain_text("4,321 steps and 812 states")
    expect(page.locator(".unmet li")).to_have_text(["at the flag"])
    expect(page.locator(".insight li")).to_have_text(["has <b>key</b>", "at the flag", "walker.x"])
    command = f"planner solve maze-v1 --out {mixed_report.parent} --level 4 --access frames"
    expect(page.locator(".command code")).to_have_text(command)
    expect(page.locator(".overlay:visible")).to_have_count(2)
    page.get_by_text("Show it").click()
    expect(page.locator(".action")).to_contain_text("best state")
    cleared = sum(PAR_ROUTES["maze-v1"][:3], ())
    assert np.array_equal(screen(page), colours_after("maze", cleared + BEST_ROUTE))


def reported(run):
    [file] = report(run, run / "report.html").files
    return file


@pytest.mark.parametrize(
    ("depth", "text"),
    [
        (4, "came to it in 6 actions, and saw a way of 4, which is its depth."),
        (6, "came to it in 6 actions."),
        (None, "came to it in 6 actions, which may not be the fewest."),
    ],
)
def test_the_way_to_the_best_state_is_told_from_its_depth(visit, tmp_path, depth, text):
    save_stuck_maze(tmp_path, depth=depth)
    page = visit(reported(tmp_path), "#maze/4")
    expect(page.locator(".why")).to_contain_text(text)
    expect(page.locator(".why .warning")).to_have_count(0)


def test_a_best_state_with_little_of_its_step_bar_left_says_so(visit, tmp_path):
    route, cleared = keys("U") * 55, sum(PAR_ROUTES["maze-v1"][:3], ())
    start, end = (colours_after("maze", cleared + way)[63] for way in ((), route))
    left = (start == end).all(axis=1).mean()
    save_stuck_maze(tmp_path, route)
    warning = visit(reported(tmp_path), "#maze/4").locator(".why .warning")
    expect(warning).to_contain_text(f"nearly spent: {left:.0%} of the bar is left")


def test_a_long_list_of_goal_parts_folds_and_hides_nothing_by_scrolling(visit, tmp_path):
    save_stuck_maze(tmp_path, goal_parts=tuple(f"the goal's part {n}" for n in range(45)))
    parts = visit(reported(tmp_path), "#maze/4").locator(".insight .names").first
    expect(parts.locator("li:visible")).to_have_count(8)
    parts.get_by_text("The rest of the list").press("Space")
    expect(parts.locator("li:visible")).to_have_count(41)
    expect(parts.locator(".more")).to_have_text("and 5 not listed")
    assert parts.locator("ul").last.evaluate("e => e.scrollHeight - e.clientHeight") == 0


def test_a_route_that_the_graph_lost_is_drawn_dashed_to_its_clear(visit, tmp_path):
    save_lost_route(tmp_path, kept=1)
    page = visit(reported(tmp_path), "#maze/1")
    expect(page.locator(".graph .ours")).to_have_count(9)
    assert page.locator(".graph .added").get_attribute("d").count("M") == 7
    expect(page.locator(".slot")).to_contain_text(
        "The nearest 2 of 40 states. Dashed: the search kept no graph around the last 7 actions."
    )
    page.locator(".graph .ours.cleared").click()
    expect(page.locator(".position")).to_have_text("8 / 8")


def test_an_uncleared_level_with_nothing_to_play_says_so_and_keeps_the_focus(visit, two_runs):
    page = visit(two_runs, "#maze-v1/2")
    page.locator(".play").press("]")
    expect(page.locator(".showing")).to_have_text("Not cleared. This is the level's first frame.")
    expect(page.locator(".why")).to_contain_text("holds no best state")
    expect(page.locator(".controls")).to_be_hidden()
    expect(page.get_by_role("link", name="Level 3", exact=True)).to_be_focused()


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


def test_the_overview_sorts_both_ways(visit, mixed_report):
    group = visit(mixed_report).locator(".group").last
    expect(group.locator(".card .left")).to_have_text(["1 level left"])
    for by, first in [("Levels left", "Maze"), ("Levels left", "Lamp"), ("Score", "Lamp")]:
        group.get_by_role("button", name=by).click()
        expect(group.locator(".card h3").first).to_have_text(first)


def test_no_dot_covers_another_and_a_shared_one_lists_its_levels(visit, mixed_report):
    group = visit(mixed_report).locator(".group").last
    dots = group.locator(".scatter circle").evaluate_all(
        "dots => dots.map(dot => [dot.cx, dot.cy, dot.r].map(length => length.baseVal.value))"
    )
    assert all(dist(a[:2], b[:2]) >= a[2] + b[2] for a, b in combinations(dots, 2))
    shared = map(int, group.locator(".shared text").all_text_contents())
    assert group.locator(".scatter a").count() + sum(shared) == 7
    group.locator(".shared circle").first.click()
    expect(group.locator(".chosen a")).to_have_text(["Lamp, level 1", "Lamp, level 2"])


def test_several_runs_share_a_plot_and_plays_stay_apart(visit, two_runs):
    page = visit(two_runs)
    lines = ["old · frames · replayed: 2 levels", "people · imported: 2 levels in 2 plays"]
    expect(page.locator(".progress li")).to_have_text(lines)
    expect(page.locator(".stairs")).to_have_class(["stairs series-0 estimated", "stairs series-1"])
    expect(page.locator(".help")).to_have_text(["Outside help: a hint for level 2"])
    people = page.locator(".group").last
    expect(people.locator(".badge")).to_have_text(["imported"])
    expect(people.locator(".tile b")).to_have_text(["10.00", "1 / 4", "8", "21"])
    expect(people.locator(".card h3")).to_have_text(["Maze", "Maze, play 2"])
    expect(people.locator(".bars i.longer")).to_have_count(1)
    expect(people.locator(".longest b")).to_have_text(["▲ 1.62", "1.00"])  # 13 / 8 is 1.625.


def test_the_overview_sums_waste_and_pairs_a_ratio_with_its_own_actions(visit, mixed_report):
    first_contact, replayed = visit(mixed_report).locator(".group").all()
    expect(first_contact.locator(".losses")).to_contain_text("2 of 6 actions led nowhere (33%).")
    expect(first_contact.locator(".scored")).to_have_text("5 actions to clear · ratio ▲ 1.67")
    expect(first_contact.locator(".spent")).to_have_text("6 actions in all · 2 wasted")
    expect(replayed.locator(".scored").last).to_have_text("47 actions to clear · ratio 1.00")
    expect(replayed).not_to_contain_text("Waste")


def test_the_headline_ratio_names_its_actions_when_some_have_no_baseline(
    visit, tmp_path, write_game
):
    save_par(tmp_path / "run", "lamp-v1")
    save_run(tmp_path / "run", write_game(baseline_actions=[]), [keys("RR")])
    tile = visit(reported(tmp_path / "run")).locator(".tile").nth(2)
    expect(tile.locator("b")).to_have_text("12")
    expect(tile).to_contain_text("the 10 with a baseline are 1.00")


def test_imported_recordings_show_their_waste_and_their_own_frames(visit, tmp_path):
    save_imported(tmp_path / "plays")
    export(tmp_path / "plays", "recording", tmp_path / "recordings")
    import_recordings(tmp_path / "recordings", out=tmp_path / "run")
    page = visit(reported(tmp_path / "run"))
    kinds = ["no effect: 1", "loop: 2", "failed attempt: 2"]
    expect(page.locator(".losses li")).to_have_text(kinds)
    page.get_by_role("button", name="Waste").click()
    spent = ["13 actions in all · 5 wasted", "8 actions in all · 0 wasted"]
    expect(page.locator(".spent")).to_have_text(spent)
    page.locator(".card h3").first.click()
    expect(page.locator(".position")).to_have_text("0 / 13")
    page.locator(".scrub").fill("2")
    assert np.array_equal(screen(page), colours_after("maze", keys("UD")))


def test_one_game_in_several_runs_has_a_page_for_each_that_links_to_the_others(visit, two_runs):
    page = visit(two_runs, "#maze-v1")
    expect(page.locator(".lead")).to_contain_text("2 / 4 levels · maze-v1 · run old")
    page.get_by_role("link", name="people · imported · play 1").click()
    expect(page.locator(".lead")).to_contain_text("1 / 4 levels · maze-v1 · run people")
    expect(page.locator(".position")).to_have_text("0 / 8")
    page.keyboard.press("End")
    expect(page).to_have_url(f"{two_runs.as_uri()}#maze-v1~1/1/8")
    page.reload()
    expect(page.locator(".lead")).to_contain_text("run people")
    expect(page.locator(".position")).to_have_text("8 / 8")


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


def test_waste_is_marked_action_by_action_and_counted(visit, two_runs):
    page = visit(two_runs, "#maze.play-2")
    expect(page.locator(".wasted td")).to_have_text(["1", "13", "1", "2", "2", "8"])
    for mark in ("no effect", "loop", "loop", "failed attempt", "failed attempt", "none"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".waste b")).to_have_text(mark)
    expect(page.locator(".waste .loop").first).to_have_attribute("d", "M1 0h1v1h-1zM2 0h1v1h-1z")
    page.locator(".waste svg").click()
    expect(page.locator(".position")).to_have_text("7 / 13")


def test_first_contact_gives_each_actions_intent_and_speaks_of_no_search(visit, mixed_report):
    page = visit(mixed_report, "#floe/1/2")
    for key, intent in [("ArrowRight", "explore"), ("]", "plan: the fish")]:
        expect(page.locator(".intent b")).to_have_text(intent)
        page.keyboard.press(key)
    expect(page.locator(".position")).to_have_text("0 / 1")
    page.keyboard.press("End")
    expect(page.locator(".intent b")).to_have_text("explore")
    expect(page.locator(".levels th")).to_have_text(["Level", "Actions", "par", "Ratio", "Score"])
    expect(page.locator(".levels")).to_contain_text("up to 115")
    expect(page.locator("main")).not_to_contain_text("steps")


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


@pytest.mark.skipif("firefox" in BROWSER, reason="it cannot be told to prefer a dark scheme")
def test_it_follows_dark_mode(visit, mixed_report):
    page = visit(mixed_report, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")


def test_titles_stay_text_and_a_missing_game_keeps_its_figures(visit, tmp_path, write_game):
    title = "</script><!--<b id=bold>$data & é\u2028"
    save_run(tmp_path / "run", write_game(title=title, tags=["<i id=bold>"]), [keys("RR")])
    page = visit(*report(tmp_path / "run", tmp_path / "report.html").files)
    assert page.locator(".card h3").text_content() == title
    page.locator(".card h3").click()
    expect(page.locator(".lead")).to_contain_text("1 / 3 levels · walk-v1 · <i id=bold>")
    expect(page.locator(".warning")).to_contain_text("no game 'walk-v1'")
    expect(page.locator("#bold, .player")).to_have_count(0)
