"""What the report says about distances, reasoning, proofs and direct entry, in a browser."""

import json

from par_runs import save_first_contact, save_run
from pars import PAR_ROUTES, keys
from playwright.sync_api import expect
from report_browser import colours_after, reported, screen

from planner import analyse, import_recordings, load_solution, report
from planner.actions import RESET
from planner.results.judgements import Judgement, save_judgements
from planner.results.solution import (
    DirectLevel,
    Kind,
    Level,
    Solution,
    UncountedLevel,
    save_solution,
)
from planner.worlds.catalog.lookup import find_game

pytest_plugins = ["report_browser"]


def test_a_play_shows_its_distances_its_fatal_action_and_its_reasoning(visit, tmp_path):
    route = [{"id": each.id, "reasoning": f"<b>{n}</b>"} for n, each in enumerate(keys("URDR"), 1)]
    (file := tmp_path / "play.json").write_text(json.dumps(route))
    import_recordings(file, out=tmp_path / "run", game="push", agent="<i>mine</i>")
    analyse(tmp_path / "run")
    page = visit(reported(tmp_path / "run"), "#push/1")
    expect(page.locator(".advice .caption")).to_contain_text("6 actions from the goal (proved)")
    expect(page.locator(".account")).to_contain_text("After action 3 the level could not be won")
    expect(page.locator(".wasted td").nth(2)).to_have_text("6")
    page.keyboard.press("End")
    expect(page.locator(".advice .caption")).to_contain_text("A dead end")
    expect(page.locator(".reasoning pre")).to_have_text("<b>4</b>")
    expect(page.locator("main")).to_contain_text("<i>mine</i>")


def test_a_long_level_that_was_not_cleared_names_and_links_its_worst_step(visit, tmp_path):
    """The loop comes first, and so far from the end that the player cannot keep both."""
    actions = (*keys("RRDDUULL"), *(*keys("R"), RESET) * 2600)
    about = {"kind": Kind.FIRST_CONTACT, "access": "api", "unfinished": actions}
    save_run(tmp_path, find_game("maze"), [], sidecar=False, **about)
    page = visit(reported(tmp_path), "#maze/1/900", viewport={"width": 390, "height": 700})
    expect(page.locator(".worst")).to_contain_text("The worst step. Actions 1 to 8 lost 8")
    expect(page.locator(".account .command")).to_contain_text("planner analyse")
    expect(page.locator(".waste .legend li")).to_have_text(["failed attempt", "loop"])
    assert page.locator(".waste path.failed").bounding_box()["height"] >= 9
    page.locator(".worst a").click()
    expect(page.locator(".position")).to_have_text("0 / 5,208")
    expect(page.locator(".screen")).to_be_in_viewport(ratio=0.99)


def test_positions_with_no_known_way_are_drawn_and_named(visit, tmp_path):
    path = save_first_contact(tmp_path, idle=4)
    unknown = Judgement(distance=None, certainty="unknown", best=())
    save_judgements(path, find_game("floe"), load_solution(path), {2: [unknown] * 5})
    page = visit(reported(tmp_path), "#floe/2")
    expect(page.locator(".advice .legend")).to_contain_text("no way known")
    expect(page.locator(".account .command")).to_have_count(0)


def test_a_level_that_ends_by_win_plays_and_is_marked(visit, tmp_path, write_game, games_dir):
    game = write_game(on_step="if self.level_index == 1 and me.x + move == 2: self.win()")
    ending = UncountedLevel(level=2, actions=keys("RR"))
    save_run(tmp_path / "run", game, [keys("RR")], uncounted=ending, stop="won")
    page = visit(*report(tmp_path / "run", tmp_path / "report.html", games_dir).files)
    page.get_by_text("Level 2 is won, but not counted").click()
    expect(page.locator(".showing")).to_contain_text("Won in 2 actions, but not counted")
    page.keyboard.press("End")
    expect(page.locator(".action")).to_contain_text("won")
    expect(page.locator(".lead")).to_contain_text("1 / 3 levels")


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
