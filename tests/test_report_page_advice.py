"""What the report says about distances, reasoning, proofs and direct entry, in a browser."""

import json

from pars import PAR_ROUTES, keys
from playwright.sync_api import expect
from report_browser import colours_after, reported, screen

from planner import import_recordings
from planner.results.solution import DirectLevel, Level, Solution, save_solution
from planner.worlds.catalog.lookup import find_game

pytest_plugins = ["report_browser"]


def test_a_play_shows_its_distances_its_fatal_action_and_its_reasoning(visit, tmp_path):
    route = [{"id": each.id, "reasoning": f"<b>{n}</b>"} for n, each in enumerate(keys("URDR"), 1)]
    (file := tmp_path / "play.json").write_text(json.dumps(route))
    import_recordings(file, out=tmp_path / "run", game="push", agent="<i>mine</i>")
    page = visit(reported(tmp_path / "run"), "#push/1")
    expect(page.locator(".advice .now")).to_contain_text("6 actions from the goal (proved)")
    expect(page.locator(".advice")).to_contain_text("After action 3 the level could not be won")
    page.keyboard.press("End")
    expect(page.locator(".advice .now")).to_contain_text("A dead end")
    expect(page.locator(".reasoning pre")).to_have_text("<b>4</b>")
    expect(page.locator("main")).to_contain_text("<i>mine</i>")


def test_proofs_and_direct_entry_are_shown_apart(visit, tmp_path):
    first, second, _, last = PAR_ROUTES["maze-v1"]
    levels = [Level(actions=first, lower_bound=len(first)), Level(actions=second, lower_bound=5)]
    direct = [DirectLevel(level=4, actions=last)]
    save_solution(
        tmp_path,
        Solution.blank(find_game("maze"), access="engine", levels=levels, direct_levels=direct),
    )
    page = visit(reported(tmp_path), "#maze/1")
    for text in "It is proved that none is shorter", "It takes at least 5":
        expect(page.locator("main")).to_contain_text(text)
        page.keyboard.press("]")
    page.keyboard.press("]")
    expect(page.locator("main")).to_contain_text("Entered directly, and cleared in 31 actions")
    before = [action for route in PAR_ROUTES["maze-v1"][:3] for action in route]
    assert (screen(page) == colours_after("maze", before)).all()
