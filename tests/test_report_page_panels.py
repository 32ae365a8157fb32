"""What the report says about a level, in a browser."""

import numpy as np
import pytest
from pars import PAR_ROUTES, keys
from playwright.sync_api import expect
from report_browser import colours_after, reported, screen
from report_runs import BEST_ROUTE, save_lost_route, save_stuck_maze

from planner.findings import Cost

pytest_plugins = ["report_browser"]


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


def test_the_searches_and_the_items_are_explained(visit, tmp_path):
    cost = Cost(steps=9, won_by="beam by win check", steps_by_search={"beam": 5, "blind": 4})
    save_stuck_maze(tmp_path, cost=cost, goal_parts=("a == b (maze.py, line 9, item 3)",))
    panel = visit(reported(tmp_path), "#maze/4").locator(".insight")
    panel.get_by_text("What these searches do").click()
    expect(panel.locator("dt:visible")).to_have_text(["beam", "blind", "by …"])
    expect(panel).to_contain_text("“item 3” is then the third")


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


def test_waste_is_marked_action_by_action_and_counted(visit, two_runs):
    page = visit(two_runs, "#maze.play-2")
    expect(page.locator(".wasted td")).to_have_text(["1", "13", "8", "5", "1", "2", "2", "0"])
    for mark in ("no effect", "loop", "loop", "failed attempt", "failed attempt", "nothing"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".waste b")).to_have_text(mark)
    expect(page.locator(".waste path.loop")).to_have_attribute("d", "M1 100h2v-100h-2z")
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
